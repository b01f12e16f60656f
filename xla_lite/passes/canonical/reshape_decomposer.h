#ifndef XLA_LITE_PASSES_CANONICAL_RESHAPE_DECOMPOSER_H_
#define XLA_LITE_PASSES_CANONICAL_RESHAPE_DECOMPOSER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites each reshape as a bitcast, with a copy before or after it where the
// elements do not lie in row-major order.
absl::StatusOr<bool> DecomposeReshapes(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CANONICAL_RESHAPE_DECOMPOSER_H_
