// The driver's half of libfake_cuda.so. Defining the functions that cuda.h
// declares exports them under their versioned names only.

#include <cuda.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gpu/runtime/cuda/fake_cuda.h"

struct CUevent_st {
  bool is_timed = false;
  CUstream stream = nullptr;
  std::shared_ptr<bool> has_happened;
};
struct CUgraph_st {
  std::deque<std::function<void()>> work;
};
struct CUgraphExec_st {
  CUgraph_st graph;
};

namespace xla_lite::gpu {

namespace {

FakeCuda fake;
std::mutex fake_mutex;
thread_local int context_depth = 0;
thread_local bool is_recording = false;
uintptr_t last_stream = 0x1000;

constexpr CUdevice kDevice = 7;
const auto kContext = reinterpret_cast<CUcontext>(0x100);
const auto kModule = reinterpret_cast<CUmodule>(0x300);

void* Pointer(CUdeviceptr address) { return reinterpret_cast<void*>(address); }
FakeCuda::Kernel& KernelOf(CUfunction function) {
  return *reinterpret_cast<FakeCuda::Kernel*>(function);
}

bool IsIdle() {
  return std::ranges::all_of(fake.streams, [](const auto& stream) {
    return stream.second.pending.empty();
  });
}

void WorkUntil(CUstream stream, const bool& is_done) {
  for (auto& pending = fake.streams[stream].pending;
       !pending.empty() && !is_done; pending.pop_front())
    pending.front()();
}

}  // namespace

FakeCall::FakeCall(const char* function, Kind kind)
    : lock_(fake_mutex), function_(function) {
  Require(fake.initialized || function == std::string("cuInit"),
          "cuInit comes first");
  if (kind == kNeedsContext) Require(context_depth > 0, "a context is current");
  if (kind != kReleases && fake.calls++ == fake.failing_call) {
    fake.failed_function = function;
    result_ = CUDA_ERROR_OUT_OF_MEMORY;
  }
}

void FakeCall::Require(bool condition, const char* rule) {
  if (condition) return;
  fake.violations.push_back(std::string(function_) + ": " + rule);
  result_ = CUDA_ERROR_INVALID_VALUE;
}

void FakeCall::RequireDeviceMemory(uint64_t address, size_t size) {
  const auto next = fake.allocations.upper_bound(address);
  Require(next != fake.allocations.begin() &&
              address + size <=
                  std::prev(next)->first + std::prev(next)->second.size(),
          "device memory lies within one allocation");
}

void FakeCall::RequireStream(CUstream stream) {
  Require(fake.streams.contains(stream), "the stream is the caller's");
  stream_ = stream;
}

void FakeCall::RequireNoRecording() {
  Require(!is_recording, "this thread is not recording a graph");
}

CUresult FakeCall::Then(const std::function<void()>& effect) const {
  if (result_ == CUDA_SUCCESS) effect();
  return result_;
}

CUresult FakeCall::ThenOnStream(const std::function<void()>& work) const {
  return Then([&] { fake.streams[stream_].pending.push_back(work); });
}

extern "C" {

FakeCuda* GetFakeCuda() { return &fake; }

CUresult cuInit(unsigned flags) {
  FakeCall call(__func__, FakeCall::kNeedsNoContext);
  call.Require(flags == 0, "the flags are 0");
  return call.Then([] { fake.initialized = true; });
}

CUresult cuDriverGetVersion(int* version) {
  return FakeCall(__func__, FakeCall::kNeedsNoContext).Then([&] {
    *version = 13000;
  });
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name =
      error == CUDA_ERROR_OUT_OF_MEMORY ? "CUDA_ERROR_OUT_OF_MEMORY" : nullptr;
  return *name == nullptr ? CUDA_ERROR_INVALID_VALUE : CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char** meaning) {
  return cuGetErrorName(error, meaning);
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  FakeCall call(__func__, FakeCall::kNeedsNoContext);
  call.Require(ordinal == 0, "the device exists");
  return call.Then([&] { *device = kDevice; });
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  FakeCall call(__func__, FakeCall::kNeedsNoContext);
  call.Require(device == kDevice, "the device is from cuDeviceGet");
  return call.Then([&] { std::snprintf(name, size, "Fake GPU"); });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute,
                              CUdevice device) {
  FakeCall call(__func__, FakeCall::kNeedsNoContext);
  const std::map<CUdevice_attribute, int> values = {
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
       fake.compute_capability / 10},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
       fake.compute_capability % 10},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
       FakeCuda::kMaxSharedBytes}};
  call.Require(device == kDevice, "the device is from cuDeviceGet");
  return call.Then([&] { *value = values.at(attribute); });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  FakeCall call(__func__, FakeCall::kNeedsNoContext);
  call.Require(device == kDevice, "the device is from cuDeviceGet");
  return call.Then([&] {
    ++fake.context_references;
    *context = kContext;
  });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  FakeCall call(__func__, FakeCall::kReleases);
  call.Require(device == kDevice && fake.context_references > 0,
               "the context was retained");
  call.Require(context_depth == 0, "every push was popped");
  return call.Then([] { --fake.context_references; });
}

