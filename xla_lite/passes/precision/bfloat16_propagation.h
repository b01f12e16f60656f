#ifndef XLA_LITE_PASSES_PRECISION_BFLOAT16_PROPAGATION_H_
#define XLA_LITE_PASSES_PRECISION_BFLOAT16_PROPAGATION_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Finds the f32 values of which only their rounding to bf16 is ever used, and
// makes them bf16 as early as that changes no result: before all data movement,
// selects, negations, absolute values, minima and maxima, however many users
// they have. It does not cross the boundaries of computations, and leaves no
// mixed precision.
absl::StatusOr<bool> PropagateBfloat16(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_PRECISION_BFLOAT16_PROPAGATION_H_
