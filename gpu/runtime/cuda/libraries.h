#ifndef XLA_LITE_GPU_RUNTIME_CUDA_LIBRARIES_H_
#define XLA_LITE_GPU_RUNTIME_CUDA_LIBRARIES_H_

#include <cuda.h>

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gpu/runtime/cuda/cublas_declarations.h"
#include "gpu/runtime/cuda/cudnn_declarations.h"

namespace xla_lite::gpu {

// cuda.h defines some of these names as macros for their current versions, such
// as cuMemAlloc_v2. So the symbol that is looked up always has the type that
// the header declares.
// clang-format off
#define XLA_LITE_DRIVER_FUNCTIONS(X) \
  X(cuInit)                          \
  X(cuDriverGetVersion)              \
  X(cuGetErrorName)                  \
  X(cuGetErrorString)                \
  X(cuDeviceGet)                     \
  X(cuDeviceGetName)                 \
  X(cuDeviceGetAttribute)            \
  X(cuDevicePrimaryCtxRetain)        \
  X(cuDevicePrimaryCtxRelease)       \
  X(cuCtxPushCurrent)                \
  X(cuCtxPopCurrent)                 \
  X(cuStreamCreate)                  \
  X(cuStreamDestroy)                 \
  X(cuStreamSynchronize)             \
  X(cuMemAlloc)                      \
  X(cuMemFree)                       \
  X(cuMemcpyHtoDAsync)               \
  X(cuMemcpyDtoHAsync)               \
  X(cuMemcpyDtoDAsync)               \
  X(cuMemsetD8Async)                 \
  X(cuModuleLoadDataEx)              \
  X(cuModuleUnload)                  \
  X(cuModuleGetFunction)             \
  X(cuFuncGetAttribute)              \
  X(cuFuncSetAttribute)              \
  X(cuMemAllocHost)                  \
  X(cuMemFreeHost)                   \
  X(cuEventCreate)                   \
  X(cuEventDestroy)                  \
  X(cuEventRecord)                   \
  X(cuEventSynchronize)              \
  X(cuEventElapsedTime)              \
  X(cuStreamBeginCapture)            \
  X(cuStreamEndCapture)              \
  X(cuGraphInstantiateWithFlags)     \
  X(cuGraphDestroy)                  \
  X(cuGraphLaunch)                   \
  X(cuGraphExecDestroy)              \
  X(cuLaunchKernel)
// clang-format on

// The functions of NVIDIA's libraries. A library stays loaded for good, since
// it starts threads and registers exit handlers.
struct DriverLibrary {
#define XLA_LITE_MEMBER(name) decltype(&::name) name = nullptr;
  XLA_LITE_DRIVER_FUNCTIONS(XLA_LITE_MEMBER)
#undef XLA_LITE_MEMBER

  // An empty `path` means the system's libcuda.so.1.
  static absl::StatusOr<DriverLibrary> Load(const std::string& path);

  absl::Status ToStatus(CUresult result, std::string_view call) const;
};

struct BlasLibrary {
#define XLA_LITE_MEMBER(name) decltype(&cublas::name) name = nullptr;
  XLA_LITE_CUBLAS_FUNCTIONS(XLA_LITE_MEMBER)
#undef XLA_LITE_MEMBER

  // An empty `path` means the newest version that a driver for this version of
  // CUDA (13000 for 13.0) can run, from the system or from a toolkit.
  static absl::StatusOr<BlasLibrary> Load(const std::string& path,
                                          int driver_version);

  absl::Status ToStatus(cublas::Status result, std::string_view call) const;
};

struct BlasLtLibrary {
#define XLA_LITE_MEMBER(name) decltype(&cublas::name) name = nullptr;
  XLA_LITE_CUBLASLT_FUNCTIONS(XLA_LITE_MEMBER)
#undef XLA_LITE_MEMBER

  static absl::StatusOr<BlasLtLibrary> Load(const std::string& path,
                                            int driver_version);

  absl::Status ToStatus(cublas::Status result, std::string_view call) const;
};

struct DnnLibrary {
#define XLA_LITE_MEMBER(name) decltype(&cudnn::name) name = nullptr;
  XLA_LITE_CUDNN_FUNCTIONS(XLA_LITE_MEMBER)
#undef XLA_LITE_MEMBER

  static absl::StatusOr<DnnLibrary> Load(const std::string& path);

  absl::Status ToStatus(cudnn::Status result, std::string_view call) const;
};

// Calls a function of one of these libraries, and gives a status.
#define XLA_LITE_CALL(library, function, ...) \
  (library).ToStatus((library).function(__VA_ARGS__), #function)

// Owns what a library has made, until it calls `destroy` on it. Nobody is left
// to hear of an error then.
template <typename T, typename Result>
class Owned {
 public:
  explicit Owned(Result (*destroy)(T*)) : destroy_(destroy) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (value_ != nullptr) destroy_(value_);
  }

  T** out() { return &value_; }
  T* get() const { return value_; }

 private:
  Result (*destroy_)(T*);
  T* value_ = nullptr;
};

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_CUDA_LIBRARIES_H_