// It leads up to releases too, so it never fails.
CUresult cuCtxPushCurrent(CUcontext context) {
  FakeCall call(__func__, FakeCall::kReleases);
  call.Require(context == kContext && fake.context_references > 0,
               "the context is retained");
  return call.Then([] { ++context_depth; });
}

CUresult cuCtxPopCurrent(CUcontext* context) {
  FakeCall call(__func__, FakeCall::kReleases);
  call.Require(context_depth > 0, "a context is current");
  return call.Then([&] {
    --context_depth;
    *context = kContext;
  });
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  FakeCall call(__func__);
  call.Require(flags <= CU_STREAM_NON_BLOCKING, "the flags are known");
  return call.Then([&] {
    *stream = reinterpret_cast<CUstream>(++last_stream);
    fake.streams[*stream];
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  FakeCall call(__func__, FakeCall::kReleases);
  call.RequireStream(stream);
  return call.Then([&] { fake.streams.erase(stream); });
}

// A failure is that of the work, so the work is over either way.
CUresult cuStreamSynchronize(CUstream stream) {
  FakeCall call(__func__);
  call.RequireStream(stream);
  call.RequireNoRecording();
  WorkUntil(stream, false);
  return call.Then([] { ++fake.waits; });
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t size) {
  FakeCall call(__func__);
  call.Require(size > 0, "the size is not 0");
  call.RequireNoRecording();
  return call.Then([&] {
    // A short string would keep its bytes within itself.
    std::string memory;
    memory.reserve(std::max<size_t>(size, 64));
    memory.assign(size, '\xFF');
    *address = reinterpret_cast<CUdeviceptr>(memory.data());
    fake.allocations[*address] = std::move(memory);
  });
}

CUresult cuMemFree(CUdeviceptr address) {
  FakeCall call(__func__, FakeCall::kReleases);
  call.Require(context_depth > 0, "a context is current");
  call.Require(fake.allocations.contains(address), "it is from cuMemAlloc");
  call.Require(IsIdle(), "no work is under way");
  return call.Then([&] { fake.allocations.erase(address); });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t size,
                           CUstream stream) {
  FakeCall call(__func__);
  call.RequireStream(stream);
  call.RequireDeviceMemory(to, size);
  return call.ThenOnStream([=] { std::memcpy(Pointer(to), from, size); });
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t size,
                           CUstream stream) {
  FakeCall call(__func__);
  call.RequireStream(stream);
  call.RequireDeviceMemory(from, size);
  return call.ThenOnStream([=] { std::memcpy(to, Pointer(from), size); });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size,
                           CUstream stream) {
  FakeCall call(__func__);
  call.RequireStream(stream);
  call.RequireDeviceMemory(to, size);
  call.RequireDeviceMemory(from, size);
  call.Require(to + size <= from || from + size <= to,
               "the two do not overlap");
  return call.ThenOnStream(
      [=] { std::memcpy(Pointer(to), Pointer(from), size); });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char byte, size_t size,
                         CUstream stream) {
  FakeCall call(__func__);
  call.RequireStream(stream);
  call.RequireDeviceMemory(to, size);
  return call.ThenOnStream([=] { std::memset(Pointer(to), byte, size); });
}

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image,
                            unsigned option_count, CUjit_option* options,
                            void** values) {
  const FakeCall call(__func__);
  const std::string kind = static_cast<const char*>(image);
  std::map<CUjit_option, void*> given;
  for (unsigned i = 0; i < option_count; ++i) given[options[i]] = values[i];
  // A cubin serves the later GPUs of its own major version.
  if (kind.starts_with("sm_")) {
    if (std::stoi(kind.substr(3)) / 10 != fake.compute_capability / 10)
      return CUDA_ERROR_NO_BINARY_FOR_GPU;
  } else if (kind != "ptx") {
    std::snprintf(
        static_cast<char*>(given[CU_JIT_ERROR_LOG_BUFFER]),
        reinterpret_cast<size_t>(given[CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]),
        "line 1: syntax error");
    return CUDA_ERROR_INVALID_PTX;
  }
  return call.Then([&] {
    ++fake.modules;
    fake.loaded_images.push_back(kind);
    *module = kModule;
  });
}

CUresult cuModuleUnload(CUmodule module) {
  FakeCall call(__func__, FakeCall::kReleases);
  call.Require(context_depth > 0, "a context is current");
  call.Require(module == kModule && fake.modules > 0, "the module is loaded");
  call.Require(IsIdle(), "no work is under way");
  return call.Then([] { --fake.modules; });
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module,
                             const char* name) {
  FakeCall call(__func__);
  call.Require(module == kModule && fake.modules > 0, "the module is loaded");
  if (!fake.kernels.contains(name)) return CUDA_ERROR_NOT_FOUND;
  return call.Then(
      [&] { *function = reinterpret_cast<CUfunction>(&fake.kernels[name]); });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute,
                            CUfunction function) {
  const FakeCall call(__func__);
  const std::map<CUfunction_attribute, int> values = {
      {CU_FUNC_ATTRIBUTE_NUM_REGS, 72},
      {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
       KernelOf(function).static_shared_bytes}};
  return call.Then([&] { *value = values.at(attribute); });
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute,
                            int value) {
  FakeCall call(__func__);
  FakeCuda::Kernel& kernel = KernelOf(function);
  call.Require(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
               "the attribute can be set");
  call.Require(kernel.static_shared_bytes + value <= FakeCuda::kMaxSharedBytes,
               "the device has that much shared memory");
  return call.Then([&] { kernel.max_dynamic_shared_bytes = value; });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                        unsigned grid_z, unsigned block_x, unsigned block_y,
                        unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** parameters, void** extra) {
  FakeCall call(__func__);
  const FakeCuda::Kernel& kernel = KernelOf(function);
  call.RequireStream(stream);
  call.Require(fake.modules > 0, "the module is loaded");
  call.Require(
      grid_x - 1 < INT32_MAX && grid_y - 1 < 65535 && grid_z - 1 < 65535,
      "the grid is within the limits");
  call.Require(block_x * block_y * block_z - 1 < 1024 && block_z <= 64,
               "the block is within the limits");
  call.Require(std::cmp_less_equal(
                   shared_bytes, kernel.max_dynamic_shared_bytes >= 0
                                     ? kernel.max_dynamic_shared_bytes
                                     : 48 * 1024 - kernel.static_shared_bytes),
               "more than 48 KiB of shared memory was asked for beforehand");
  call.Require(extra == nullptr, "parameters are given in one way only");
  fake.last_launch = {grid_x,  grid_y,  grid_z,      block_x,
                      block_y, block_z, shared_bytes};
  std::vector<uint64_t> values(kernel.parameter_count);
  for (size_t i = 0; i < values.size(); ++i)
    std::memcpy(&values[i], parameters[i], sizeof(uint64_t));
  return call.ThenOnStream([&kernel, values] { kernel.run(values); });
}

CUresult cuMemAllocHost(void** address, size_t size) {
  return FakeCall(__func__).Then([&] {
    ++fake.objects;
    *address = std::malloc(size);
  });
}

CUresult cuMemFreeHost(void* address) {
  FakeCall call(__func__, FakeCall::kReleases);
  call.Require(context_depth > 0 && IsIdle(),
               "a context is current, and no work is under way");
  return call.Then([&] {
    --fake.objects;
    std::free(address);
  });
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  return FakeCreate(__func__, event,
                    {.is_timed = (flags & CU_EVENT_DISABLE_TIMING) == 0});
}
CUresult cuEventDestroy(CUevent event) { return FakeDestroy(__func__, event); }

CUresult cuEventRecord(CUevent event, CUstream stream) {
  FakeCall call(__func__);
  call.RequireStream(stream);
  event->stream = stream;
  event->has_happened = std::make_shared<bool>(false);
  return call.ThenOnStream([flag = event->has_happened] { *flag = true; });
}

CUresult cuEventSynchronize(CUevent event) {
  FakeCall call(__func__);
  call.RequireNoRecording();
  call.RequireStream(event->stream);
  return call.Then([&] { WorkUntil(event->stream, *event->has_happened); });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  FakeCall call(__func__);
  for (CUevent event : {start, end})
    call.Require(event->is_timed && event->has_happened && *event->has_happened,
                 "the event is timed, and has happened");
  return call.Then([&] { *milliseconds = 0.5; });
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  FakeCall call(__func__);
  call.RequireStream(stream);
  call.RequireNoRecording();
  call.Require(mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL,
               "other threads may go on");
  return call.Then(
      [&] { is_recording = fake.streams[stream].is_recording = true; });
}

// It ends the recording even if it fails.
CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  FakeCall call(__func__);
  call.Require(std::exchange(is_recording, false) &&
                   std::exchange(fake.streams[stream].is_recording, false),
               "this thread records this stream");
  auto work = std::exchange(fake.streams[stream].pending, {});
  return call.Then([&] {
    ++fake.objects;
    *graph = new CUgraph_st{std::move(work)};
  });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* ready, CUgraph graph,
                                     unsigned long long) {
  return FakeCreate(__func__, ready, {*graph});
}
CUresult cuGraphDestroy(CUgraph graph) { return FakeDestroy(__func__, graph); }
CUresult cuGraphExecDestroy(CUgraphExec ready) {
  return FakeDestroy(__func__, ready);
}

CUresult cuGraphLaunch(CUgraphExec ready, CUstream stream) {
  FakeCall call(__func__);
  call.RequireStream(stream);
  call.RequireNoRecording();
  ++fake.graph_launches;
  return call.ThenOnStream([graph = ready->graph] {
    for (const auto& work : graph.work) work();
  });
}

}  // extern "C"

}  // namespace xla_lite::gpu
