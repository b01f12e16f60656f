#ifndef XLA_LITE_REWRITING_REWRITE_H_
#define XLA_LITE_REWRITING_REWRITE_H_

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// The loops of the usual passes, so that a pass need only say what becomes of
// one instruction.
//
//   return RewriteInstructions(module, [](HloInstruction& op, Builder& b) {
//     HloInstruction* x;
//     return Match(op, m::Negate(m::Negate(m::Any(&x)))) ? x : nullptr;
//   });
//
// They visit operands before their users, and skip the bodies of fusions and
// instructions with dynamic shapes. They report the builder's errors and a
// replacement of the wrong shape, keep layouts, and remove what is left unused.

// Builds the replacement of an instruction, or returns null to leave it alone.
using RewriteFunction = absl::FunctionRef<absl::StatusOr<HloInstruction*>(
    HloInstruction&, Builder&)>;

// Tries `rewrite` on each instruction, those that it builds included, until it
// changes nothing. Rewrites that undo each other are an error.
absl::StatusOr<bool> RewriteInstructions(HloModule& module,
                                         RewriteFunction rewrite);

// Tries `expand` once on each instruction that the module has now, or on each
// with `opcode`.
absl::StatusOr<bool> ExpandInstructions(HloModule& module,
                                        RewriteFunction expand);
absl::StatusOr<bool> ExpandOpcode(HloModule& module, HloOpcode opcode,
                                  RewriteFunction expand);

// Replaces and removes `old`, even if it has side effects. Its users keep
// seeing the same layout, which matters to a bitcast.
void ReplaceKeepingLayout(HloInstruction* old, HloInstruction* replacement);

// An instruction like `op` on other operands. It has the shape `shape`, and so
// none of the sharding of `op`.
HloInstruction* Rebuild(Builder& b, const HloInstruction& op,
                        const Shape& shape, InstructionSpan operands);

}  // namespace xla_lite

#endif  // XLA_LITE_REWRITING_REWRITE_H_
