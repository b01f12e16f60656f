#include "xla_lite/passes/expanders/expanders.h"

#include <string_view>
#include <vector>

#include "xla_lite/pass/registry.h"

namespace xla_lite {

std::vector<Pass> ExpanderPasses() {
  // standard_pipeline.cc has the reasons for this order, and checks them.
  constexpr std::string_view kOrder[] = {
      "no-op-remover",
      "lone-collective-expander",
      "library-call-expander",
      "shuffle-expander",
      "weak-order-expander",
      "result-accuracy-expander",
      "conditional-to-select",
      "ragged-dot-expander",
      "scaled-dot-expander",
      "dot-general-expander",
      "dot-algorithm-rewriter",
      "batchnorm_expander",
      "cholesky_expander",
      "triangular_solve_expander",
      "complex-convolution-expander",
      "scan-expander",
      "select_and_scatter_expander",
      "sum-expander",
      "reduce-window-rewriter",
      "scan-splitter",
      "nested-code-expander",
      "map-inliner",   // Select-and-scatter and scans leave maps.
      "rng-expander",  // Once the scans and maps that draw are loops.
      "rng-bit-generator-expander",
      "stochastic_convert_decomposer",
      "bitcast_dtypes_expander",
      "zero_sized_hlo_elimination",
  };
  std::vector<Pass> passes;
  for (std::string_view name : kOrder)
    passes.push_back(*FindPass(name).value());
  return passes;
}

}  // namespace xla_lite
