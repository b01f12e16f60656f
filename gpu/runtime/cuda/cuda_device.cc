#include "gpu/runtime/cuda/cuda_device.h"

#include <cuda.h>

#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/container/inlined_vector.h"
#include "absl/functional/function_ref.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "gpu/runtime/cuda/blas.h"
#include "gpu/runtime/cuda/dnn.h"
#include "gpu/runtime/cuda/libraries.h"
#include "gpu/runtime/cuda/transfers.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {

namespace {

constexpr int kOldestComputeCapability = 80;
// A kernel has to ask for more shared memory than this.
constexpr int64_t kDefaultSharedBytes = int64_t{48} * 1024;

absl::Status WithContext(const absl::Status& status, const std::string& what) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(what, ": ", status.message())};
}

// Enough for cuBLAS's best kernels on an H100.
constexpr int64_t kWorkspaceBytes = int64_t{32} << 20;

// Where this thread's work goes while it records a graph.
thread_local CUstream recording_stream = nullptr;

class CudaDevice final : public Device {
 public:
  CudaDevice(const DriverLibrary& driver, const CudaOptions& options,
             Features features)
      : driver_(driver), options_(options), features_(features) {}
  ~CudaDevice() override;

  absl::Status Open();

  std::string name() const override { return name_; }
  int compute_capability() const override { return compute_capability_; }

  absl::StatusOr<DeviceSpan> Allocate(int64_t bytes) override {
    CUdeviceptr address = 0;
    XL_RETURN_IF_ERROR(WithContext(
        InContext([&] {
          return XLA_LITE_CALL(driver_, cuMemAlloc, &address, bytes);
        }),
        absl::StrCat("cannot allocate ", bytes, " bytes on ", name_)));
    return DeviceSpan{address, bytes};
  }

  absl::Status Free(DeviceSpan allocation) override {
    return InContext([&] {
      // cuMemFree does not promise to wait.
      absl::Status status = Wait();
      status.Update(XLA_LITE_CALL(driver_, cuMemFree, allocation.address));
      return status;
    });
  }

  // The synchronous copies would use the default stream, which ours does not
  // wait for. These ones may still be at work when they return, if the caller
  // has pinned its memory.
  absl::Status CopyToDevice(const void* from, DeviceSpan to) override {
    return InContext([&] {
      XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuMemcpyHtoDAsync, to.address,
                                       from, to.size, stream_));
      return Wait();
    });
  }
  absl::Status CopyToHost(DeviceSpan from, void* to) override {
    return InContext([&] {
      XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuMemcpyDtoHAsync, to,
                                       from.address, from.size, stream_));
      return Wait();
    });
  }

  absl::Status Upload(const void* from, DeviceSpan to) override {
    if (!features_.pinned) return CopyToDevice(from, to);
    return Transfer([&](Transfers& transfers) {
      return transfers.Upload(static_cast<const std::byte*>(from), to);
    });
  }
  absl::Status Download(DeviceSpan from, void* to) override {
    if (!features_.pinned) return CopyToHost(from, to);
    return Transfer([&](Transfers& transfers) {
      return transfers.Download(from, static_cast<std::byte*>(to));
    });
  }

  absl::Status CopyOnDevice(DeviceSpan from, DeviceSpan to) override {
    return InContext([&] {
      return XLA_LITE_CALL(driver_, cuMemcpyDtoDAsync, to.address, from.address,
                           to.size, Stream());
    });
  }
  absl::Status Fill(DeviceSpan to, uint8_t byte) override {
    return InContext([&] {
      return XLA_LITE_CALL(driver_, cuMemsetD8Async, to.address, byte, to.size,
                           Stream());
    });
  }

  absl::StatusOr<std::unique_ptr<LoadedModule>> Load(
      const Module& module) override;
  absl::Status Gemm(const BlasGemm& gemm) override;
  absl::StatusOr<bool> Convolve(const ConvolutionGeometry& geometry,
                                DeviceSpan input, DeviceSpan kernel,
                                DeviceSpan out) override;
  absl::StatusOr<std::unique_ptr<Graph>> Record(
      absl::FunctionRef<absl::Status()> issue) override;
  absl::Status WithStream(
      absl::FunctionRef<absl::Status(void*)> work) override {
    return InContext([&] { return work(stream_); });
  }
  absl::StatusOr<double> Time(absl::FunctionRef<absl::Status()> issue) override;
  absl::Status Synchronize() override {
    return InContext([&] { return Wait(); });
  }

 private:
  class CudaGraph;
  class CudaModule;

  // The current context belongs to the thread, and the thread to our caller.
  absl::Status InContext(absl::FunctionRef<absl::Status()> work) const {
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuCtxPushCurrent, context_));
    absl::Status status = work();
    CUcontext popped = nullptr;
    status.Update(XLA_LITE_CALL(driver_, cuCtxPopCurrent, &popped));
    return status;
  }
  absl::Status Wait() const {
    return XLA_LITE_CALL(driver_, cuStreamSynchronize, stream_);
  }
  absl::Status ReadProperties();
  CUstream Stream() const {
    return recording_stream != nullptr ? recording_stream : stream_;
  }
  absl::Status Transfer(absl::FunctionRef<absl::Status(Transfers&)> copy) {
    const std::lock_guard lock(transfer_mutex_);
    if (!transfers_) transfers_.emplace(driver_);
    return InContext([&] { return copy(*transfers_); });
  }
  absl::Status WithLibraries(absl::FunctionRef<absl::Status()> work);

  const DriverLibrary driver_;
  const CudaOptions options_;
  const Features features_;
  int driver_version_ = 0;
  CUdevice device_ = 0;
  std::string name_;
  int compute_capability_ = 0;
  int max_shared_bytes_ = 0;
  CUcontext context_ = nullptr;
  CUstream stream_ = nullptr;

  std::mutex transfer_mutex_;
  std::optional<Transfers> transfers_;

  // NVIDIA advises against using one handle from several threads at once.
  std::mutex library_mutex_;
  DeviceSpan workspace_;  // One stream does all work, so one serves.
  std::optional<Blas> blas_;
  bool has_looked_for_dnn_ = false;
  std::optional<Dnn> dnn_;
};

