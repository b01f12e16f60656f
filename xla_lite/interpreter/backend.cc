#include "xla_lite/backend/backend.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/interpreter/executable.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {
namespace {

class InterpreterBackend final : public Backend {
 public:
  explicit InterpreterBackend(const Host& host) : host_(host) {}

  ExecutableOrError CompileAndLoad(std::unique_ptr<HloModule> module,
                                   const CompileOptions&) override {
    const CustomCallTargets targets = ResolveTargets(*module, host_);
    return CompileForInterpreter(std::move(module), targets, host_.rng_seed);
  }

  absl::StatusOr<std::string> Compile(std::unique_ptr<HloModule>,
                                      const CompileOptions&) override {
    return HasNoCode();
  }
  ExecutableOrError Load(std::string_view) override { return HasNoCode(); }
  std::optional<std::string> Fingerprint() const override {
    return std::nullopt;
  }

 private:
  static absl::Status HasNoCode() {
    return absl::InvalidArgumentError(
        "an executable for the interpreter cannot be saved");
  }

  const Host& host_;
};

[[maybe_unused]] const bool kRegistered = RegisterBackend(
    Platform::kInterpreter, [](const Host& host) -> std::unique_ptr<Backend> {
      return std::make_unique<InterpreterBackend>(host);
    });

}  // namespace
}  // namespace xla_lite
