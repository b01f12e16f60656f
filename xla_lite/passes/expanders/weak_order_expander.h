#ifndef XLA_LITE_PASSES_EXPANDERS_WEAK_ORDER_EXPANDER_H_
#define XLA_LITE_PASSES_EXPANDERS_WEAK_ORDER_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites a comparison in the weak order as one in the total order, of values
// in which each zero is +0 and each NaN is one positive NaN. That is how JAX
// spells a sort's comparator, so the back ends' sorts already know it.
absl::StatusOr<bool> ExpandWeakOrders(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EXPANDERS_WEAK_ORDER_EXPANDER_H_
