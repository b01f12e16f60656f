#ifndef XLA_LITE_SEMANTICS_DOT_GENERAL_H_
#define XLA_LITE_SEMANTICS_DOT_GENERAL_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// The Definition (definition.h) of dot-general: a dot of its first two
// operands, once each is scaled by blocks, and then has the zeros that its
// sparse form leaves out. Fails for the forms that nothing writes yet.
absl::StatusOr<HloInstruction*> BuildDotGeneral(const HloInstruction& dot,
                                                InstructionSpan operands,
                                                Builder& b);

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_DOT_GENERAL_H_