class CudaDevice::CudaModule final : public LoadedModule {
 public:
  explicit CudaModule(const CudaDevice& device)
      : device_(device), driver_(device.driver_) {}

  ~CudaModule() override {
    if (module_ == nullptr) return;
    const auto unload = [&] {
      device_.Wait().IgnoreError();
      return XLA_LITE_CALL(driver_, cuModuleUnload, module_);
    };
    device_.InContext(unload).IgnoreError();
  }

  absl::Status Load(const Module& module) {
    // The driver refuses a cubin for another generation of GPU, or from a newer
    // toolkit than itself, with any of several codes. It can still assemble
    // the PTX.
    absl::Status status = LoadImage(module.cubin, "the cubin");
    if (!status.ok()) {
      status = WithContext(LoadImage(module.ptx, "the PTX"),
                           std::string(status.message()) + "; then");
    }
    XL_RETURN_IF_ERROR(status);
    for (const KernelInfo& kernel : module.kernels)
      XL_RETURN_IF_ERROR(
          WithContext(Find(kernel.name), "kernel " + kernel.name));
    return absl::OkStatus();
  }

  absl::Status Launch(int64_t kernel, const LaunchDimensions& dimensions,
                      absl::Span<const DeviceSpan> buffers,
                      absl::Span<const int64_t> scalars) override {
    absl::InlinedVector<uint64_t, 16> values;
    for (const DeviceSpan& buffer : buffers) values.push_back(buffer.address);
    values.insert(values.end(), scalars.begin(), scalars.end());
    absl::InlinedVector<void*, 16> parameters;
    for (uint64_t& value : values) parameters.push_back(&value);

    Function& function = functions_[kernel];
    XL_RETURN_IF_ERROR(CheckLaunch(function.info, dimensions,
                                   std::ssize(values),
                                   device_.max_shared_bytes_));
    const absl::Status status = device_.InContext([&] {
      const auto& [grid, block, shared_bytes] = dimensions;
      if (shared_bytes > function.max_dynamic_shared_bytes) {
        XL_RETURN_IF_ERROR(XLA_LITE_CALL(
            driver_, cuFuncSetAttribute, function.handle,
            CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, shared_bytes));
        function.max_dynamic_shared_bytes = shared_bytes;
      }
      return XLA_LITE_CALL(driver_, cuLaunchKernel, function.handle, grid.x,
                           grid.y, grid.z, block.x, block.y, block.z,
                           shared_bytes, device_.Stream(), parameters.data(),
                           /*extra=*/nullptr);
    });
    return status.ok() ? status
                       : WithContext(status, "kernel " + function.info.name);
  }

 private:
  struct Function {
    CUfunction handle;
    KernelInfo info;
    int64_t max_dynamic_shared_bytes;
  };

