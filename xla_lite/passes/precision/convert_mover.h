#ifndef XLA_LITE_PASSES_PRECISION_CONVERT_MOVER_H_
#define XLA_LITE_PASSES_PRECISION_CONVERT_MOVER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Has data move in the narrower type: a narrowing convert goes before reshapes,
// transposes, reverses, pads and concatenates, and a widening one after those
// and slices. No value changes.
absl::StatusOr<bool> MoveConverts(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_PRECISION_CONVERT_MOVER_H_
