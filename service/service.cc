#include "service/service.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "cpu/compiler/compiler.h"
#include "cpu/executable/loader.h"
#include "cpu/executable/program_records.h"
#include "cpu/runtime/vector_width.h"
#include "gpu/compiler/compiler.h"
#include "gpu/runtime/cuda/cuda_device.h"
#include "gpu/runtime/gpu_executable.h"
#include "gpu/runtime/program_records.h"
#include "gpu/simulator/simulator.h"
#include "service/cache/cache_key.h"
#include "service/cache/compilation_cache.h"
#include "service/format/saved_program.h"
#include "service/memory_limit.h"
#include "service/prepare.h"
#include "xla_lite/interpreter/executable.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/proto/module_proto.h"
#include "xla_lite/runtime/host.h"
#include "xla_lite/runtime/packing.h"
#include "xla_lite/support/guarded.h"
#include "xla_lite/support/memory_capacity.h"

namespace xla_lite {

namespace {

using ExecutableOrError = absl::StatusOr<std::shared_ptr<const Executable>>;

absl::Status Prepare(const std::unique_ptr<HloModule>& module,
                     const CompileOptions& options) {
  if (module == nullptr)
    return absl::InvalidArgumentError("the module is null");
  return PrepareToCompile(*module, options);
}

// The simulator's memory is the host's, so arguments and results are there
// twice.
absl::StatusOr<std::shared_ptr<gpu::Device>> SimulatorFor(
    const gpu::Program& program, const Host& host) {
  const int64_t arrays = Shape::Tuple({Shape::Tuple(program.parameter_shapes),
                                       program.result_shape})
                             .ByteSize();
  XL_RETURN_IF_ERROR(CheckFitsInMemory("the GPU simulator",
                                       {program.arena_bytes, arrays, arrays}));
  return gpu::CreateSimulator(program.compute_capability, host.pool);
}

// The GPU that a service's executables share. The first of them opens it.
class SharedGpu {
 public:
  absl::StatusOr<std::shared_ptr<gpu::Device>> Get() {
    const std::lock_guard lock(mutex_);
    if (device_ != nullptr) return device_;
    auto device = gpu::CreateCudaDevice();
    if (absl::IsUnavailable(device.status())) {
      return absl::UnavailableError(absl::StrCat(
          device.status().message(),
          "; the platform gpu-sim runs the same kernels without a GPU"));
    }
    XL_ASSIGN_OR_RETURN(device_, std::move(device));
    return device_;
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<gpu::Device> device_;
};

}  // namespace

class Service::State {
 public:
  explicit State(const ServiceOptions& options)
      : host_({options.threads, options.pool, options.custom_calls,
               options.rng_seed}),
        cache_(options) {}

  ExecutableOrError Compile(std::unique_ptr<HloModule> module,
                            CompileOptions options) {
    XL_RETURN_IF_ERROR(Prepare(module, options));
    if (options.platform == Platform::kInterpreter)
      return CompileForInterpreter(std::move(module), host_.custom_calls,
                                   host_.rng_seed);
    if (options.platform == Platform::kGpu) {
      XL_ASSIGN_OR_RETURN(const auto device, gpu_.Get());
      if (options.gpu_arch.empty() && device->compute_capability() >= 90)
        options.gpu_arch = "sm_90";
    }
    cpu::StepDescriptions descriptions;
    XL_ASSIGN_OR_RETURN(
        saved::Program program,
        FindOrCompile(std::move(module), options, &descriptions));
    return Instantiate(std::move(program), options, std::move(descriptions));
  }

  absl::StatusOr<std::string> Save(std::unique_ptr<HloModule> module,
                                   const CompileOptions& options) {
    if (options.platform == Platform::kInterpreter || options.profile)
      return absl::InvalidArgumentError(
          "an executable for the interpreter or for profiling cannot be saved");
    XL_RETURN_IF_ERROR(Prepare(module, options));
    saved::File file = {.options = options};
    XL_ASSIGN_OR_RETURN(file.source, ModuleToProto(*module));
    XL_ASSIGN_OR_RETURN(saved::Program program,
                        FindOrCompile(std::move(module), options, nullptr));
    XL_ASSIGN_OR_RETURN(file.program, saved::EncodeProgram(std::move(program)));
    return saved::EncodeFile(std::move(file));
  }

