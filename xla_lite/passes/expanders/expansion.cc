#include "xla_lite/passes/expanders/expansion.h"

#include <algorithm>
#include <cstdint>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {

namespace {

bool HasStaticShapes(const HloInstruction& instruction) {
  return instruction.shape().IsStatic() &&
         std::ranges::all_of(
             instruction.operands(), [](const HloInstruction* operand) {
               return operand->shape().IsTuple() || operand->shape().IsStatic();
             });
}

absl::StatusOr<bool> ExpandIn(HloComputation& computation,
                              Expansion expansion) {
  bool changed = false;
  int64_t newest_original = 0;
  for (HloInstruction* instruction : computation.PostOrder()) {
    newest_original = std::max(newest_original, instruction->id());
    if (instruction->removed() || !HasStaticShapes(*instruction) ||
        instruction->Has(attr::kUnknownFields))
      continue;
    Builder b(*instruction);
    XL_ASSIGN_OR_RETURN(HloInstruction * replacement,
                        expansion(*instruction, b));
    XL_RETURN_IF_ERROR(b.status());
    if (replacement == nullptr) continue;
    ReplaceKeepingLayout(instruction, replacement);
    changed = true;
  }
  if (!changed) return false;
  for (HloInstruction* instruction : computation.Instructions()) {
    if (instruction->id() > newest_original)
      computation.RemoveIfUnused(instruction);
  }
  // In a scheduled module, the order must stay a valid one.
  computation.SetOrder(computation.PostOrder());
  return true;
}

}  // namespace

absl::StatusOr<bool> ExpandInstructions(HloModule& module,
                                        Expansion expansion) {
  bool changed = false;
  for (HloComputation* computation : module.NonFusionPostOrder()) {
    XL_ASSIGN_OR_RETURN(const bool expanded, ExpandIn(*computation, expansion));
    changed |= expanded;
  }
  if (changed) module.RemoveUnreachableComputations();
  return changed;
}

void ReplaceKeepingLayout(HloInstruction* old, HloInstruction* replacement) {
  HloComputation& computation = *old->parent();
  if (old->shape().IsArray() && replacement->shape() != old->shape()) {
    if (replacement->uses().empty() && replacement->id() > old->id() &&
        replacement->opcode() != HloOpcode::kGetTupleElement &&
        replacement->opcode() != HloOpcode::kBitcast) {
      replacement->set_shape(old->shape());
    } else {
      replacement = computation.AddInstruction(HloOpcode::kCopy, old->shape(),
                                               {replacement});
    }
  }
  computation.ReplaceInstruction(old, replacement);
  if (!old->removed()) computation.RemoveInstruction(old);
}

}  // namespace xla_lite
