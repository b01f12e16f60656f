#ifndef XLA_LITE_PASSES_LOWERING_SCATTER_EXPANDER_H_
#define XLA_LITE_PASSES_LOWERING_SCATTER_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites each scatter as a loop that reads, combines and writes one window on
// each trip, in order. A window that does not fit is written back as it was.
absl::StatusOr<bool> ExpandScatters(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_LOWERING_SCATTER_EXPANDER_H_
