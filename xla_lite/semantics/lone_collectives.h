#ifndef XLA_LITE_SEMANTICS_LONE_COLLECTIVES_H_
#define XLA_LITE_SEMANTICS_LONE_COLLECTIVES_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// A collective among one participant, as JAX writes for a mesh of one device,
// has nobody to talk to. Most give their operands back.

// Whether it is a collective, or the start or end of one.
bool IsCollective(HloOpcode opcode);

// Whether each device takes part in the collective on its own. The end of one
// is as lone as its start, which is checked by itself.
bool IsLoneCollective(const HloInstruction& op);

// A ragged-all-to-all with itself, on its first five operands. Each piece is a
// run of the input's rows, which overwrites some of the output.
absl::StatusOr<HloInstruction*> CopyRaggedRows(Builder& b,
                                               const HloInstruction& op,
                                               InstructionSpan operands);

// Its Definition (definition.h), for device 0.
absl::StatusOr<HloInstruction*> BuildLoneCollective(const HloInstruction& op,
                                                    InstructionSpan operands,
                                                    Builder& b);

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_LONE_COLLECTIVES_H_
