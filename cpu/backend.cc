#include "xla_lite/backend/backend.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "cpu/compiler/compiler.h"
#include "cpu/executable/binary_format.h"
#include "cpu/executable/loader.h"
#include "xla_lite/backend/prepare.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::cpu {
namespace {

constexpr std::string_view kSourceDigest =
#include "cpu/source_digest.inc"
    ;

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(const Host& host) : host_(host) {}

  ExecutableOrError CompileAndLoad(std::unique_ptr<HloModule> module,
                                   const CompileOptions& options) override {
    StepDescriptions descriptions;
    XL_ASSIGN_OR_RETURN(Binary binary,
                        Build(std::move(module), options,
                              options.profile ? &descriptions : nullptr));
    return cpu::Load(std::move(binary), host_, std::move(descriptions));
  }

  absl::StatusOr<std::string> Compile(std::unique_ptr<HloModule> module,
                                      const CompileOptions& options) override {
    XL_ASSIGN_OR_RETURN(const Binary binary,
                        Build(std::move(module), options, nullptr));
    return EncodeBinary(binary);
  }

  ExecutableOrError Load(std::string_view program) override {
    XL_ASSIGN_OR_RETURN(Binary binary, DecodeBinary(program));
    return cpu::Load(std::move(binary), host_);
  }

  std::optional<std::string> Fingerprint() const override {
    return absl::StrCat(kSourceDigest, " ", DescribeHostTarget());
  }

 private:
  absl::StatusOr<Binary> Build(std::unique_ptr<HloModule> module,
                               const CompileOptions& options,
                               StepDescriptions* descriptions) const {
    return cpu::Compile(std::move(module),
                        {PipelineOptionsFor(options), options.vector_bits,
                         descriptions, options.quick_compile},
                        *host_.pool);
  }

  const Host& host_;
};

[[maybe_unused]] const bool kRegistered = RegisterBackend(
    Platform::kCpu, [](const Host& host) -> std::unique_ptr<Backend> {
      return std::make_unique<CpuBackend>(host);
    });

}  // namespace
}  // namespace xla_lite::cpu