  absl::Status LoadImage(const std::string& image, const std::string& what) {
    if (image.empty()) return absl::InvalidArgumentError(what + " is missing");
    char log[2048] = {};
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER,
                              CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    // An option's number is passed in place of a pointer.
    void* values[] = {log, reinterpret_cast<void*>(sizeof(log) - 1)};
    CUmodule module = nullptr;
    const absl::Status status =
        XLA_LITE_CALL(driver_, cuModuleLoadDataEx, &module, image.c_str(),
                      std::size(options), options, values);
    if (status.ok()) {
      module_ = module;
      return status;
    }
    return {status.code(),
            absl::StrCat("cannot load ", what, ": ", status.message(),
                         *log == '\0' ? "" : "\n", log)};
  }

  // Asks the driver what the kernel needs, since it may have assembled it anew.
  absl::Status Find(const std::string& name) {
    CUfunction handle = nullptr;
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuModuleGetFunction, &handle,
                                     module_, name.c_str()));
    int registers = 0;
    int shared_bytes = 0;
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuFuncGetAttribute, &registers,
                                     CU_FUNC_ATTRIBUTE_NUM_REGS, handle));
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuFuncGetAttribute, &shared_bytes,
                                     CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                                     handle));
    functions_.push_back({handle,
                          {.name = name,
                           .registers = registers,
                           .static_shared_bytes = shared_bytes},
                          kDefaultSharedBytes - shared_bytes});
    return absl::OkStatus();
  }

  const CudaDevice& device_;
  const DriverLibrary& driver_;
  CUmodule module_ = nullptr;
  std::vector<Function> functions_;
};

class CudaDevice::CudaGraph final : public Graph {
 public:
  CudaGraph(const CudaDevice& device, CUgraphExec graph)
      : device_(device), graph_(graph) {}
  ~CudaGraph() override {
    device_
        .InContext([&] {
          return XLA_LITE_CALL(device_.driver_, cuGraphExecDestroy, graph_);
        })
        .IgnoreError();
  }

  absl::Status Launch() override {
    return device_.InContext([&] {
      return XLA_LITE_CALL(device_.driver_, cuGraphLaunch, graph_,
                           device_.stream_);
    });
  }

 private:
  const CudaDevice& device_;
  CUgraphExec graph_;
};

// On a stream of its own, so that other threads' work goes on and is left out.
absl::StatusOr<std::unique_ptr<Graph>> CudaDevice::Record(
    absl::FunctionRef<absl::Status()> issue) {
  if (!features_.graphs) return nullptr;
  CUgraphExec ready = nullptr;
  XL_RETURN_IF_ERROR(InContext([&] {
    Owned stream(driver_.cuStreamDestroy);
    Owned graph(driver_.cuGraphDestroy);
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuStreamCreate, stream.out(),
                                     CU_STREAM_NON_BLOCKING));
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuStreamBeginCapture,
                                     stream.get(),
                                     CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    absl::Status status;
    {
      recording_stream = stream.get();
      const absl::Cleanup done = [] { recording_stream = nullptr; };
      status = issue();
    }
    status.Update(
        XLA_LITE_CALL(driver_, cuStreamEndCapture, stream.get(), graph.out()));
    return status.ok() ? XLA_LITE_CALL(driver_, cuGraphInstantiateWithFlags,
                                       &ready, graph.get(), /*flags=*/0)
                       : status;
  }));
  return std::make_unique<CudaGraph>(*this, ready);
}

absl::StatusOr<double> CudaDevice::Time(
    absl::FunctionRef<absl::Status()> issue) {
  float milliseconds = 0;
  XL_RETURN_IF_ERROR(InContext([&] {
    Owned start(driver_.cuEventDestroy), end(driver_.cuEventDestroy);
    for (auto* event : {&start, &end})
      XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuEventCreate, event->out(),
                                       CU_EVENT_DEFAULT));
    XL_RETURN_IF_ERROR(
        XLA_LITE_CALL(driver_, cuEventRecord, start.get(), stream_));
    XL_RETURN_IF_ERROR(issue());
    XL_RETURN_IF_ERROR(
        XLA_LITE_CALL(driver_, cuEventRecord, end.get(), stream_));
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuEventSynchronize, end.get()));
    return XLA_LITE_CALL(driver_, cuEventElapsedTime, &milliseconds,
                         start.get(), end.get());
  }));
  return milliseconds;
}

