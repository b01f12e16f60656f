#ifndef XLA_LITE_GPU_RUNTIME_CUDA_DNN_H_
#define XLA_LITE_GPU_RUNTIME_CUDA_DNN_H_

#include "absl/status/status.h"
#include "gpu/runtime/cuda/libraries.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/program.h"

namespace xla_lite::gpu {

// Convolutions by cuDNN. For one thread at a time, with the device's context
// current.
class Dnn {
 public:
  explicit Dnn(const DnnLibrary& library)
      : library_(library), handle_(library.cudnnDestroy) {}

  // Unimplemented, with nothing done, if it has no kernel that fits the
  // workspace.
  absl::Status Convolve(const ConvolutionGeometry& geometry, DeviceSpan input,
                        DeviceSpan kernel, DeviceSpan out, CUstream stream,
                        DeviceSpan workspace);

 private:
  const DnnLibrary library_;
  Owned<cudnn::Context, cudnn::Status> handle_;
};

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_CUDA_DNN_H_
