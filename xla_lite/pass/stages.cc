#include "xla_lite/pass/stages.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "xla_lite/pass/name_registry.h"

namespace xla_lite {

bool RegisterStage(const Stage& stage) {
  return NameRegistry<Stage>::Global().Add(
      absl::StrCat(stage.platform, "/", stage.name), stage);
}

absl::StatusOr<const Stage*> FindStage(std::string_view platform,
                                       std::string_view name) {
  if (std::ranges::count(RegisteredStages(), platform, &Stage::platform) == 0) {
    return absl::NotFoundError(absl::StrCat(
        "this program has no back end for the platform '", platform, "'"));
  }
  return NameRegistry<Stage>::Global().Find("stage",
                                            absl::StrCat(platform, "/", name));
}

std::vector<const Stage*> RegisteredStages() {
  return NameRegistry<Stage>::Global().All();
}

}  // namespace xla_lite
