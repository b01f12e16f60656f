#ifndef XLA_LITE_PASSES_LOWERING_STABLE_SORT_EXPANDER_H_
#define XLA_LITE_PASSES_LOWERING_STABLE_SORT_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites each stable sort as one that need not be: it also sorts an iota, by
// which its comparator breaks ties.
absl::StatusOr<bool> ExpandStableSorts(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_LOWERING_STABLE_SORT_EXPANDER_H_
