#ifndef XLA_LITE_PASSES_EXPANDERS_SUM_EXPANDER_H_
#define XLA_LITE_PASSES_EXPANDERS_SUM_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {

// Leaves back ends one kind of sum to keep accurate: a reduce or reduce-window
// of one array, in f32 or wider.
//
//   bf16 reduce(x), to_apply=add   =>   convert(f32 reduce(convert(x)))
//
// A reduction that is several sums side by side becomes one for each. Floats of
// under 16 bits round at every step, as on the interpreter.
absl::StatusOr<bool> ExpandSums(HloModule& module);

// ExpandInstructions, for an `expand` that puts converts around arithmetic.
// With those in its reducer, a sum of 16-bit floats would round at every step.
// So it expands the sums first, and skips the reducers of those that remain, as
// in fusions.
absl::StatusOr<bool> ExpandKeepingSumsWide(HloModule& module,
                                           RewriteFunction expand);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EXPANDERS_SUM_EXPANDER_H_
