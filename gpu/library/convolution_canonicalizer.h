#ifndef XLA_LITE_GPU_LIBRARY_CONVOLUTION_CANONICALIZER_H_
#define XLA_LITE_GPU_LIBRARY_CONVOLUTION_CANONICALIZER_H_

#include "absl/status/statusor.h"
#include "gpu/emitters/plan.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::gpu {

// Transposes the kernel of each large convolution of images to the order that
// cuDNN takes with its input: OHWI for NHWC, and OIHW for NCHW.
absl::StatusOr<bool> CanonicalizeConvolutions(HloModule& module);

// The plan that offers such a convolution to cuDNN, and falls back on `own`
// where that is not installed. For any other it is `own`.
Plan OfferToCudnn(const HloInstruction& convolution, Plan own);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_LIBRARY_CONVOLUTION_CANONICALIZER_H_
