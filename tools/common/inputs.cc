#include "tools/common/inputs.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "xla_lite/interpreter/random_inputs.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/shape_specializer.h"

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

absl::StatusOr<std::optional<std::vector<Literal>>> SpecializeToInputs(
    HloModule& module, absl::Span<const std::string> paths) {
  const std::vector<ArraySlot> slots = ParameterSlots(*module.entry());
  if (paths.empty() || std::ranges::none_of(slots, [](const ArraySlot& slot) {
        return std::ranges::count(slot.shape.dimensions(), Shape::kUnbounded) >
               0;
      })) {
    XL_RETURN_IF_ERROR(RefineShapes(module).status());
    return std::nullopt;
  }
  XL_ASSIGN_OR_RETURN(std::vector<Literal> arrays,
                      ReadOrDrawInputs(paths, slots, 0));
  std::vector<Shape> shapes;
  auto next = arrays.begin();
  for (const HloInstruction* parameter : module.entry()->parameters()) {
    const Shape& shape = parameter->shape();
    shapes.push_back(shape.IsArray() ? next->shape() : shape);
    next += std::ranges::count_if(shape.Leaves(), &Shape::IsArray);
  }
  XL_RETURN_IF_ERROR(SpecializeShapes(module, shapes));
  return arrays;
}

}  // namespace xla_lite
