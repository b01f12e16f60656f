#ifndef XLA_LITE_SEMANTICS_DEFINITION_H_
#define XLA_LITE_SEMANTICS_DEFINITION_H_

#include <memory>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Some operations are defined once, in plainer HLO. An expander puts the
// definition in their place, and the interpreter runs it as a module.

// Builds the value that `op` has for `operands`, in any module.
using Definition = absl::StatusOr<HloInstruction*> (*)(const HloInstruction& op,
                                                       InstructionSpan operands,
                                                       Builder& b);

// The same as a module that takes the operands.
absl::StatusOr<std::unique_ptr<HloModule>> DefinitionAsModule(
    const HloInstruction& op, Definition definition);

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_DEFINITION_H_
