#ifndef XLA_LITE_PASSES_MOTION_RESHAPE_MOVER_H_
#define XLA_LITE_PASSES_MOTION_RESHAPE_MOVER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Sinks reshapes and transposes below elementwise operations:
//
//   add(reshape(x), reshape(y))   =>   reshape(add(x, y))
//
// They must rearrange alike, and one must have no other user. The remaining
// operands may be scalars and their broadcasts.
absl::StatusOr<bool> MoveReshapes(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_MOTION_RESHAPE_MOVER_H_
