#include "xla_lite/passes/standard_pipeline.h"

#include <utility>
#include <vector>

#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/expanders/expanders.h"

namespace xla_lite {

namespace {

constexpr PassOrder kSharedOrders[] = {
    {"effect-orderer", "call-inliner", "inlining loses the order of the text"},
    {"defuser", "layout-normalization",
     "layouts are not changed inside fusions"},
    {"dot-general-expander", "dot-algorithm-rewriter",
     "a dot-general may leave an algorithm"},
    {"batchnorm_expander", "sum-expander", "batch normalization leaves sums"},
    {"select_and_scatter_expander", "nested-code-expander",
     "select-and-scatter leaves windows"},
    {"select_and_scatter_expander", "map-inliner",
     "select-and-scatter leaves maps"},
    {"sum-expander", "reduce-window-rewriter",
     "partial sums must not round to 16 bits"},
    {"scan-expander", "map-inliner", "scans leave maps"},
    {"map-inliner", "rng-expander", "maps that draw must be loops first"},
    {"bitcast_dtypes_expander", "zero_sized_hlo_elimination",
     "any expander may leave empty arrays"},
    {"map-inliner", "call-inliner", "expanders leave calls"},
    {"flatten-call-graph", "simplify-while-loops",
     "a loop is rewritten in place, so its body must be its own"},
    {"algsimp", "double-buffering", "simplified loops show their trip counts"},
    {"double-buffering", "tuple-simplifier",
     "the doubled body takes apart the tuples that it builds"},
    {"double-buffering", "while-loop-trip-count-annotator",
     "doubling a body halves its count"},
    {"while-loop-trip-count-annotator", "fusion", "fusion hides the counters"},
    {"cse", "fma-contraction",
     "only a product with one use is contracted, and CSE adds uses"},
    {"fma-contraction", "fusion",
     "a value that fusion repeats must round the same everywhere"},
    {"dynamic-index-splitter", "fusion",
     "only scalar starts have indexing maps"},
    {"dce", "fusion", "dead readers would keep values in memory"},
    {"fusion", "multi_output_fusion", "it joins fusions"},
    {"multi_output_fusion", "reshape-to-bitcast",
     "only the reshapes that no fusion took are free"},
};

}  // namespace

absl::Status RunBackendPipeline(absl::Span<const PipelineStep> before_expanders,
                                absl::Span<const PipelineStep> steps,
                                absl::Span<const PassOrder> orders,
                                HloModule& module,
                                const PipelineOptions& options) {
  std::vector<PipelineStep> all = {"effect-orderer", "defuser",
                                   "layout-normalization"};
  all.insert(all.end(), before_expanders.begin(), before_expanders.end());
  for (Pass& pass : ExpanderPasses())
    all.emplace_back(pass.name, std::move(pass.run));
  all.insert(all.end(), {"dynamic-index-splitter", "call-inliner{force}",
                         "flatten-call-graph"});
  all.insert(all.end(), steps.begin(), steps.end());
  XL_RETURN_IF_ERROR(CheckPassOrder(all, kSharedOrders));
  XL_RETURN_IF_ERROR(CheckPassOrder(all, orders));
  return RunPipeline(all, module, options).status();
}

PipelineStep SimplificationStep() {
  return FixedPoint({"tuple-simplifier", "algsimp", "constant_folding", "cse",
                     "dce", "simplify-conditional",
                     "while-loop-constant-sinking", "simplify-while-loops",
                     "while-loop-invariant-code-motion", "loop-unroller"});
}

}  // namespace xla_lite
