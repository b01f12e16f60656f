#include "cpu/compiler/compiler.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cpu/compiler/code_generation.h"
#include "cpu/compiler/hlo_pipeline.h"
#include "cpu/compiler/lowering.h"
#include "cpu/compiler/machine.h"
#include "cpu/executable/program.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/rng_counter.h"
#include "xla_lite/support/files.h"

namespace xla_lite::cpu {
namespace {

absl::Status Dump(const std::string& directory, const HloModule& module,
                  const BufferAssignment& buffers, const LoweredModule& lowered,
                  const CpuTarget& target) {
  const std::string stem = directory + "/" + SafeFileName(module.name());
  XL_RETURN_IF_ERROR(WriteFile(stem + ".scheduled.hlo", PrintModule(module)));
  XL_RETURN_IF_ERROR(WriteFile(stem + ".buffers.txt", buffers.ToString()));
  XL_ASSIGN_OR_RETURN(const std::string code,
                      ListCode(lowered, target, Listing::kLlvm));
  return WriteFile(stem + ".ll", code);
}

absl::StatusOr<LoweredModule> OptimizeAndLower(HloModule& module,
                                               const CompilerOptions& options,
                                               const CpuTarget& target,
                                               int threads) {
  AddRngCounterParameter(module);
  XL_RETURN_IF_ERROR(OptimizeForCpu(module, options.pipeline, target));
  XL_ASSIGN_OR_RETURN(
      const BufferAssignment buffers,
      PlanCpuMemory(module, target, threads,
                    options.pipeline.pass_options.memory_limit));
  XL_ASSIGN_OR_RETURN(
      LoweredModule lowered,
      Lower(module, buffers, target, options.descriptions != nullptr,
            options.quick_compile &&
                !options.pipeline.pass_options.memory_limit));
  if (!options.pipeline.dump_to.empty())
    XL_RETURN_IF_ERROR(
        Dump(options.pipeline.dump_to, module, buffers, lowered, target));
  return lowered;
}

}  // namespace

absl::StatusOr<Binary> Compile(std::unique_ptr<HloModule> module,
                               const CompilerOptions& options,
                               ThreadPool& pool) {
  const CpuTarget target =
      HostTarget(options.vector_bits, options.pipeline.pass_options.fast_math);
  XL_ASSIGN_OR_RETURN(LoweredModule lowered,
                      OptimizeAndLower(*module, options, target, pool.size()));
  XL_ASSIGN_OR_RETURN(Code code, GenerateCode(lowered, target, pool));
  if (options.descriptions != nullptr)
    *options.descriptions = std::move(lowered.descriptions);
  return Binary{std::move(lowered.program), std::move(lowered.constants),
                std::move(code)};
}

std::string DescribeHostTarget() {
  const CpuTarget target = HostTarget(0, false);
  return absl::StrCat(target.features.model(), " ", target.tuning, " ",
                      target.cache_bytes);
}

absl::StatusOr<ObjectFile> CompileToObjectFile(
    std::unique_ptr<HloModule> module, const CompilerOptions& options,
    std::string_view symbol) {
  const CpuTarget target = PortableTarget(
      options.vector_bits, options.pipeline.pass_options.fast_math);
  XL_ASSIGN_OR_RETURN(
      LoweredModule lowered,
      OptimizeAndLower(*module, options, target, /*threads=*/1));
  XL_ASSIGN_OR_RETURN(std::string bytes,
                      GenerateObjectFile(lowered, target, symbol));
  const int64_t functions = std::ssize(lowered.kernels) +
                            std::ssize(lowered.comparators) +
                            (lowered.program.control_flow ? 1 : 0);
  return ObjectFile{std::move(lowered.program), std::move(bytes), functions,
                    std::ssize(lowered.constants)};
}

}  // namespace xla_lite::cpu
