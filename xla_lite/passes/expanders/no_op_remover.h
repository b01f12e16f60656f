#ifndef XLA_LITE_PASSES_EXPANDERS_NO_OP_REMOVER_H_
#define XLA_LITE_PASSES_EXPANDERS_NO_OP_REMOVER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Removes what does nothing on one device.
//
// domain, add-dependency, sharding and placement custom calls, and
// copy-start with copy-done become their operand. partition-id, replica-id and
// get-dimension-size become constants. async-start with async-update and
// async-done becomes a call.
//
// opt-barrier stays to the end, where it needs no code.
absl::StatusOr<bool> RemoveNoOps(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EXPANDERS_NO_OP_REMOVER_H_
