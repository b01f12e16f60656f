#ifndef XLA_LITE_PASSES_MOTION_SLICE_SINKER_H_
#define XLA_LITE_PASSES_MOTION_SLICE_SINKER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Where one elementwise operation is applied to several slices of the same
// arrays, applies it once to the whole arrays, and slices the result:
//
//   add(x[:4], y[:4]), add(x[4:], y[4:])   =>   s[:4], s[4:] of s = add(x, y)
//
// Only if the slices together have at least as many elements as an array.
absl::StatusOr<bool> SinkSlices(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_MOTION_SLICE_SINKER_H_
