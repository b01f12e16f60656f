#ifndef XLA_LITE_PASSES_CANONICAL_SCATTER_SIMPLIFIER_H_
#define XLA_LITE_PASSES_CANONICAL_SCATTER_SIMPLIFIER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites each scatter as transposes and reshapes around a plain one. That has
// a matrix of indices with a vector in each row,
// `update_window_dims={1,2,...}`, `scatter_dims_to_operand_dims={0,1,...}`, and
// no inserted or batching dimension.
absl::StatusOr<bool> SimplifyScatters(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CANONICAL_SCATTER_SIMPLIFIER_H_
