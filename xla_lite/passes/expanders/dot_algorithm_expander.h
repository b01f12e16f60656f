#ifndef XLA_LITE_PASSES_EXPANDERS_DOT_ALGORITHM_EXPANDER_H_
#define XLA_LITE_PASSES_EXPANDERS_DOT_ALGORITHM_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Makes the `algorithm` of a dot or convolution explicit, so that no later pass
// has to know it.
//
//   f32[] dot(f32 x, f32 y), algorithm=dot_bf16_bf16_f32
//     =>  f32[] dot(bf16 convert(x), bf16 convert(y))
absl::StatusOr<bool> ExpandDotAlgorithms(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EXPANDERS_DOT_ALGORITHM_EXPANDER_H_
