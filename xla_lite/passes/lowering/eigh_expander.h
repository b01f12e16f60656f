#ifndef XLA_LITE_PASSES_LOWERING_EIGH_EXPANDER_H_
#define XLA_LITE_PASSES_LOWERING_EIGH_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites the custom call "Eigh" as sweeps of Jacobi rotations.
absl::StatusOr<bool> ExpandEighs(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_LOWERING_EIGH_EXPANDER_H_
