#include "service/service.h"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "service/cache/cache_key.h"
#include "service/cache/compilation_cache.h"
#include "service/format/saved_file.h"
#include "service/memory_limit.h"
#include "xla_lite/backend/backend.h"
#include "xla_lite/backend/prepare.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/proto/module_proto.h"
#include "xla_lite/runtime/host.h"
#include "xla_lite/semantics/supported.h"
#include "xla_lite/support/guarded.h"
#include "xla_lite/target/cpu_features.h"

namespace xla_lite {
namespace {

using ExecutableOrError = absl::StatusOr<std::shared_ptr<const Executable>>;

absl::Status Prepare(const std::unique_ptr<HloModule>& module,
                     const CompileOptions& options) {
  if (module == nullptr)
    return absl::InvalidArgumentError("the module is null");
  return PrepareToCompile(*module, options);
}

ExecutableOrError WithinLimit(Backend::ExecutableOrError executable,
                              const CompileOptions& options) {
  if (executable.ok())
    XL_RETURN_IF_ERROR(CheckMemoryLimit(**executable, options));
  return executable;
}

}  // namespace

class Service::State {
 public:
  explicit State(const ServiceOptions& options)
      : host_({options.threads, options.pool, options.custom_calls,
               options.rng_seed, options.find_custom_call,
               options.gpu_custom_calls}),
        cache_(options) {}

  ExecutableOrError Compile(std::unique_ptr<HloModule> module,
                            CompileOptions options) {
    XL_RETURN_IF_ERROR(Prepare(module, options));
    XL_RETURN_IF_ERROR(PrepareCommunication(*module, options.platform));
    XL_ASSIGN_OR_RETURN(Backend * backend, BackendFor(options.platform));
    XL_RETURN_IF_ERROR(backend->AdaptToThisMachine(options));
    // Loading would notice a missing target too, but could not say where it is
    // called.
    CustomCallTargets targets = ResolveTargets(*module, host_);
    if (options.platform == Platform::kGpu ||
        options.platform == Platform::kGpuSimulator)
      targets.insert(host_.gpu_custom_calls.begin(),
                     host_.gpu_custom_calls.end());
    if (!targets.empty() || !NamedTargets(*module).empty())
      XL_RETURN_IF_ERROR(CheckSupported(*module->entry(), targets));
    if (const std::optional<std::string> key =
            KeyOf(*module, options, *backend)) {
      XL_ASSIGN_OR_RETURN(
          const CompilationCache::Entry program,
          FindOrCompile(*key, std::move(module), options, *backend));
      return WithinLimit(backend->Load(*program), options);
    }
    if (options.platform != Platform::kInterpreter) cache_.CountCompilation();
    return WithinLimit(backend->CompileAndLoad(std::move(module), options),
                       options);
  }

  absl::StatusOr<std::string> Save(std::unique_ptr<HloModule> module,
                                   const CompileOptions& options) {
    if (options.profile)
      return absl::InvalidArgumentError(
          "an executable for profiling cannot be saved");
    XL_RETURN_IF_ERROR(Prepare(module, options));
    XL_ASSIGN_OR_RETURN(Backend * backend, BackendFor(options.platform));
    saved::File file = {.options = options};
    XL_ASSIGN_OR_RETURN(file.source, ModuleToProto(*module));
    XL_RETURN_IF_ERROR(PrepareCommunication(*module, options.platform));
    if (const std::optional<std::string> key =
            KeyOf(*module, options, *backend)) {
      XL_ASSIGN_OR_RETURN(
          const CompilationCache::Entry program,
          FindOrCompile(*key, std::move(module), options, *backend));
      file.program = *program;
    } else {
      cache_.CountCompilation();
      XL_ASSIGN_OR_RETURN(file.program,
                          backend->Compile(std::move(module), options));
    }
    return saved::EncodeFile(std::move(file));
  }

  ExecutableOrError Load(std::string_view bytes) {
    XL_ASSIGN_OR_RETURN(const saved::File file, saved::DecodeFile(bytes));
    CompileOptions options = file.options;
    XL_ASSIGN_OR_RETURN(Backend * backend, BackendFor(options.platform));
    // Older code would run, but without what the compiler has put right since.
    if (file.program_version == saved::kProgramVersion) {
      const ExecutableOrError executable =
          WithinLimit(backend->Load(file.program), options);
      // A memory limit was met for the threads of the service that saved it.
      if (!absl::IsFailedPrecondition(executable.status()) &&
          !(absl::IsResourceExhausted(executable.status()) &&
            options.memory_limit))
        return executable;
    }
    options.vector_bits =
        std::min(options.vector_bits, CpuFeatures::OfHost().vector_bits());
    XL_ASSIGN_OR_RETURN(auto module,
                        ModuleFromProto(file.source, "<saved executable>"));
    return Compile(std::move(module), options);
  }

  absl::StatusOr<std::shared_ptr<DeviceMemory>> MemoryOf(Platform platform) {
    XL_ASSIGN_OR_RETURN(Backend * backend, BackendFor(platform));
    return backend->Memory();
  }

  CacheStats cache_stats() const { return cache_.stats(); }

 private:
  absl::StatusOr<Backend*> BackendFor(Platform platform) {
    const std::lock_guard lock(mutex_);
    std::unique_ptr<Backend>& backend = backends_[platform];
    if (backend == nullptr) {
      XL_ASSIGN_OR_RETURN(backend, MakeBackend(platform, host_));
    }
    return backend.get();
  }

  std::optional<std::string> KeyOf(const HloModule& module,
                                   const CompileOptions& options,
                                   const Backend& backend) const {
    const std::optional<std::string> fingerprint =
        cache_.capacity() > 0 ? backend.Fingerprint() : std::nullopt;
    if (!fingerprint) return std::nullopt;
    return CacheKey(module, options, *fingerprint, host_.pool->size(),
                    cache_.capacity());
  }

  absl::StatusOr<CompilationCache::Entry> FindOrCompile(
      const std::string& key, std::unique_ptr<HloModule> module,
      const CompileOptions& options, Backend& backend) {
    return cache_.FindOrMake(key, [&] {
      cache_.CountCompilation();
      return backend.Compile(std::move(module), options);
    });
  }

  const Host host_;
  CompilationCache cache_;
  std::mutex mutex_;
  std::map<Platform, std::unique_ptr<Backend>> backends_;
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

absl::StatusOr<std::shared_ptr<DeviceMemory>> Service::MemoryOf(
    Platform platform) const {
  return state_->MemoryOf(platform);
}

CacheStats Service::cache_stats() const { return state_->cache_stats(); }

}  // namespace xla_lite
