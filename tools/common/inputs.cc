#include "tools/common/inputs.h"

#include <unistd.h>

#include <climits>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "xla_lite/interpreter/random_inputs.h"

namespace xla_lite {

std::vector<std::string> RejoinPaths(absl::Span<const std::string> pieces) {
  const auto exists = [](const std::string& path) {
    return access(path.c_str(), F_OK) == 0;
  };
  std::vector<std::string> paths;
  for (size_t first = 0; first < pieces.size();) {
    std::string joined = paths.emplace_back(pieces[first++]);
    for (size_t next = first; next < pieces.size() && joined.size() < PATH_MAX;
         ++next) {
      absl::StrAppend(&joined, ",", pieces[next]);
      if (!exists(joined)) continue;
      paths.back() = joined;
      first = next + 1;
    }
  }
  return paths;
}

absl::StatusOr<std::vector<Literal>> ReadOrDrawInputs(
    absl::Span<const std::string> paths, absl::Span<const ArraySlot> slots,
    uint64_t seed) {
  if (!paths.empty()) return ReadArrays(RejoinPaths(paths), slots, "takes");
  std::vector<Shape> shapes;
  for (const ArraySlot& slot : slots) shapes.push_back(slot.shape);
  return RandomInputs(shapes, {.seed = seed});
}

}  // namespace xla_lite
