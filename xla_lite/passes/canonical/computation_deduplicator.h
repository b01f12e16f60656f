#ifndef XLA_LITE_PASSES_CANONICAL_COMPUTATION_DEDUPLICATOR_H_
#define XLA_LITE_PASSES_CANONICAL_COMPUTATION_DEDUPLICATOR_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Keeps the first of computations that differ only in names and metadata. The
// bodies of fusions and of asynchronous operations belong to one caller, and go
// only with it.
absl::StatusOr<bool> DeduplicateComputations(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CANONICAL_COMPUTATION_DEDUPLICATOR_H_
