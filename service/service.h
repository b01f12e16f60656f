#ifndef XLA_LITE_SERVICE_SERVICE_H_
#define XLA_LITE_SERVICE_SERVICE_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "service/load.h"                 // IWYU pragma: export
#include "service/options.h"              // IWYU pragma: export
#include "xla_lite/ir/module.h"           // IWYU pragma: export
#include "xla_lite/runtime/executable.h"  // IWYU pragma: export

namespace xla_lite {

// Turns modules into executables.
//
//   Service service;
//   XL_ASSIGN_OR_RETURN(auto module, LoadModule("model.hlo"));
//   XL_ASSIGN_OR_RETURN(auto executable, service.Compile(std::move(module)));
//   XL_ASSIGN_OR_RETURN(Literal result, executable->Run({x, y}));
//
// Several threads may use one service at once. Services share nothing.
// Executables may outlive theirs, and each owns its code and memory.
class Service {
 public:
  explicit Service(const ServiceOptions& options = {});
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  ~Service();

  // Verifies `module` and compiles all of it before returning, unless the cache
  // has it. The error is InvalidArgument for a wrong module or option,
  // Unimplemented for what the platform cannot run, FailedPrecondition for a
  // constant that was elided as `{...}`, ResourceExhausted if memory runs out
  // or its limit cannot be met, NotFound without the CUDA toolkit's compiler,
  // and Unavailable for Platform::kGpu on a machine without a GPU.
  absl::StatusOr<std::shared_ptr<const Executable>> Compile(
      std::unique_ptr<HloModule> module,
      const CompileOptions& options = {}) const;

  // The same for HLO text, and for a serialized HloModuleProto or HloProto.
  absl::StatusOr<std::shared_ptr<const Executable>> CompileText(
      std::string_view text, const CompileOptions& options = {}) const;
  absl::StatusOr<std::shared_ptr<const Executable>> CompileProto(
      std::string_view bytes, const CompileOptions& options = {}) const;

  // Compiles to the bytes of a saved executable, for Load or for LoadExecutable
  // (saved_executable.h). That takes no GPU. Not for the interpreter or for
  // profiling.
  absl::StatusOr<std::string> Save(std::unique_ptr<HloModule> module,
                                   const CompileOptions& options = {}) const;

  // Opens what this or any earlier release saved. If its code is for another
  // CPU or version, the module that it carries is compiled again. The bytes are
  // code that will run: load only what you trust.
  absl::StatusOr<std::shared_ptr<const Executable>> Load(
      std::string_view saved) const;

  // The memory() of this service's executables for that platform.
  absl::StatusOr<std::shared_ptr<DeviceMemory>> MemoryOf(
      Platform platform) const;

  CacheStats cache_stats() const;

 private:
  class State;

  std::unique_ptr<State> state_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_SERVICE_SERVICE_H_
