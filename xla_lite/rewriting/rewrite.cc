#include "xla_lite/rewriting/rewrite.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {
namespace {

// Far more than any pass needs.
constexpr int64_t kRewritesPerInstruction = 1000;

bool HasStaticShapes(const HloInstruction& instruction) {
  return instruction.shape().IsStatic() &&
         std::ranges::all_of(
             instruction.operands(), [](const HloInstruction* operand) {
               return operand->shape().IsTuple() || operand->shape().IsStatic();
             });
}

// Pushes what `replacement` is made of that is newer than `last_id`, so that
// the oldest is on top.
void PushBuilt(HloInstruction* replacement, int64_t last_id,
               std::vector<HloInstruction*>& stack) {
  if (replacement->id() <= last_id) return;
  const int64_t first = std::ssize(stack);
  absl::flat_hash_set<const HloInstruction*> seen;
  stack.push_back(replacement);
  for (size_t i = first; i < stack.size(); ++i) {
    for (HloInstruction* operand : stack[i]->operands()) {
      if (operand->id() > last_id && seen.insert(operand).second)
        stack.push_back(operand);
    }
  }
  std::ranges::sort(stack.begin() + first, stack.end(), std::ranges::greater(),
                    &HloInstruction::id);
}

// With `rewrites_left`, it also visits what `rewrite` builds.
absl::StatusOr<bool> Sweep(HloComputation& computation, RewriteFunction rewrite,
                           int64_t* rewrites_left) {
  const HloModule& module = *computation.parent();
  const int64_t last_original = module.last_instruction_id();
  std::vector<HloInstruction*> stack = computation.PostOrder();
  std::ranges::reverse(stack);
  bool changed = false;
  while (!stack.empty()) {
    HloInstruction* old = stack.back();
    stack.pop_back();
    if (old->removed() || !HasStaticShapes(*old) ||
        old->Has(attr::kUnknownFields))
      continue;
    const int64_t last_id = module.last_instruction_id();
    Builder b(*old);
    XL_ASSIGN_OR_RETURN(HloInstruction * replacement, rewrite(*old, b));
    XL_RETURN_IF_ERROR(b.status());
    if (replacement == nullptr || replacement == old) continue;
    if (!replacement->shape().Compatible(old->shape())) {
      return ErrorAt(*old, absl::StrCat("a rewrite made ",
                                        replacement->shape().ToString(false),
                                        " of '", old->name(), "', which is ",
                                        old->shape().ToString(false)));
    }
    if (rewrites_left != nullptr) {
      if (--*rewrites_left < 0) return ErrorAt(*old, "rewriting does not end");
      PushBuilt(replacement, last_id, stack);
    }
    ReplaceKeepingLayout(old, replacement);
    changed = true;
  }
  if (module.last_instruction_id() != last_original) {
    for (HloInstruction* instruction : computation.Instructions()) {
      if (instruction->id() > last_original)
        computation.RemoveIfUnused(instruction);
    }
  }
  // In a scheduled module, the order must stay a valid one.
  if (changed) computation.SetOrder(computation.PostOrder());
  return changed;
}

absl::StatusOr<bool> Sweep(HloModule& module, RewriteFunction rewrite,
                           int64_t* rewrites_left) {
  bool changed = false;
  for (HloComputation* computation : module.NonFusionPostOrder()) {
    XL_ASSIGN_OR_RETURN(const bool swept,
                        Sweep(*computation, rewrite, rewrites_left));
    changed |= swept;
  }
  if (changed) module.RemoveUnreachableComputations();
  return changed;
}

}  // namespace

absl::StatusOr<bool> RewriteInstructions(HloModule& module,
                                         RewriteFunction rewrite) {
  int64_t rewrites_left = kRewritesPerInstruction * module.InstructionCount();
  for (bool changed = false;; changed = true) {
    XL_ASSIGN_OR_RETURN(const bool swept,
                        Sweep(module, rewrite, &rewrites_left));
    if (!swept) return changed;
  }
}

absl::StatusOr<bool> ExpandInstructions(HloModule& module,
                                        RewriteFunction expand) {
  return Sweep(module, expand, nullptr);
}

absl::StatusOr<bool> ExpandOpcode(HloModule& module, HloOpcode opcode,
                                  RewriteFunction expand) {
  return ExpandInstructions(module, [&](HloInstruction& op, Builder& b) {
    return op.opcode() == opcode ? expand(op, b) : nullptr;
  });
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
  if (old->removed() || old->opcode() == HloOpcode::kParameter ||
      !old->uses().empty())
    return;
  computation.RemoveInstruction(old);
}

HloInstruction* Rebuild(Builder& b, const HloInstruction& op,
                        const Shape& shape, InstructionSpan operands) {
  return b.Op(
      op.opcode(), shape, operands,
      AttributeMap(op.attributes()).Erase(attr::kSharding).Erase(attr::kOrigin),
      op.called_computations());
}

}  // namespace xla_lite
