#include "gpu/compiler/hlo_pipeline.h"

#include <vector>

#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/standard_pipeline.h"
#include "xla_lite/semantics/supported.h"

namespace xla_lite::gpu {

absl::Status OptimizeForGpu(HloModule& module, const PipelineOptions& options) {
  XL_RETURN_IF_ERROR(CheckSupported(*module.entry()));
  std::vector<PipelineStep> steps = NormalizationSteps();
  steps.insert(steps.end(), {
                                "gpu-fft-expander",
                                SimplificationStep(),
                                "gpu-dot-canonicalizer",
                                "double-buffering",
                                "tuple-simplifier",
                                "cse",
                                "dce",
                                "gpu-trip-count-annotator",
                                "fma-contraction",
                                "fusion",
                                "multi_output_fusion",
                                "gpu-wide-fusion-splitter",
                                "reshape-to-bitcast",
                                "gpu-row-fusion",
                            });
  return RunPipeline(steps, module, options).status();
}

}  // namespace xla_lite::gpu
