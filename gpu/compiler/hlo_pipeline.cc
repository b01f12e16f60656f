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
    {"gpu-tf32", "library-call-expander",
     "the products within factorizations must stay exact"},
    {"algsimp", "gpu-convolution-canonicalizer",
     "the simplifier would fold its transposes back"},
    {"gpu-row-fusion", "gpu-epilogue-fusion",
     "it takes only what would otherwise be a kernel of its own"},
    {"reshape-to-bitcast", "gpu-row-fusion", "a row passes through bitcasts"},
};

}  // namespace

absl::Status OptimizeForGpu(HloModule& module, const PipelineOptions& options,
                            const GpuTarget& target) {
  XL_RETURN_IF_ERROR(CheckSupported(*module.entry(), NamedTargets(module)));
  const auto unless_plain = [&](std::string_view name) {
    return target.is_plain ? PipelineStep(std::string(name),
                                          [](HloModule&, const PassOptions&) {
                                            return false;
                                          })
                           : PipelineStep(std::string(name));
  };
  const PipelineStep steps[] = {
      "gpu-fft-expander",
      SimplificationStep(),
      "simplify-sorts",
      "gpu-dot-canonicalizer",
      unless_plain("gpu-convolution-canonicalizer"),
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
      unless_plain("gpu-epilogue-fusion"),
  };
  return RunBackendPipeline({unless_plain("gpu-tf32")}, steps, kOrders, module,
                            options);
}

}  // namespace xla_lite::gpu