  ExecutableOrError Load(std::string_view bytes) {
    XL_ASSIGN_OR_RETURN(const saved::File file, saved::DecodeFile(bytes));
    const ExecutableOrError executable = [&]() -> ExecutableOrError {
      // Older code would run, but without what the compiler has put right
      // since.
      if (file.program_version != saved::kProgramVersion)
        return absl::FailedPreconditionError("");
      XL_ASSIGN_OR_RETURN(saved::Program program, saved::DecodeProgram(file));
      return Instantiate(std::move(program), file.options);
    }();
    // A memory limit was met for the threads of the service that saved it.
    if (!absl::IsFailedPrecondition(executable.status()) &&
        !(absl::IsResourceExhausted(executable.status()) &&
          file.options.memory_limit))
      return executable;

    CompileOptions options = file.options;
    options.vector_bits = std::min(options.vector_bits, cpu::HostVectorBits());
    XL_ASSIGN_OR_RETURN(auto module,
                        ModuleFromProto(file.source, "<saved executable>"));
    return Compile(std::move(module), options);
  }

  CacheStats cache_stats() const { return cache_.stats(); }

 private:
  absl::StatusOr<saved::Program> CompileProgram(
      std::unique_ptr<HloModule> module, const CompileOptions& options,
      cpu::StepDescriptions* descriptions) {
    cache_.CountCompilation();
    if (options.platform == Platform::kCpu) {
      return cpu::Compile(
          std::move(module),
          {.pipeline = PipelineOptionsFor(options),
           .vector_bits = options.vector_bits,
           .descriptions = options.profile ? descriptions : nullptr},
          host_);
    }
    return gpu::Compile(std::move(module),
                        {.pipeline = PipelineOptionsFor(options),
                         .architecture = options.gpu_arch},
                        *host_.pool);
  }

  absl::StatusOr<saved::Program> FindOrCompile(
      std::unique_ptr<HloModule> module, const CompileOptions& options,
      cpu::StepDescriptions* descriptions) {
    const std::optional<std::string> key =
        cache_.capacity() > 0
            ? CacheKey(*module, options, host_, cache_.capacity())
            : std::nullopt;
    if (!key) return CompileProgram(std::move(module), options, descriptions);
    XL_ASSIGN_OR_RETURN(
        const CompilationCache::Entry entry,
        cache_.FindOrMake(*key, [&]() -> absl::StatusOr<std::string> {
          XL_ASSIGN_OR_RETURN(
              saved::Program program,
              CompileProgram(std::move(module), options, nullptr));
          return Pack(std::move(program));
        }));
    // The cache checks its entries, so only memory can be lacking.
    std::optional<saved::Program> program = Unpack<saved::Program>(*entry);
    if (!program) return absl::ResourceExhaustedError("out of memory");
    return *std::move(program);
  }

  ExecutableOrError Instantiate(
      saved::Program program, const CompileOptions& options,
      cpu::StepDescriptions descriptions = std::nullopt) {
    std::shared_ptr<const Executable> executable;
    if (auto* binary = std::get_if<cpu::Binary>(&program)) {
      XL_ASSIGN_OR_RETURN(executable, cpu::Load(std::move(*binary), host_,
                                                std::move(descriptions)));
    } else {
      auto& commands = std::get<gpu::Program>(program);
      XL_ASSIGN_OR_RETURN(std::shared_ptr<gpu::Device> device,
                          options.platform == Platform::kGpu
                              ? gpu_.Get()
                              : SimulatorFor(commands, host_));
      XL_ASSIGN_OR_RETURN(
          executable,
          gpu::Load(std::move(commands), std::move(device), host_.rng_seed));
    }
    XL_RETURN_IF_ERROR(CheckMemoryLimit(*executable, options));
    return executable;
  }

  const Host host_;
  CompilationCache cache_;
  SharedGpu gpu_;
};

Service::Service(const ServiceOptions& options)
    : state_(std::make_unique<State>(options)) {}

Service::~Service() = default;

ExecutableOrError Service::Compile(std::unique_ptr<HloModule> module,
                                   const CompileOptions& options) const {
  return Guarded([&] { return state_->Compile(std::move(module), options); });
}

ExecutableOrError Service::CompileText(std::string_view text,
                                       const CompileOptions& options) const {
  XL_ASSIGN_OR_RETURN(auto module, LoadModuleFromText(text));
  return Compile(std::move(module), options);
}

ExecutableOrError Service::CompileProto(std::string_view bytes,
                                        const CompileOptions& options) const {
  XL_ASSIGN_OR_RETURN(auto module, LoadModuleFromProto(bytes));
  return Compile(std::move(module), options);
}

absl::StatusOr<std::string> Service::Save(std::unique_ptr<HloModule> module,
                                          const CompileOptions& options) const {
  return Guarded([&] { return state_->Save(std::move(module), options); });
}

ExecutableOrError Service::Load(std::string_view saved) const {
  return Guarded([&] { return state_->Load(saved); });
}

CacheStats Service::cache_stats() const { return state_->cache_stats(); }

}  // namespace xla_lite
