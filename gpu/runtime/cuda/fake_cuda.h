#ifndef XLA_LITE_GPU_RUNTIME_CUDA_FAKE_CUDA_H_
#define XLA_LITE_GPU_RUNTIME_CUDA_FAKE_CUDA_H_

#include <cuda.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "gpu/runtime/cuda/cublas_declarations.h"

namespace xla_lite::gpu {

// The state of libfake_cuda.so, which stands in for the driver, cuBLAS and
// cuDNN. It holds its caller to NVIDIA's documented contracts, and takes every
// liberty that they allow: no work on the stream is done before somebody waits
// for it.
//
// A module's image is its kind (`sm_80` for a cubin, or `ptx`), and kernels are
// functions of the host.
struct FakeCuda {
  struct Kernel {
    size_t parameter_count = 0;
    // Gets the parameters' values; device addresses are host addresses.
    std::function<void(const std::vector<uint64_t>&)> run;
    int static_shared_bytes = 0;
    // As cuFuncSetAttribute left it; -1 before.
    int max_dynamic_shared_bytes = -1;
  };

  static constexpr int kMaxSharedBytes = 163 * 1024;

  // What tests set.
  int compute_capability = 80;
  std::map<std::string, Kernel> kernels;
  // The call with this number, from 0, fails for lack of memory. Those that
  // release something are not numbered.
  int64_t failing_call = -1;
  bool has_no_kernel = false;  // For cuBLASLt and cuDNN.

  // What tests read.
  int64_t calls = 0;
  std::string failed_function;
  std::vector<std::string> violations;
  std::vector<std::string> loaded_images;
  std::vector<unsigned> last_launch;  // Grid, block and dynamic shared bytes.
  int64_t waits = 0;
  cublas::ComputeType last_compute_type = {};
  int context_references = 0;
  int modules = 0;
  int objects = 0;  // Handles, descriptors, events, graphs and pinned blocks.
  int64_t graph_launches = 0;
  std::vector<int> last_convolution;  // The numbers of its descriptors.
  std::map<uint64_t, std::string> allocations;

  bool initialized = false;
  struct Stream {
    std::deque<std::function<void()>> pending;
    bool is_recording = false;
  };
  std::map<CUstream, Stream> streams;
};

// The one instance, for dlsym.
extern "C" FakeCuda* GetFakeCuda();

// One call of the fake, on behalf of `function`.
class FakeCall {
 public:
  enum Kind : uint8_t { kNeedsContext, kNeedsNoContext, kReleases };

  explicit FakeCall(const char* function, Kind kind = kNeedsContext);

  // Records a violation unless `condition` holds.
  void Require(bool condition, const char* rule);
  void RequireDeviceMemory(uint64_t address, size_t size);
  void RequireStream(CUstream stream);
  // For what may not be called while this thread records a graph.
  void RequireNoRecording();

  // Does `effect` unless the call is to fail.
  CUresult Then(const std::function<void()>& effect) const;
  CUresult ThenOnStream(const std::function<void()>& work) const;

 private:
  std::lock_guard<std::mutex> lock_;
  const char* function_;
  CUresult result_ = CUDA_SUCCESS;
  CUstream stream_ = nullptr;
};

// The making and the end of one of FakeCuda::objects.
template <typename T>
CUresult FakeCreate(const char* function, T** object, T value = {}) {
  return FakeCall(function).Then([&] {
    ++GetFakeCuda()->objects;
    *object = new T(std::move(value));
  });
}
template <typename T>
CUresult FakeDestroy(const char* function, T* object) {
  return FakeCall(function, FakeCall::kReleases).Then([&] {
    --GetFakeCuda()->objects;
    delete object;
  });
}

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_CUDA_FAKE_CUDA_H_
