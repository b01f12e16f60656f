#ifndef XLA_LITE_CPU_CONVOLUTION_CONVOLUTION_KERNEL_H_
#define XLA_LITE_CPU_CONVOLUTION_CONVOLUTION_KERNEL_H_

#include <cstdint>
#include <memory>

#include "cpu/convolution/convolution_plan.h"
#include "cpu/runtime/kernel.h"

namespace xla_lite::cpu {

// The size of the copy of the input that the kernel pads, or 0 if it makes
// none. It saturates, and a kernel can be made only if it is moderate.
int64_t PaddedInputBytes(const ConvolutionPlan& plan);

// `vector_bits` is capped at the host's.
//
// Prefer Run to RunRows. Where the window reaches into padding, RunRows needs
// scratch for all of the padded input, and reads whole lines of the input.
std::unique_ptr<RowKernel> MakeConvolutionKernel(const ConvolutionPlan& plan,
                                                 int vector_bits);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_CONVOLUTION_CONVOLUTION_KERNEL_H_
