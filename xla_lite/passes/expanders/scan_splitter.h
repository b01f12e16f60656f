#ifndef XLA_LITE_PASSES_EXPANDERS_SCAN_SPLITTER_H_
#define XLA_LITE_PASSES_EXPANDERS_SCAN_SPLITTER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Splits a long cumulative reduce-window whose reducer rounds and is no plain
// sum, such as that of `cumlogsumexp`, so that its error grows like a tree's.
// The result is that of ScanInBlocks, and has a `map`.
//
// Each block starts from the initial value, so that must be 0 or an infinity,
// as the identities of such reducers are. Back ends compensate plain sums
// themselves.
absl::StatusOr<bool> SplitScans(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EXPANDERS_SCAN_SPLITTER_H_
