#ifndef XLA_LITE_REWRITING_RETYPING_H_
#define XLA_LITE_REWRITING_RETYPING_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// What the passes that change element types share.

// Whether the operation only rearranges the elements of its first operands, and
// how many of those there are. Any others are indices. Otherwise 0.
int64_t MovedOperandCount(const HloInstruction& op);

// `x`, with each array converted to the type that `shape` has for it.
HloInstruction* ConvertLike(Builder& b, HloInstruction* x, const Shape& shape);

// Computes `op` with `to` in the place of `from`, between converts. Returns
// null if it has no such array, if it calls a computation, or if it is one that
// passes values on, reads their bits or has a signature of its own.
HloInstruction* ComputeIn(Builder& b, const HloInstruction& op,
                          PrimitiveType from, PrimitiveType to);

// The type that a plain dot or convolution has unless it declares another: the
// wider of its operands'. Nothing for other instructions.
std::optional<PrimitiveType> NaturalProductType(const HloInstruction& op);

// The type that the value of a pass's option names.
absl::StatusOr<PrimitiveType> ArrayTypeNamed(std::string_view name);

}  // namespace xla_lite

#endif  // XLA_LITE_REWRITING_RETYPING_H_
