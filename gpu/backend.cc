#include "xla_lite/backend/backend.h"

#include <sys/stat.h>

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "gpu/compiler/compiler.h"
#include "gpu/runtime/cuda/cuda_device.h"
#include "gpu/runtime/gpu_executable.h"
#include "gpu/runtime/memory_pool.h"
#include "gpu/runtime/program_format.h"
#include "gpu/runtime/toolkit.h"
#include "gpu/simulator/simulator.h"
#include "xla_lite/backend/prepare.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/memory_capacity.h"

namespace xla_lite::gpu {
namespace {

constexpr std::string_view kSourceDigest =
#include "gpu/source_digest.inc"
    ;

// All but where the kernels run.
class GpuBackend : public Backend {
 public:
  explicit GpuBackend(const Host& host) : host_(host) {}

  ExecutableOrError CompileAndLoad(std::unique_ptr<HloModule> module,
                                   const CompileOptions& options) final {
    return Instantiate(Build(std::move(module), options));
  }

  absl::StatusOr<std::string> Compile(std::unique_ptr<HloModule> module,
                                      const CompileOptions& options) final {
    XL_ASSIGN_OR_RETURN(const Program program,
                        Build(std::move(module), options));
    return EncodeProgram(program);
  }

  ExecutableOrError Load(std::string_view program) final {
    return Instantiate(DecodeProgram(program));
  }

  absl::StatusOr<std::shared_ptr<DeviceMemory>> Memory() final {
    XL_ASSIGN_OR_RETURN(std::shared_ptr<Device> device,
                        DeviceFor({.result_shape = Shape::Tuple({})}));
    return MemoryPool::Of(std::move(device));
  }

  // The files' sizes and times tell one installation of the CUDA toolkit from
  // another.
  std::optional<std::string> Fingerprint() const final {
    std::string text(kSourceDigest);
    for (const auto& path : {FindPtxas(), FindLibdevice()}) {
      struct stat file = {};
      if (path.ok() && stat(path->c_str(), &file) == 0)
        absl::StrAppend(&text, " ", file.st_size, " ", file.st_mtime);
    }
    return text;
  }

 protected:
  const Host& host() const { return host_; }

 private:
  virtual absl::StatusOr<std::shared_ptr<Device>> DeviceFor(
      const Program& program) = 0;

  absl::StatusOr<Program> Build(std::unique_ptr<HloModule> module,
                                const CompileOptions& options) const {
    return gpu::Compile(
        std::move(module),
        {.pipeline = PipelineOptionsFor(options),
         .architecture = options.gpu_arch,
         // The simulator runs the IR, and takes only a report from ptxas.
         .assemble =
             !options.quick_compile || options.platform == Platform::kGpu},
        *host_.pool);
  }

  ExecutableOrError Instantiate(absl::StatusOr<Program> program) {
    XL_RETURN_IF_ERROR(program.status());
    XL_ASSIGN_OR_RETURN(std::shared_ptr<Device> device, DeviceFor(*program));
    return gpu::Load(*std::move(program), std::move(device), host_);
  }

  const Host& host_;
};

class SimulatorBackend final : public GpuBackend {
 public:
  using GpuBackend::GpuBackend;

 private:
  // The simulator's memory is the host's, so arguments and results are there
  // twice.
  absl::StatusOr<std::shared_ptr<Device>> DeviceFor(
      const Program& program) override {
    const int64_t arrays = Shape::Tuple({Shape::Tuple(program.parameter_shapes),
                                         program.result_shape})
                               .ByteSize();
    XL_RETURN_IF_ERROR(CheckFitsInMemory(
        "the GPU simulator", {program.arena_bytes, arrays, arrays}));
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Device>& device = devices_[program.compute_capability];
    if (device == nullptr)
      device = CreateSimulator(program.compute_capability, host().pool);
    return device;
  }

  std::mutex mutex_;
  std::map<int, std::shared_ptr<Device>> devices_;
};

// Its executables share one GPU, which the first of them opens.
class CudaBackend final : public GpuBackend {
 public:
  using GpuBackend::GpuBackend;

  absl::Status AdaptToThisMachine(CompileOptions& options) override {
    XL_ASSIGN_OR_RETURN(const auto device, Open());
    if (options.gpu_arch.empty() && device->compute_capability() >= 90)
      options.gpu_arch = "sm_90";
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<std::shared_ptr<Device>> DeviceFor(const Program&) override {
    return Open();
  }

  absl::StatusOr<std::shared_ptr<Device>> Open() {
    const std::lock_guard lock(mutex_);
    if (device_ != nullptr) return device_;
    auto device = CreateCudaDevice();
    if (absl::IsUnavailable(device.status())) {
      return absl::UnavailableError(absl::StrCat(
          device.status().message(),
          "; the platform gpu-sim runs the same kernels without a GPU"));
    }
    XL_ASSIGN_OR_RETURN(device_, std::move(device));
    return device_;
  }

  std::mutex mutex_;
  std::shared_ptr<Device> device_;
};

template <typename T>
std::unique_ptr<Backend> Make(const Host& host) {
  return std::make_unique<T>(host);
}

[[maybe_unused]] const bool kRegistered =
    RegisterBackend(Platform::kGpu, Make<CudaBackend>) &&
    RegisterBackend(Platform::kGpuSimulator, Make<SimulatorBackend>);

}  // namespace
}  // namespace xla_lite::gpu
