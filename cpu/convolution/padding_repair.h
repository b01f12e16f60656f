#ifndef XLA_LITE_CPU_CONVOLUTION_PADDING_REPAIR_H_
#define XLA_LITE_CPU_CONVOLUTION_PADDING_REPAIR_H_

#include <cstdint>

#include "cpu/convolution/convolution_plan.h"

namespace xla_lite::cpu {

// Padding adds no terms to a convolution, but the fast kernels multiply it as
// zeros, and zero times an infinite weight is NaN. If that may have happened
// among the outputs [begin, end), this sums each NaN of them again, without the
// padding. Otherwise it costs a look at the smaller of the filter and those
// outputs.
//
// `buffers` are the input, the filter and the output.
void RepairPadding(const ConvolutionPlan& plan, void* const* buffers,
                   int64_t begin, int64_t end);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_CONVOLUTION_PADDING_REPAIR_H_
