#include "gpu/compiler/compiler.h"

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gpu/compiler/assembler.h"
#include "gpu/compiler/code_generation.h"
#include "gpu/compiler/hlo_pipeline.h"
#include "gpu/compiler/lowering.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/rng_counter.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/guarded.h"

namespace xla_lite::gpu {

absl::StatusOr<Program> Compile(std::unique_ptr<HloModule> module,
                                const CompilerOptions& options,
                                ThreadPool& pool) {
  const PassOptions& pass_options = options.pipeline.pass_options;
  XL_ASSIGN_OR_RETURN(GpuTarget device, GpuTargetFor(options.architecture));
  device.is_plain = options.is_plain;
  AddRngCounterParameter(*module);
  XL_RETURN_IF_ERROR(OptimizeForGpu(*module, options.pipeline, device));
  XL_ASSIGN_OR_RETURN(
      const BufferAssignment buffers,
      PlanGpuMemory(*module, device, pass_options.memory_limit));
  const bool dumps = !options.pipeline.dump_to.empty();
  const auto dump = [&](const std::string& suffix, const std::string& text) {
    return WriteFile(
        options.pipeline.dump_to + "/" + SafeFileName(module->name()) + suffix,
        text);
  };
  if (dumps) {
    XL_RETURN_IF_ERROR(dump(".scheduled.hlo", PrintModule(*module)));
    XL_RETURN_IF_ERROR(dump(".buffers.txt", buffers.ToString()));
  }
  XL_ASSIGN_OR_RETURN(LoweredModule lowered,
                      Lower(*module, buffers, device, dumps ? 1 : pool.size()));

  lowered.program.modules.resize(lowered.kernels.size());
  const auto generate = [&](int64_t i) -> absl::Status {
    Module& code = lowered.program.modules[i];
    std::string listing;
    XL_ASSIGN_OR_RETURN(
        code, GenerateModule(lowered.kernels[i], device, pass_options.fast_math,
                             dumps ? &listing : nullptr));
    if (dumps) {
      XL_RETURN_IF_ERROR(dump(".ll", listing));
      XL_RETURN_IF_ERROR(dump(".ptx", code.ptx));
    }
    return options.assemble ? Assemble(code, device) : absl::OkStatus();
  };
  std::vector<absl::Status> results(lowered.kernels.size());
  pool.ParallelFor(std::ssize(results), [&](int64_t i, int) {
    results[i] = Guarded([&] { return generate(i); });
  });
  for (const absl::Status& result : results) XL_RETURN_IF_ERROR(result);
  return std::move(lowered.program);
}

}  // namespace xla_lite::gpu
