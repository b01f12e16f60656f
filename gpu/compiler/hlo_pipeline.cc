#include "gpu/compiler/hlo_pipeline.h"

#include "absl/strings/str_cat.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/fusion/fusion.h"
#include "xla_lite/passes/standard_pipeline.h"
#include "xla_lite/semantics/library_calls/library_calls.h"
#include "xla_lite/semantics/supported.h"

namespace xla_lite::gpu {
namespace {

constexpr PassOrder kOrders[] = {
    {"gpu-fft-expander", "algsimp", "its tables are folded to constants"},
    {"algsimp", "gpu-dot-canonicalizer",
     "the simplifier would fold its transposes back"},
    {"multi_output_fusion", "gpu-wide-fusion-splitter",
     "joining fusions adds up their operands"},
    {"reshape-to-bitcast", "gpu-row-fusion", "a row passes through bitcasts"},
};

}  // namespace

absl::Status OptimizeForGpu(HloModule& module, const PipelineOptions& options,
                            const GpuTarget& target) {
  XL_RETURN_IF_ERROR(CheckSupported(*module.entry()));
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* op : computation->Instructions()) {
      if (CallsOutOfProgram(*op))
        return UnsupportedAt(
            *op, absl::StrCat("cannot run \"", op->Get(attr::kCustomCallTarget),
                              "\" on a GPU: it needs LAPACK, which only the "
                              "CPU and the interpreter call"));
    }
  }
  const PipelineStep steps[] = {
      "gpu-fft-expander",
      SimplificationStep(),
      "simplify-sorts",
      "gpu-dot-canonicalizer",
      "double-buffering",
      "tuple-simplifier",
      "cse",
      "dce",
      "while-loop-trip-count-annotator",
      "fma-contraction",
      {"fusion",
       [&](HloModule& m, const PassOptions&) {
         return FuseInstructionsFor(m, target.fusion_costs());
       }},
      "multi_output_fusion",
      "gpu-wide-fusion-splitter",
      "reshape-to-bitcast",
      "gpu-row-fusion",
  };
  return RunBackendPipeline({}, steps, kOrders, module, options);
}

}  // namespace xla_lite::gpu
