#ifndef XLA_LITE_GPU_SIMULATOR_GEMM_H_
#define XLA_LITE_GPU_SIMULATOR_GEMM_H_

#include "gpu/runtime/device.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite::gpu {

// Computes what cuBLAS is documented to, for arguments that have passed
// CheckGemm and whose addresses are the host's. Sums are in f32, or in f64 for
// f64 and c128. If TF32 is allowed, inputs are rounded to it.
void MultiplyOnHost(const BlasGemm& gemm, ThreadPool& pool);

// The same for cuDNN, whose padding is zeros.
void ConvolveOnHost(const ConvolutionGeometry& geometry, DeviceSpan input,
                    DeviceSpan kernel, DeviceSpan out, ThreadPool& pool);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_SIMULATOR_GEMM_H_
