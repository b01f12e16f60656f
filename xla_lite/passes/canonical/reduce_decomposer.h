#ifndef XLA_LITE_PASSES_CANONICAL_REDUCE_DECOMPOSER_H_
#define XLA_LITE_PASSES_CANONICAL_REDUCE_DECOMPOSER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Leaves each `reduce` with one layout: that of its first input, without the
// reduced dimensions. Copies convert the other inputs and the results.
absl::StatusOr<bool> DecomposeReductions(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CANONICAL_REDUCE_DECOMPOSER_H_
