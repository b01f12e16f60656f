#include "cpu/compiler/hlo_pipeline.h"

#include "cpu/passes/lapack_rewriter.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/fma_contraction.h"
#include "xla_lite/passes/fusion/fusion.h"
#include "xla_lite/passes/spmd/collective_scheduler.h"
#include "xla_lite/passes/standard_pipeline.h"
#include "xla_lite/semantics/supported.h"

namespace xla_lite::cpu {
namespace {

constexpr PassOrder kOrders[] = {
    {"cpu-lapack-rewriter", "library-call-expander",
     "that would turn all factorizations into loops"},
    {"cpu-sort-keys", "algsimp", "the keys that it computes can be simplified"},
    {"algsimp", "cpu-convolution-canonicalizer",
     "the simplifier would fold its transposes back"},
    {"cpu-convolution-canonicalizer", "cpu-dot-canonicalizer",
     "some convolutions become dots"},
    {"cpu-constant-products", "cpu-dot-canonicalizer",
     "that puts transposes between constants and their dots"},
    {"cpu-dot-canonicalizer", "cpu-reduce-splitter",
     "thin dots become reductions"},
    {"algsimp", "cpu-reduce-splitter",
     "the simplifier would join the two reductions again"},
    {"constant_folding", "cpu-scan-sharing",
     "the initial value must be a constant"},
    {"cpu-scatter-splitter", "fusion",
     "the partial results are added up in a fusion"},
    {"concatenate-splitter", "fusion",
     "each part is written in place by a fusion of its own"},
    {"cpu-row-blocking", "collective-scheduler",
     "a new instruction would not take its place"},
    {"reshape-to-bitcast", "cpu-row-blocking",
     "a block of rows passes through bitcasts"},
};

}  // namespace

absl::Status OptimizeForCpu(HloModule& module, const PipelineOptions& options,
                            const CpuTarget& target) {
  XL_RETURN_IF_ERROR(CheckSupported(*module.entry(), NamedTargets(module)));
  const PipelineStep lapack = {
      "cpu-lapack-rewriter", [&](HloModule& m, const PassOptions&) {
        return target.prefers_lapack ? RewriteForLapack(m) : false;
      }};
  const PipelineStep steps[] = {
      "cpu-sort-keys",
      SimplificationStep(),
      "cpu-constant-products",
      "cpu-convolution-canonicalizer",
      "cpu-dot-canonicalizer",
      "concatenate-splitter",
      "cpu-scatter-splitter",
      "cpu-reduce-splitter",
      "cpu-scan-sharing",
      "double-buffering",
      "tuple-simplifier",
      "cse",
      "dce",
      "while-loop-trip-count-annotator",
      {"fma-contraction",
       [&](HloModule& m, const PassOptions&) {
         return target.has_fma() ? ContractMultiplyAdds(m) : false;
       }},
      {"fusion",
       [&](HloModule& m, const PassOptions&) {
         return FuseInstructionsFor(m, target.fusion_costs());
       }},
      "multi_output_fusion",
      "reshape-to-bitcast",
      "cpu-row-blocking",
      {"collective-scheduler",
       [](HloModule& m, const PassOptions&) {
         return ScheduleAroundCollectives(m);
       }},
  };
  return RunBackendPipeline({lapack}, steps, kOrders, module, options);
}

}  // namespace xla_lite::cpu
