// Tells hlo_opt where compiling for GPUs can be stopped and shown.

#include "xla_lite/pass/stages.h"

#include <cstdint>
#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "gpu/compiler/assembler.h"
#include "gpu/compiler/code_generation.h"
#include "gpu/compiler/hlo_pipeline.h"
#include "gpu/compiler/lowering.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {

namespace {

enum class Output : uint8_t { kModule, kBuffers, kLlvm, kPtx, kAssembled };

template <Output kOutput>
absl::StatusOr<std::optional<std::string>> Show(HloModule& module,
                                                const StageOptions& options) {
  XL_ASSIGN_OR_RETURN(const GpuTarget device, GpuTargetFor(options.gpu_arch));
  XL_RETURN_IF_ERROR(OptimizeForGpu(module, options.pipeline, device));
  XL_ASSIGN_OR_RETURN(
      const BufferAssignment buffers,
      PlanGpuMemory(module, device,
                    options.pipeline.pass_options.memory_limit));
  if (kOutput == Output::kModule) return std::nullopt;
  if (kOutput == Output::kBuffers) return buffers.ToString();
  XL_ASSIGN_OR_RETURN(LoweredModule lowered, Lower(module, buffers, device, 1));
  lowered.kernels.resize(1);
  std::string text;
  XL_ASSIGN_OR_RETURN(
      Module code, GenerateModule(lowered.kernels[0], device,
                                  options.pipeline.pass_options.fast_math,
                                  kOutput == Output::kLlvm ? &text : nullptr));
  if (kOutput == Output::kLlvm) return text;
  if (kOutput == Output::kAssembled) {
    XL_RETURN_IF_ERROR(Assemble(code, device));
    for (const KernelInfo& kernel : code.kernels) {
      absl::StrAppend(&text, "// ", kernel.name, ": ", kernel.registers,
                      " registers, ", kernel.spill_bytes, " bytes spilled, ",
                      kernel.static_shared_bytes, " bytes shared\n");
    }
  }
  return text + code.ptx;
}

}  // namespace

XLA_LITE_REGISTER_STAGE("gpu", "hlo", "The module, fused and scheduled.",
                        Show<Output::kModule>);
XLA_LITE_REGISTER_STAGE("gpu", "buffer-assignment",
                        "The arena's peak, and all buffers.",
                        Show<Output::kBuffers>);
XLA_LITE_REGISTER_STAGE("gpu", "llvm", "The LLVM IR of the kernels.",
                        Show<Output::kLlvm>);
XLA_LITE_REGISTER_STAGE("gpu", "ptx", "Their PTX.", Show<Output::kPtx>);
XLA_LITE_REGISTER_STAGE(
    "gpu", "asm",
    "Their PTX, after the registers and spills that ptxas reports.",
    Show<Output::kAssembled>);

}  // namespace xla_lite::gpu
