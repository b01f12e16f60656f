#ifndef XLA_LITE_PASSES_CANONICAL_GATHER_SCATTER_NORMALIZER_H_
#define XLA_LITE_PASSES_CANONICAL_GATHER_SCATTER_NORMALIZER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites each gather and scatter that has batching dimensions as one without.
// An iota joins the index vectors for each, and the dimension is collapsed.
absl::StatusOr<bool> NormalizeBatchedIndices(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CANONICAL_GATHER_SCATTER_NORMALIZER_H_
