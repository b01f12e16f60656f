#ifndef XLA_LITE_PASSES_CANONICAL_DOT_DECOMPOSER_H_
#define XLA_LITE_PASSES_CANONICAL_DOT_DECOMPOSER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Gives each dot the form [batch..., m, k] x [batch..., k, n], by transposes
// and reshapes. A side without free dimensions lacks its m or n.
absl::StatusOr<bool> DecomposeDots(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CANONICAL_DOT_DECOMPOSER_H_
