#ifndef XLA_LITE_PASSES_LOWERING_TREE_REDUCTION_REWRITER_H_
#define XLA_LITE_PASSES_LOWERING_TREE_REDUCTION_REWRITER_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

struct TreeReductionOptions {
  int64_t window = 32;

  void AddFlags(FlagParser& flags) {
    flags.Add("window", "N", &window, "The terms of one step; 32 by default.");
  }
};

// Rewrites a `reduce` over a dimension longer than `window` as `reduce-window`s
// that each shorten it by that factor, and then a short `reduce`. Only for
// reducers that have an identity.
absl::StatusOr<bool> RewriteTreeReductions(
    HloModule& module, const TreeReductionOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_LOWERING_TREE_REDUCTION_REWRITER_H_
