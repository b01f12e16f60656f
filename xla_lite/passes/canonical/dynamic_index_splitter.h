#ifndef XLA_LITE_PASSES_CANONICAL_DYNAMIC_INDEX_SPLITTER_H_
#define XLA_LITE_PASSES_CANONICAL_DYNAMIC_INDEX_SPLITTER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Gives each `dynamic-slice` and `dynamic-update-slice` whose start is one
// vector a scalar for each dimension instead.
absl::StatusOr<bool> SplitDynamicIndices(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CANONICAL_DYNAMIC_INDEX_SPLITTER_H_
