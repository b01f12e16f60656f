#include "xla_lite/passes/effect_orderer.h"

#include <algorithm>

#include "absl/container/flat_hash_set.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {

absl::StatusOr<bool> OrderEffects(HloModule& module) {
  absl::flat_hash_set<const HloComputation*> with_effects;
  const auto is_effect = [&](const HloInstruction& op) {
    if (op.opcode() == HloOpcode::kCustomCall) return op.HasSideEffect();
    return std::ranges::any_of(op.called_computations(),
                               [&](const HloComputation* callee) {
                                 return with_effects.contains(callee);
                               });
  };
  bool changed = false;
  for (HloComputation* computation : module.PostOrder()) {
    HloInstruction* last = nullptr;
    for (HloInstruction* op : computation->PostOrder()) {
      if (!is_effect(*op)) continue;
      if (last != nullptr) {
        const size_t before = op->control_predecessors().size();
        op->AddControlPredecessor(last);
        changed |= op->control_predecessors().size() != before;
      }
      last = op;
    }
    if (last != nullptr) with_effects.insert(computation);
  }
  return changed;
}

XLA_LITE_REGISTER_PASS(
    "effect-orderer",
    "Chains a computation's effects in the order of its text.", OrderEffects);

}  // namespace xla_lite
