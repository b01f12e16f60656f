#ifndef XLA_LITE_PASSES_PRECISION_OPERAND_UPCASTER_H_
#define XLA_LITE_PASSES_PRECISION_OPERAND_UPCASTER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Converts the operands of a dot or convolution to its result's type, where
// that holds all their values:
//
//   s32 dot(s8 a, s16 b)   =>   s32 dot(s32 convert(a), s32 convert(b))
absl::StatusOr<bool> UpcastOperands(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_PRECISION_OPERAND_UPCASTER_H_
