#ifndef XLA_LITE_PASSES_LOWERING_CONVOLUTION_GROUP_CONVERTER_H_
#define XLA_LITE_PASSES_LOWERING_CONVOLUTION_GROUP_CONVERTER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites a convolution with feature or batch groups as one without, which has
// the groups along a new spatial dimension. Dilation and stride there pair each
// group of the input with its own group of the kernel, so that no term is
// added.
absl::StatusOr<bool> ConvertConvolutionGroups(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_LOWERING_CONVOLUTION_GROUP_CONVERTER_H_
