#ifndef XLA_LITE_PASSES_EXPANDERS_REDUCE_WINDOW_REWRITER_H_
#define XLA_LITE_PASSES_EXPANDERS_REDUCE_WINDOW_REWRITER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Makes the work of a large reduce-window independent of its size.
//
// - A window over several dimensions becomes one for each.
// - A window that always reaches one end of its line becomes a scan, as for an
// exclusive cumsum.
// - Any other long one becomes two scans within blocks of its own size, as van
// Herk, Gil and Werman do:
//   each window is the end of one block and the start of the next. Nothing is
//   subtracted.
//
// The reducer must be one plain operation, for which using the initial value
// twice is as using it once.
absl::StatusOr<bool> RewriteReduceWindows(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EXPANDERS_REDUCE_WINDOW_REWRITER_H_
