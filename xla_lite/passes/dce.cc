#include "xla_lite/passes/dce.h"

#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/dead_loop_state.h"
#include "xla_lite/rewriting/edits.h"

namespace xla_lite {

namespace {

bool RemoveDeadInstructions(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : module.PostOrder()) {
    changed |= RemoveUnusedInstructions(*computation);
  }
  return module.RemoveUnreachableComputations() || changed;
}

}  // namespace

absl::StatusOr<bool> RemoveDeadCode(HloModule& module) {
  bool changed = RemoveDeadInstructions(module);
  while (RemoveDeadLoopState(module)) changed = true;
  return changed;
}

XLA_LITE_REGISTER_PASS(
    "dce", "Removes dead instructions, loop state and computations.",
    RemoveDeadCode);

}  // namespace xla_lite
