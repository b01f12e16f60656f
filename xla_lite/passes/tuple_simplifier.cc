#include "xla_lite/passes/tuple_simplifier.h"

#include <algorithm>
#include <cstdint>

#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/edits.h"

namespace xla_lite {

namespace {

HloInstruction* PackedElement(const HloInstruction& reader) {
  const HloInstruction* tuple = reader.operand(0);
  return tuple->opcode() == HloOpcode::kTuple
             ? tuple->operand(reader.Get(attr::kIndex))
             : nullptr;
}

bool IsLoop(const HloInstruction* instruction) {
  return instruction->opcode() == HloOpcode::kWhile;
}

HloInstruction* RepackedTuple(const HloInstruction& tuple) {
  if (tuple.operand_count() == 0 ||
      tuple.operand(0)->opcode() != HloOpcode::kGetTupleElement) {
    return nullptr;
  }
  HloInstruction* source = tuple.operand(0)->operand(0);
  if (source->shape().tuple_size() != tuple.operand_count()) return nullptr;
  for (int64_t i = 0; i < tuple.operand_count(); ++i) {
    if (!IsElementOf(tuple.operand(i), source, i) ||
        tuple.operand(i)->HasControlDependencies()) {
      return nullptr;
    }
  }
  const bool is_loop_state =
      std::ranges::any_of(tuple.uses(), IsLoop, &HloUse::user) ||
      (tuple.IsRoot() &&
       std::ranges::any_of(tuple.parent()->Callers(), IsLoop));
  return is_loop_state ? nullptr : source;
}

// Reading elements can remove the last loop that spared a tuple, so that rule
// has a sweep of its own, before the other's.
bool Sweep(HloComputation& computation, HloOpcode opcode,
           HloInstruction* (*simplify)(const HloInstruction&)) {
  bool changed = false;
  for (HloInstruction* instruction : computation.PostOrder()) {
    if (instruction->opcode() != opcode || instruction->removed() ||
        instruction->HasControlDependencies()) {
      continue;
    }
    if (HloInstruction* simpler = simplify(*instruction)) {
      RedirectUses(instruction, simpler);
      computation.RemoveIfUnused(instruction);
      changed = true;
    }
  }
  return changed;
}

}  // namespace

absl::StatusOr<bool> SimplifyTuples(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : module.NonFusionPostOrder()) {
    changed |= Sweep(*computation, HloOpcode::kGetTupleElement, PackedElement);
    changed |= Sweep(*computation, HloOpcode::kTuple, RepackedTuple);
  }
  if (changed) module.RemoveUnreachableComputations();
  return changed;
}

XLA_LITE_REGISTER_PASS("tuple-simplifier",
                       "Cancels tuple against get-tuple-element.",
                       SimplifyTuples);

}  // namespace xla_lite
