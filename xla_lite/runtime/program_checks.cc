#include "xla_lite/runtime/program_checks.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "xla_lite/ir/status_macros.h"

namespace xla_lite {

IntList ArraySizes(const Shape& shape) {
  IntList sizes;
  for (const Shape& leaf : shape.Leaves()) {
    if (leaf.IsArray()) sizes.push_back(leaf.ByteSize());
  }
  return sizes;
}

absl::Status CheckSignature(const std::vector<Shape>& parameters,
                            const Shape& result,
                            const std::vector<DonatedBuffer>& donated,
                            bool takes_rng_counter, int64_t arena_bytes) {
  const IntList arguments = ArraySizes(Shape::Tuple(parameters));
  const IntList results = ArraySizes(result);
  for (const auto& [from, to] : donated) {
    XL_RETURN_IF_ERROR(RequireIntact(
        IsBelow(from, arguments.size()) && IsBelow(to, results.size()) &&
            arguments[from] == results[to],
        "a donation does not pair two arrays of one size"));
  }
  XL_RETURN_IF_ERROR(RequireIntact(
      !takes_rng_counter ||
          (!parameters.empty() &&
           parameters.back().Compatible(Shape::Scalar(PrimitiveType::kU64)) &&
           std::ranges::count(donated, std::ssize(arguments) - 1,
                              &DonatedBuffer::argument) == 0),
      "the parameter for rng's counter is missing"));
  return RequireIntact(IsBelow(arena_bytes, INT64_MAX / 2),
                       "the arena's size is out of range");
}

}  // namespace xla_lite
