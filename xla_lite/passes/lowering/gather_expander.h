#ifndef XLA_LITE_PASSES_LOWERING_GATHER_EXPANDER_H_
#define XLA_LITE_PASSES_LOWERING_GATHER_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites each gather as a loop that copies one window on each trip, with a
// `dynamic-slice` and a `dynamic-update-slice`. One window needs no loop.
absl::StatusOr<bool> ExpandGathers(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_LOWERING_GATHER_EXPANDER_H_
