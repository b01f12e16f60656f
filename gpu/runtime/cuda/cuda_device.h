#ifndef XLA_LITE_GPU_RUNTIME_CUDA_CUDA_DEVICE_H_
#define XLA_LITE_GPU_RUNTIME_CUDA_CUDA_DEVICE_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "gpu/runtime/device.h"

namespace xla_lite::gpu {

struct CudaOptions {
  // What to load instead of the system's libraries.
  std::string driver_path;
  std::string blas_path;
  std::string dnn_path;
  // By default, all but those that XLA_LITE_GPU_WITHOUT lists.
  std::optional<Features> features;
};

// Opens the first GPU that CUDA_VISIBLE_DEVICES leaves. The error is
// Unavailable if there is no driver, or no GPU of sm_80 or later.
//
// The device has a stream of its own in the GPU's primary context, which it
// shares with other users of CUDA in the process. Each call leaves the thread's
// current context as it was. A library is loaded when it is first needed.
absl::StatusOr<std::unique_ptr<Device>> CreateCudaDevice(
    const CudaOptions& options = {});

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_CUDA_CUDA_DEVICE_H_
