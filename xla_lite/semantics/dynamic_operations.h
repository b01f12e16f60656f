#ifndef XLA_LITE_SEMANTICS_DYNAMIC_OPERATIONS_H_
#define XLA_LITE_SEMANTICS_DYNAMIC_OPERATIONS_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"

namespace xla_lite {

// Whether it is one of the custom calls of xla_lite/ir/dynamic_calls.h.
bool IsDynamicOperation(const HloInstruction& op);

// Builds its static form on `operands`, of which those that give sizes must be
// constants.
absl::StatusOr<HloInstruction*> BuildStaticOperation(const HloInstruction& op,
                                                     InstructionSpan operands,
                                                     Builder& b);

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_DYNAMIC_OPERATIONS_H_
