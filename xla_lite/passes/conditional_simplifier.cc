#include "xla_lite/passes/conditional_simplifier.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "xla_lite/ir/literal.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/edits.h"
#include "xla_lite/rewriting/inlining.h"

namespace xla_lite {

namespace {

int64_t BranchCount(const HloInstruction& conditional) {
  return std::ssize(conditional.called_computations());
}

std::optional<int64_t> KnownBranch(const HloInstruction& conditional) {
  const int64_t last = BranchCount(conditional) - 1;
  if (last == 0) return 0;
  const HloInstruction* selector = conditional.operand(0);
  if (selector->opcode() != HloOpcode::kConstant ||
      !selector->Has(attr::kLiteral)) {
    return std::nullopt;
  }
  const int64_t value = selector->Get(attr::kLiteral).GetInteger(0);
  if (selector->element_type() == PrimitiveType::kPred) return value ? 0 : 1;
  return value < 0 || value > last ? last : value;
}

bool InlineKnownBranch(HloInstruction* conditional) {
  const std::optional<int64_t> branch = KnownBranch(*conditional);
  if (!branch) return false;
  InlineAt(conditional, *conditional->called_computations()[*branch],
           {conditional->operand(*branch + 1)});
  return true;
}

// Which elements of `tuple` have readers. Empty if there is none to drop.
std::vector<bool> ElementsToKeep(const HloInstruction& tuple) {
  if (!tuple.shape().IsTuple() || !IsOnlyReadByElement(tuple) ||
      TouchesControlDependency(tuple)) {
    return {};
  }
  std::vector<bool> keep(tuple.shape().tuple_size());
  for (const HloUse& use : tuple.uses()) {
    if (!use.user->uses().empty() || use.user->IsRoot()) {
      keep[use.user->Get(attr::kIndex)] = true;
    }
  }
  if (std::find(keep.begin(), keep.end(), false) == keep.end()) return {};
  return keep;
}

// The value outside that a branch returns as element `index`, or null.
HloInstruction* HandedThrough(const HloInstruction& conditional, int64_t branch,
                              int64_t index) {
  const HloInstruction* root =
      conditional.called_computations()[branch]->root();
  HloInstruction* operand = conditional.operand(branch + 1);
  const bool is_packed = operand->opcode() == HloOpcode::kTuple;
  if (root->opcode() == HloOpcode::kParameter) {
    return is_packed ? operand->operand(index) : nullptr;
  }
  if (root->opcode() != HloOpcode::kTuple) return nullptr;
  const HloInstruction* value = root->operand(index);
  if (value->opcode() == HloOpcode::kParameter) return operand;
  if (is_packed && value->opcode() == HloOpcode::kGetTupleElement &&
      value->operand(0)->opcode() == HloOpcode::kParameter) {
    return operand->operand(value->Get(attr::kIndex));
  }
  return nullptr;
}

bool ForwardResults(HloInstruction* conditional) {
  bool changed = false;
  for (HloInstruction* reader : conditional->Users()) {
    if (reader->opcode() != HloOpcode::kGetTupleElement ||
        reader->HasControlDependencies() || reader->removed()) {
      continue;
    }
    const int64_t index = reader->Get(attr::kIndex);
    HloInstruction* value = HandedThrough(*conditional, 0, index);
    for (int64_t i = 1; i < BranchCount(*conditional); ++i) {
      if (HandedThrough(*conditional, i, index) != value) value = nullptr;
    }
    if (value == nullptr) continue;
    RedirectUses(reader, value);
    conditional->parent()->RemoveIfUnused(reader);
    changed = true;
  }
  return changed;
}

bool NarrowResult(HloInstruction* conditional) {
  const std::vector<bool> keep = ElementsToKeep(*conditional);
  if (keep.empty()) return false;
  for (int64_t i = 0; i < BranchCount(*conditional); ++i) {
    HloComputation* branch = OwnCallee(conditional, i);
    branch->set_root(AddTupleOfKept(branch->root(), keep));
    RemoveUnusedInstructions(*branch);
  }
  DropTupleElements(conditional, keep);
  return true;
}

bool NarrowOperands(HloInstruction* conditional) {
  bool changed = false;
  for (int64_t i = 0; i < BranchCount(*conditional); ++i) {
    const std::vector<bool> keep =
        ElementsToKeep(*conditional->called_computations()[i]->parameter(0));
    if (keep.empty()) continue;
    DropTupleElements(OwnCallee(conditional, i)->parameter(0), keep);
    HloInstruction* operand = conditional->operand(i + 1);
    conditional->SetOperand(i + 1, AddTupleOfKept(operand, keep));
    conditional->parent()->RemoveIfUnused(operand);
    changed = true;
  }
  return changed;
}

bool SimplifyConditional(HloInstruction* conditional) {
  return InlineKnownBranch(conditional) || ForwardResults(conditional) ||
         NarrowResult(conditional) || NarrowOperands(conditional);
}

}  // namespace

absl::StatusOr<bool> SimplifyConditionals(HloModule& module) {
  return RewriteUntilStable(module, HloOpcode::kConditional,
                            SimplifyConditional);
}

XLA_LITE_REGISTER_PASS("simplify-conditional",
                       "Inlines known branches, and narrows what others pass.",
                       SimplifyConditionals);

}  // namespace xla_lite
