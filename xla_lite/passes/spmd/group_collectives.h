#ifndef XLA_LITE_PASSES_SPMD_GROUP_COLLECTIVES_H_
#define XLA_LITE_PASSES_SPMD_GROUP_COLLECTIVES_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/passes/spmd/messages.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

// The collectives that have replica groups, as messages.
//
// By its definition, each member gets the operands of all, and works out its
// own result from those, reducing in the group's order. Otherwise a member is
// sent only what it needs, and reduces in a tree. Either way all members get
// the same bits.
//
// `opcode` is that of `op`, or the one that it starts. Gives each array of the
// result.
absl::StatusOr<Instructions> BuildGroupCollective(HloOpcode opcode,
                                                  const HloInstruction& op,
                                                  bool by_definition,
                                                  Messages& messages);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_GROUP_COLLECTIVES_H_
