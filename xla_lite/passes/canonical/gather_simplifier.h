#ifndef XLA_LITE_PASSES_CANONICAL_GATHER_SIMPLIFIER_H_
#define XLA_LITE_PASSES_CANONICAL_GATHER_SIMPLIFIER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites each gather as transposes and reshapes around a plain one. That has
// a matrix of indices with a vector in each row, `start_index_map={0,1,...}`,
// `offset_dims={1,2,...}`, and no collapsed or batching dimension.
absl::StatusOr<bool> SimplifyGathers(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CANONICAL_GATHER_SIMPLIFIER_H_
