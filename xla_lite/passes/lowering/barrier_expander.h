#ifndef XLA_LITE_PASSES_LOWERING_BARRIER_EXPANDER_H_
#define XLA_LITE_PASSES_LOWERING_BARRIER_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Replaces each `opt-barrier` by its operand. Later passes may then merge and
// move what it kept apart.
absl::StatusOr<bool> RemoveBarriers(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_LOWERING_BARRIER_EXPANDER_H_
