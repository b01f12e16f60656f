#ifndef XLA_LITE_PASSES_MOTION_TRANSPOSE_FOLDING_H_
#define XLA_LITE_PASSES_MOTION_TRANSPOSE_FOLDING_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Folds a transposed operand into the dimension numbers of its dot or
// convolution. These are the simplifier's rules `dot-of-transpose` and
// `convolution-of-transpose`.
absl::StatusOr<bool> FoldTransposes(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_MOTION_TRANSPOSE_FOLDING_H_
