#ifndef XLA_LITE_PASSES_LOWERING_COMPARISON_EXPANDER_H_
#define XLA_LITE_PASSES_LOWERING_COMPARISON_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites comparisons of floats in the total order as comparisons of signed
// integers: their bits, with all but the sign flipped if it is set. Types that
// no integer matches, and those without a sign, are left alone.
absl::StatusOr<bool> ExpandTotalOrders(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_LOWERING_COMPARISON_EXPANDER_H_
