#ifndef XLA_LITE_IR_SHAPE_INFERENCE_MIXED_PRECISION_H_
#define XLA_LITE_IR_SHAPE_INFERENCE_MIXED_PRECISION_H_

#include <optional>

#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// `shape` with `type` in the place of each real float type.
Shape WithFloatsAs(const Shape& shape, PrimitiveType type);

// The widest of its own float types in which `instruction` would be right, if
// all floats of its operands and result had that type.
std::optional<PrimitiveType> UnmixedType(const HloInstruction& instruction);

}  // namespace xla_lite

#endif  // XLA_LITE_IR_SHAPE_INFERENCE_MIXED_PRECISION_H_
