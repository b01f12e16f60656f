#include "cpu/compiler/hlo_pipeline.h"

#include <vector>

#include "cpu/passes/row_blocking.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/standard_pipeline.h"
#include "xla_lite/semantics/supported.h"

namespace xla_lite::cpu {

absl::Status OptimizeForCpu(HloModule& module, const PipelineOptions& options,
                            const Target& target, int threads,
                            const CustomCallTargets& custom_calls) {
  XL_RETURN_IF_ERROR(CheckSupported(*module.entry(), custom_calls));

  std::vector<PipelineStep> steps = NormalizationSteps();
  steps.insert(steps.end(), {
                                "cpu-sort-keys",
                                SimplificationStep(),
                                "cpu-convolution-canonicalizer",
                                "cpu-dot-canonicalizer",
                                "concatenate-splitter",
                                "cpu-scatter-splitter",
                                "cpu-reduce-splitter",
                                "double-buffering",
                                "tuple-simplifier",
                                "cse",
                                "dce",
                            });
  if (target.has_fma) steps.emplace_back("fma-contraction");
  steps.insert(steps.end(), {
                                "fusion",
                                "multi_output_fusion",
                                "reshape-to-bitcast",
                                {"cpu-row-blocking",
                                 [threads](HloModule& m, const PassOptions&) {
                                   return BlockRows(m, threads);
                                 }},
                            });
  return RunPipeline(steps, module, options).status();
}

}  // namespace xla_lite::cpu
