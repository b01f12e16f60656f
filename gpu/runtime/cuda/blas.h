#ifndef XLA_LITE_GPU_RUNTIME_CUDA_BLAS_H_
#define XLA_LITE_GPU_RUNTIME_CUDA_BLAS_H_

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gpu/runtime/cuda/cublas_declarations.h"
#include "gpu/runtime/cuda/libraries.h"
#include "gpu/runtime/device.h"

namespace xla_lite::gpu {

// Matrix products. Those of f32, f16 and bf16 go to cuBLASLt, which has the
// epilogues, and the others and any that it has no kernel for go to cuBLAS.
// Each library is loaded when it is first needed.
//
// For one thread at a time, with the device's context current.
class Blas {
 public:
  Blas(std::string path, int driver_version, bool uses_lt)
      : path_(std::move(path)),
        driver_version_(driver_version),
        uses_lt_(uses_lt) {}
  Blas(const Blas&) = delete;
  Blas& operator=(const Blas&) = delete;
  ~Blas();

  absl::Status Multiply(const BlasGemm& gemm, CUstream stream,
                        DeviceSpan workspace);

 private:
  // Gives whether it had a kernel.
  absl::StatusOr<bool> MultiplyWithLt(const BlasGemm& gemm, CUstream stream,
                                      DeviceSpan workspace);

  const std::string path_;
  const int driver_version_;
  const bool uses_lt_;
  BlasLibrary blas_;
  cublas::Handle handle_ = nullptr;
  BlasLtLibrary lt_;
  cublas::LtContext* lt_handle_ = nullptr;
};

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_CUDA_BLAS_H_
