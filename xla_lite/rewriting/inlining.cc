#include "xla_lite/rewriting/inlining.h"

#include <algorithm>
#include <cstdint>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/rewriting/edits.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {

namespace {

// Appends the copies to `added`, and returns what the root became.
HloInstruction* CopyBody(const HloComputation& callee,
                         InstructionSpan arguments, HloComputation* destination,
                         std::vector<HloInstruction*>& added) {
  absl::flat_hash_map<const HloInstruction*, HloInstruction*> copies;
  copies.reserve(callee.instruction_count());
  std::vector<HloInstruction*> operands;
  for (const HloInstruction* original : callee.PostOrder()) {
    if (original->opcode() == HloOpcode::kParameter) {
      copies[original] = arguments[original->Get(attr::kParameterNumber)];
      continue;
    }
    operands.clear();
    for (const HloInstruction* operand : original->operands()) {
      operands.push_back(copies.at(operand));
    }
    if (original->opcode() == HloOpcode::kBitcast &&
        operands[0]->shape() != original->operand(0)->shape()) {
      operands[0] = AddLayoutCopy(operands[0], original->operand(0)->shape());
      added.push_back(operands[0]);
    }
    HloInstruction* copy = destination->AddCopyOf(*original, operands);
    if (copy->opcode() == HloOpcode::kFusion) {
      copy->SetCalledComputation(0, CloneShallow(*copy->callee()));
    }
    for (const HloInstruction* before : original->control_predecessors()) {
      copy->AddControlPredecessor(copies.at(before));
    }
    copies[original] = copy;
    added.push_back(copy);
  }
  return copies.at(callee.root());
}

// Orders the first of `added` after what preceded `site`, and the last of them
// before what followed it. None has a user outside `added` yet.
void InheritOrder(const HloInstruction& site, InstructionSpan added) {
  if (!site.HasControlDependencies()) return;
  for (HloInstruction* instruction : added) {
    const bool is_first = std::ranges::none_of(
        instruction->operands(), [&](const HloInstruction* operand) {
          return operand->id() >= added.front()->id();
        });
    if (is_first) {
      for (HloInstruction* before : site.control_predecessors()) {
        instruction->AddControlPredecessor(before);
      }
    }
    if (instruction->uses().empty()) {
      for (HloInstruction* after : site.control_successors()) {
        after->AddControlPredecessor(instruction);
      }
    }
  }
}

// Leaves each body where its site was, so that a schedule keeps its meaning.
bool InlineInto(HloComputation& computation, HloOpcode opcode, bool force) {
  std::vector<HloInstruction*> pending = computation.PostOrder();
  std::ranges::reverse(pending);
  std::vector<HloInstruction*> order;
  bool changed = false;
  while (!pending.empty()) {
    HloInstruction* next = pending.back();
    pending.pop_back();
    const std::string* mark =
        force ? nullptr : next->FindFrontendAttribute("inlineable");
    if (next->opcode() != opcode || next->removed() ||
        (mark != nullptr && *mark != "true")) {
      order.push_back(next);
      continue;
    }
    const std::vector<HloInstruction*> added =
        InlineAt(next, *next->callee(), next->operands());
    pending.insert(pending.end(), added.rbegin(), added.rend());
    changed = true;
  }
  std::erase_if(order, [](const HloInstruction* i) { return i->removed(); });
  if (changed) computation.SetOrder(order);
  return changed;
}

}  // namespace

std::vector<HloInstruction*> InlineAt(HloInstruction* site,
                                      const HloComputation& callee,
                                      InstructionSpan arguments) {
  HloComputation* computation = site->parent();
  std::vector<HloInstruction*> added;
  HloInstruction* result = CopyBody(callee, arguments, computation, added);
  InheritOrder(*site, added);
  if (HloInstruction* copy = RedirectUses(site, result)) added.push_back(copy);
  const std::vector<HloInstruction*> operands = site->operands();
  computation->RemoveInstruction(site);
  for (HloInstruction* copy : added) {
    if (copy->uses().empty()) computation->RemoveIfUnused(copy);
  }
  for (HloInstruction* operand : operands) computation->RemoveIfUnused(operand);
  return added;
}

absl::StatusOr<bool> InlineAll(HloModule& module, HloOpcode opcode,
                               bool force) {
  XL_RETURN_IF_ERROR(CheckExpandedSize(module, [&](const HloInstruction& site) {
    return site.opcode() == opcode || site.opcode() == HloOpcode::kFusion;
  }));
  // Callers go first, so that nothing is copied more often than it ends up.
  bool changed = false;
  std::vector<HloComputation*> pending = {module.entry()};
  absl::flat_hash_set<const HloComputation*> seen;
  while (!pending.empty()) {
    HloComputation* computation = pending.back();
    pending.pop_back();
    // A callee may ignore an argument, but a fusion must read all its own.
    if (!computation->IsFusionBody() || opcode == HloOpcode::kFusion)
      changed |= InlineInto(*computation, opcode, force);
    for (const HloInstruction* instruction : computation->Instructions()) {
      // What an asynchronous operation wraps must stay one instruction.
      if (instruction->opcode() == HloOpcode::kAsyncStart) continue;
      for (HloComputation* callee : instruction->called_computations()) {
        if (seen.insert(callee).second) pending.push_back(callee);
      }
    }
  }
  if (changed) module.RemoveUnreachableComputations();
  return changed;
}

absl::Status CheckExpandedSize(
    const HloModule& module,
    absl::FunctionRef<bool(const HloInstruction&)> is_expanded) {
  const int64_t limit =
      std::max(kMaxExpandedInstructions, 4 * module.InstructionCount());
  absl::flat_hash_map<const HloComputation*, int64_t> sizes;
  for (const HloComputation* computation : module.PostOrder()) {
    int64_t size = computation->instruction_count();
    for (const HloInstruction* site : computation->Instructions()) {
      if (!is_expanded(*site)) continue;
      for (const HloComputation* callee : site->called_computations()) {
        size += sizes.at(callee);
      }
      if (size > limit) {
        return UnsupportedAt(
            *site, absl::StrCat("with its calls expanded, the computation '",
                                computation->name(), "' would have more than ",
                                limit, " instructions"));
      }
    }
    sizes[computation] = size;
  }
  return absl::OkStatus();
}

}  // namespace xla_lite