absl::Status CudaDevice::ReadProperties() {
  XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuInit, /*Flags=*/0));
  XL_RETURN_IF_ERROR(
      XLA_LITE_CALL(driver_, cuDriverGetVersion, &driver_version_));
  XL_RETURN_IF_ERROR(
      XLA_LITE_CALL(driver_, cuDeviceGet, &device_, /*ordinal=*/0));
  char name[256] = {};
  XL_RETURN_IF_ERROR(
      XLA_LITE_CALL(driver_, cuDeviceGetName, name, sizeof(name) - 1, device_));
  name_ = name;
  int major = 0;
  int minor = 0;
  for (const auto& [value, attribute] :
       {std::pair(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        std::pair(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
        std::pair(&max_shared_bytes_,
                  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)}) {
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuDeviceGetAttribute, value,
                                     attribute, device_));
  }
  compute_capability_ = major * 10 + minor;
  return absl::OkStatus();
}

absl::Status CudaDevice::Open() {
  if (const absl::Status status = ReadProperties(); !status.ok()) {
    return absl::UnavailableError(absl::StrCat(
        "the NVIDIA driver offers no GPU (", status.message(), ")"));
  }
  if (compute_capability_ < kOldestComputeCapability) {
    return absl::UnavailableError(
        absl::StrCat(name_, " is sm_", compute_capability_, ", but sm_",
                     kOldestComputeCapability, " or later is needed"));
  }
  CUcontext context = nullptr;
  XL_RETURN_IF_ERROR(
      XLA_LITE_CALL(driver_, cuDevicePrimaryCtxRetain, &context, device_));
  context_ = context;
  return InContext([&] {
    CUstream stream = nullptr;
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuStreamCreate, &stream,
                                     CU_STREAM_NON_BLOCKING));
    stream_ = stream;
    return absl::OkStatus();
  });
}

// Nobody is left to hear of an error, and the driver may be gone if the process
// is exiting.
CudaDevice::~CudaDevice() {
  if (context_ == nullptr) return;
  if (stream_ != nullptr) {
    InContext([&] {
      Wait().IgnoreError();
      transfers_.reset();
      blas_.reset();
      dnn_.reset();
      if (workspace_.size > 0) driver_.cuMemFree(workspace_.address);
      return XLA_LITE_CALL(driver_, cuStreamDestroy, stream_);
    }).IgnoreError();
  }
  driver_.cuDevicePrimaryCtxRelease(device_);
}

absl::StatusOr<std::unique_ptr<LoadedModule>> CudaDevice::Load(
    const Module& module) {
  auto loaded = std::make_unique<CudaModule>(*this);
  XL_RETURN_IF_ERROR(InContext([&] { return loaded->Load(module); }));
  return loaded;
}

absl::Status CudaDevice::WithLibraries(absl::FunctionRef<absl::Status()> work) {
  const std::lock_guard lock(library_mutex_);
  if (workspace_.size == 0) {
    XL_ASSIGN_OR_RETURN(workspace_, Allocate(kWorkspaceBytes));
  }
  return InContext(work);
}

absl::Status CudaDevice::Gemm(const BlasGemm& gemm) {
  XL_RETURN_IF_ERROR(CheckGemm(gemm));
  return WithLibraries([&] {
    if (!blas_)
      blas_.emplace(options_.blas_path, driver_version_, features_.cublaslt);
    return blas_->Multiply(gemm, Stream(), workspace_);
  });
}

absl::StatusOr<bool> CudaDevice::Convolve(const ConvolutionGeometry& geometry,
                                          DeviceSpan input, DeviceSpan kernel,
                                          DeviceSpan out) {
  XL_RETURN_IF_ERROR(CheckConvolution(geometry, input, kernel, out));
  if (!features_.cudnn) return false;
  const absl::Status status = WithLibraries([&] {
    if (!std::exchange(has_looked_for_dnn_, true)) {
      if (const absl::StatusOr<DnnLibrary> library =
              DnnLibrary::Load(options_.dnn_path);
          library.ok())
        dnn_.emplace(*library);
    }
    return dnn_ ? dnn_->Convolve(geometry, input, kernel, out, Stream(),
                                 workspace_)
                : absl::UnimplementedError("cuDNN is not installed");
  });
  if (status.ok() || absl::IsUnimplemented(status)) return status.ok();
  return status;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Device>> CreateCudaDevice(
    const CudaOptions& options) {
  XL_ASSIGN_OR_RETURN(const DriverLibrary driver,
                      DriverLibrary::Load(options.driver_path));
  const absl::StatusOr<Features> features =
      options.features ? *options.features
                       : Features::Without(absl::NullSafeStringView(
                             std::getenv("XLA_LITE_GPU_WITHOUT")));
  XL_RETURN_IF_ERROR(WithContext(features.status(), "XLA_LITE_GPU_WITHOUT"));
  auto device = std::make_unique<CudaDevice>(driver, options, *features);
  XL_RETURN_IF_ERROR(device->Open());
  return device;
}

}  // namespace xla_lite::gpu
