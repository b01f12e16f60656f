#ifndef XLA_LITE_GPU_RUNTIME_DEVICE_H_
#define XLA_LITE_GPU_RUNTIME_DEVICE_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "gpu/runtime/program.h"
#include "xla_lite/ir/primitive_type.h"

namespace xla_lite::gpu {

inline constexpr int64_t kAllocationAlignment = 256;

// A range of device memory. The host must not dereference it.
struct DeviceSpan {
  uint64_t address = 0;
  int64_t size = 0;
};

// A kernel's traffic to and from global memory, over all of its launches.
struct MemoryTraffic {
  int64_t bytes_requested = 0;
  // In whole 32-byte sectors per access of a warp.
  int64_t bytes_transferred = 0;
};

// The arguments of cublasGemmStridedBatchedEx, under its names and with its
// meaning: C = alpha * op(A) x op(B) + beta * C, all COLUMN-major, where op(A)
// is m by k and op(B) is k by n. If beta is 0, C is not read.
struct BlasGemm {
  bool transpose_a = false;
  bool transpose_b = false;
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  double alpha = 1;
  DeviceSpan a;
  int64_t lda = 0;
  int64_t stride_a = 0;
  DeviceSpan b;
  int64_t ldb = 0;
  int64_t stride_b = 0;
  double beta = 0;
  DeviceSpan c;
  int64_t ldc = 0;
  int64_t stride_c = 0;
  int64_t batch_count = 1;
  // Of A and B, and of C.
  PrimitiveType input_type = PrimitiveType::kF32;
  PrimitiveType output_type = PrimitiveType::kF32;
  bool allow_tf32 = false;
  // cuBLASLt's epilogue: m elements to add to each column, unless it is empty.
  DeviceSpan bias;
  bool relu = false;
};

// What a device may use beyond kernels, plain copies and cuBLAS. The hardware
// check tries each alone.
struct Features {
  bool graphs = true;
  bool pinned = true;  // Transfers through pinned memory, on their own stream.
  bool cublaslt = true;
  bool cudnn = true;

  // All but those in a list such as "graphs,cudnn".
  static absl::StatusOr<Features> Without(std::string_view names);
};

// Work that was recorded once, and is then issued in one call.
class Graph {
 public:
  virtual ~Graph() = default;
  virtual absl::Status Launch() = 0;
};

class MemoryPool;

// A Module on a device, which must outlive it. `kernel` is an index into
// Module::kernels.
class LoadedModule {
 public:
  virtual ~LoadedModule() = default;

  // The kernel's parameters are the buffers' addresses, then the scalars.
  virtual absl::Status Launch(int64_t kernel,
                              const LaunchDimensions& dimensions,
                              absl::Span<const DeviceSpan> buffers,
                              absl::Span<const int64_t> scalars) = 0;

  // Zero unless the device counts it.
  virtual MemoryTraffic traffic(int64_t /*kernel*/) const { return {}; }
};

// A GPU with one stream: work is done in the order of the calls, but maybe
// after they return, so a call may report the failure of an earlier one.
//
// Any thread may call any method at any time, but no two threads use one
// LoadedModule or one allocation at once. No size is 0, except that of a
// kernel's buffer.
class Device {
 public:
  virtual ~Device() = default;

  // Such as "NVIDIA H100 PCIe".
  virtual std::string name() const = 0;
  // 80 for sm_80.
  virtual int compute_capability() const = 0;

  // Aligned to kAllocationAlignment, with any contents.
  virtual absl::StatusOr<DeviceSpan> Allocate(int64_t bytes) = 0;
  // Waits for the work that uses it.
  virtual absl::Status Free(DeviceSpan allocation) = 0;

  // These two have finished with the host's memory when they return.
  virtual absl::Status CopyToDevice(const void* from, DeviceSpan to) = 0;
  virtual absl::Status CopyToHost(DeviceSpan from, void* to) = 0;
  // The same for memory that no work is using. They need not wait for any.
  virtual absl::Status Upload(const void* from, DeviceSpan to) {
    return CopyToDevice(from, to);
  }
  virtual absl::Status Download(DeviceSpan from, void* to) {
    return CopyToHost(from, to);
  }
  virtual absl::Status CopyOnDevice(DeviceSpan from, DeviceSpan to) = 0;
  virtual absl::Status Fill(DeviceSpan to, uint8_t byte) = 0;

  // The result does not refer to `module`.
  virtual absl::StatusOr<std::unique_ptr<LoadedModule>> Load(
      const Module& module) = 0;

  virtual absl::Status Gemm(const BlasGemm& gemm) = 0;

  // False, with nothing done, if there is no cuDNN or it has no kernel for
  // this.
  virtual absl::StatusOr<bool> Convolve(const ConvolutionGeometry& geometry,
                                        DeviceSpan input, DeviceSpan kernel,
                                        DeviceSpan out) = 0;

  // The launches, copies on the device, fills, products and convolutions that
  // `issue` makes on this thread are not done, but recorded. The result is
  // null, and `issue` is not called, if the device uses no graphs.
  virtual absl::StatusOr<std::unique_ptr<Graph>> Record(
      absl::FunctionRef<absl::Status()> issue) = 0;

  // Lends the stream to a custom call.
  virtual absl::Status WithStream(
      absl::FunctionRef<absl::Status(void* stream)> work) = 0;

  // The milliseconds that the work takes on the device, once it is done.
  virtual absl::StatusOr<double> Time(
      absl::FunctionRef<absl::Status()> issue) = 0;

  // Waits for all work so far.
  virtual absl::Status Synchronize() = 0;

 private:
  friend class MemoryPool;

  std::mutex pool_mutex_;
  std::weak_ptr<MemoryPool> pool_;
};

// Checks what CUDA asks of a launch on any GPU from sm_80 on: the sizes of grid
// and block, registers per block, parameters (of 8 bytes each), and shared
// memory, of which `max_shared_bytes` is the device's limit per block.
absl::Status CheckLaunch(const KernelInfo& kernel,
                         const LaunchDimensions& dimensions,
                         int64_t parameter_count, int64_t max_shared_bytes);

// Checks what cuBLAS asks of these arguments (types, sizes, leading dimensions,
// alignment, outputs that do not overlap), and that each matrix is in its span.
absl::Status CheckGemm(const BlasGemm& gemm);

// The same for cuDNN.
absl::Status CheckConvolution(const ConvolutionGeometry& geometry,
                              DeviceSpan input, DeviceSpan kernel,
                              DeviceSpan out);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_DEVICE_H_
