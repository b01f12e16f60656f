#ifndef XLA_LITE_PASSES_CANONICAL_SORT_SIMPLIFIER_H_
#define XLA_LITE_PASSES_CANONICAL_SORT_SIMPLIFIER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Drops the operands of a sort that its comparator ignores and whose results
// nothing reads.
absl::StatusOr<bool> SimplifySorts(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CANONICAL_SORT_SIMPLIFIER_H_
