#include "xla_lite/passes/defuser.h"

#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/inlining.h"

namespace xla_lite {

absl::StatusOr<bool> Defuse(HloModule& module) {
  return InlineAll(module, HloOpcode::kFusion);
}

XLA_LITE_REGISTER_PASS("defuser", "Replaces fusions by their bodies.", Defuse);

}  // namespace xla_lite
