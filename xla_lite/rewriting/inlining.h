#ifndef XLA_LITE_REWRITING_INLINING_H_
#define XLA_LITE_REWRITING_INLINING_H_

#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Replaces `site` by the body of `callee` on `arguments`, keeping the site's
// place among control dependencies. Returns the new instructions, operands
// first; those that proved dead are among them, removed.
std::vector<HloInstruction*> InlineAt(HloInstruction* site,
                                      const HloComputation& callee,
                                      InstructionSpan arguments);

// Inlines every `call` or every `fusion` that the entry reaches, in time linear
// in the size of the result. Only `force` inlines a call that is marked
// `inlineable="false"`.
absl::StatusOr<bool> InlineAll(HloModule& module, HloOpcode opcode,
                               bool force = true);

// A few lines of HLO can stand for billions of instructions. Fails if giving
// the instructions that `is_expanded` picks their own copies of their callees
// would make the module unreasonably large.
absl::Status CheckExpandedSize(
    const HloModule& module,
    absl::FunctionRef<bool(const HloInstruction&)> is_expanded);

}  // namespace xla_lite

#endif  // XLA_LITE_REWRITING_INLINING_H_
