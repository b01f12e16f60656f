#ifndef XLA_LITE_BACKEND_BACKEND_H_
#define XLA_LITE_BACKEND_BACKEND_H_

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/backend/compile_options.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/runtime/executable.h"
#include "xla_lite/runtime/host.h"

namespace xla_lite {

// A platform's compiler and loader, as the service sees it. A binary has the
// back ends that it links: each registers itself, from an `alwayslink` library.
//
// A service makes one of each when it first needs it. Any thread may call any
// method.
class Backend {
 public:
  using ExecutableOrError = absl::StatusOr<std::unique_ptr<Executable>>;

  virtual ~Backend() = default;

  // Fills in the options that depend on where the program is about to run.
  virtual absl::Status AdaptToThisMachine(CompileOptions&) {
    return absl::OkStatus();
  }

  // That of its executables. Null for the host's.
  virtual absl::StatusOr<std::shared_ptr<DeviceMemory>> Memory() {
    return nullptr;
  }

  // These two take a module that PrepareToCompile has seen.
  virtual ExecutableOrError CompileAndLoad(std::unique_ptr<HloModule> module,
                                           const CompileOptions& options) = 0;
  // Gives a `Program` of service/format/saved_executable.proto, and needs no
  // device.
  virtual absl::StatusOr<std::string> Compile(
      std::unique_ptr<HloModule> module, const CompileOptions& options) = 0;

  // Binds the custom calls. FailedPrecondition if the code is for another
  // machine.
  virtual ExecutableOrError Load(std::string_view program) = 0;

  // All that Compile's result depends on besides its arguments. Empty if it is
  // not worth keeping.
  virtual std::optional<std::string> Fingerprint() const = 0;
};

// The host outlives the back end, but not what that loads.
using BackendFactory = std::unique_ptr<Backend> (*)(const Host& host);

// For static initializers. Returns true.
bool RegisterBackend(Platform platform, BackendFactory factory);

// Unimplemented, naming the target to link, if it is not registered.
absl::StatusOr<std::unique_ptr<Backend>> MakeBackend(Platform platform,
                                                     const Host& host);

// The host's targets for those of the module's custom calls that it has.
CustomCallTargets ResolveTargets(const HloModule& module, const Host& host);

}  // namespace xla_lite

#endif  // XLA_LITE_BACKEND_BACKEND_H_
