#ifndef XLA_LITE_PASSES_CANONICAL_BATCH_DOT_SIMPLIFICATION_H_
#define XLA_LITE_PASSES_CANONICAL_BATCH_DOT_SIMPLIFICATION_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Drops the batch dimensions of size 1 from dots.
absl::StatusOr<bool> SimplifyBatchDots(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CANONICAL_BATCH_DOT_SIMPLIFICATION_H_
