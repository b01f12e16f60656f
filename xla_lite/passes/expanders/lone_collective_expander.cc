#include "xla_lite/passes/expanders/lone_collective_expander.h"

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/lone_collectives.h"

namespace xla_lite {

namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  if (!IsLoneCollective(op)) return nullptr;
  return BuildLoneCollective(op, op.operands(), b);
}

}  // namespace

absl::StatusOr<bool> ExpandLoneCollectives(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS(
    "lone-collective-expander",
    "Rewrites collectives among one participant as what they give.",
    ExpandLoneCollectives);

}  // namespace xla_lite
