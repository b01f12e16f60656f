// Tells hlo_opt where compiling for the CPU can be stopped and shown.

#include "xla_lite/pass/stages.h"

#include <optional>
#include <string>

#include "cpu/compiler/code_generation.h"
#include "cpu/compiler/hlo_pipeline.h"
#include "cpu/compiler/lowering.h"
#include "cpu/compiler/machine.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/cpu_count.h"

namespace xla_lite::cpu {
namespace {

enum class StopAt : uint8_t { kHlo, kBuffers, kLlvm, kAssembly };

template <StopAt kStop>
absl::StatusOr<std::optional<std::string>> Show(HloModule& module,
                                                const StageOptions& options) {
  const int threads =
      options.threads > 0 ? options.threads : AvailableCpuCount();
  const PassOptions& pass_options = options.pipeline.pass_options;
  const CpuTarget target = HostTarget(0, pass_options.fast_math);
  XL_RETURN_IF_ERROR(OptimizeForCpu(module, options.pipeline, target));
  XL_ASSIGN_OR_RETURN(
      const BufferAssignment buffers,
      PlanCpuMemory(module, target, threads, pass_options.memory_limit));
  if (kStop == StopAt::kHlo) return std::nullopt;
  if (kStop == StopAt::kBuffers) return buffers.ToString();
  XL_ASSIGN_OR_RETURN(const LoweredModule lowered,
                      Lower(module, buffers, target));
  return ListCode(lowered, target,
                  kStop == StopAt::kLlvm ? Listing::kLlvm : Listing::kAssembly);
}

}  // namespace

XLA_LITE_REGISTER_STAGE("cpu", "hlo", "The module, fused and scheduled.",
                        Show<StopAt::kHlo>);
XLA_LITE_REGISTER_STAGE(
    "cpu", "buffer-assignment",
    "Peak memory, the source lines that hold it, and all buffers.",
    Show<StopAt::kBuffers>);
XLA_LITE_REGISTER_STAGE(
    "cpu", "llvm", "The LLVM IR of the generated kernels and control flow.",
    Show<StopAt::kLlvm>);
XLA_LITE_REGISTER_STAGE("cpu", "asm", "Their machine code for this CPU.",
                        Show<StopAt::kAssembly>);

}  // namespace xla_lite::cpu
