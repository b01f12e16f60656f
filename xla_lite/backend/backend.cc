#include "xla_lite/backend/backend.h"

#include <iterator>
#include <memory>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "xla_lite/semantics/supported.h"

namespace xla_lite {
namespace {

struct Entry {
  const char* target;
  BackendFactory factory = nullptr;
};

// In the order of Platform.
constinit Entry entries[] = {{"//cpu:backend"},
                             {"//xla_lite/interpreter:backend"},
                             {"//gpu:backend"},
                             {"//gpu:backend"}};

}  // namespace

bool RegisterBackend(Platform platform, BackendFactory factory) {
  entries[static_cast<size_t>(platform)].factory = factory;
  return true;
}

absl::StatusOr<std::unique_ptr<Backend>> MakeBackend(Platform platform,
                                                     const Host& host) {
  const Entry& entry = entries[static_cast<size_t>(platform)];
  if (entry.factory != nullptr) return entry.factory(host);
  return absl::UnimplementedError(
      absl::StrCat("this program has no back end for the platform ",
                   PlatformName(platform), "; link ", entry.target));
}

CustomCallTargets ResolveTargets(const HloModule& module, const Host& host) {
  // The user's own are all there, so that one that clashes with a built-in
  // target is noticed.
  CustomCallTargets targets = host.custom_calls;
  for (const auto& [name, none] : NamedTargets(module)) {
    if (std::optional<CustomCallTarget> target = host.FindCustomCall(name))
      targets[name] = *std::move(target);
  }
  return targets;
}

}  // namespace xla_lite
