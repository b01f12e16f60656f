#include "xla_lite/passes/expanders/dot_general_expander.h"

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/dot_general.h"

namespace xla_lite {

namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  if (op.opcode() != HloOpcode::kDotGeneral) return nullptr;
  return BuildDotGeneral(op, op.operands(), b);
}

}  // namespace

absl::StatusOr<bool> ExpandDotGenerals(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("dot-general-expander",
                       "Rewrites dot-general as a dot of its decoded operands.",
                       ExpandDotGenerals);

}  // namespace xla_lite
