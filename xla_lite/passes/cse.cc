#include "xla_lite/passes/cse.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {

namespace {

bool IsMergeable(const HloInstruction& instruction) {
  switch (instruction.opcode()) {
    case HloOpcode::kParameter:
    case HloOpcode::kOptBarrier:
    case HloOpcode::kDomain:
    case HloOpcode::kAsyncStart:
    case HloOpcode::kCopyStart:
    case HloOpcode::kAllGatherStart:
    case HloOpcode::kAllReduceStart:
    case HloOpcode::kCollectivePermuteStart:
      return false;
    case HloOpcode::kConstant:
      if (!instruction.Has(attr::kLiteral)) return false;
      break;
    default:
      break;
  }
  return !instruction.HasControlDependencies();
}

// An instruction with numbers in place of its callees and operands, so that
// what counts as the same callee or operand is up to whoever numbers them.
struct Expression {
  const HloInstruction* instruction;
  IntList inputs;

  template <typename H>
  friend H AbslHashValue(H state, const Expression& e) {
    return H::combine(std::move(state), e.instruction->opcode(), e.inputs,
                      e.instruction->shape().Hash(),
                      e.instruction->attributes().Hash());
  }
  friend bool operator==(const Expression& a, const Expression& b) {
    return a.instruction->opcode() == b.instruction->opcode() &&
           a.inputs == b.inputs &&
           a.instruction->shape() == b.instruction->shape() &&
           a.instruction->attributes().Equivalent(b.instruction->attributes());
  }
};

// Of two complex numbers that tie, or have no order, an extremum picks by
// position.
bool Commutes(const HloInstruction& instruction) {
  const HloOpcode opcode = instruction.opcode();
  return IsCommutative(opcode) &&
         !(IsComplex(instruction.element_type()) &&
           (opcode == HloOpcode::kMaximum || opcode == HloOpcode::kMinimum));
}

class Eliminator {
 public:
  // Callees must have had their turn.
  bool Run(HloComputation& computation) {
    absl::flat_hash_map<Expression, HloInstruction*> known;
    known.reserve(computation.instruction_count());
    bool changed = false;
    for (HloInstruction* instruction : computation.PostOrder()) {
      if (!IsMergeable(*instruction)) continue;
      const auto [first, is_new] = known.try_emplace(
          Describe(*instruction,
                   [](const HloInstruction* operand) { return operand->id(); }),
          instruction);
      if (is_new || instruction->HasSideEffect()) continue;
      instruction->ReplaceAllUsesWith(first->second);
      computation.RemoveInstruction(instruction);
      changed = true;
    }
    if (!computation.IsEntry()) classes_[&computation] = Classify(computation);
    return changed;
  }

 private:
  template <typename Number>
  Expression Describe(const HloInstruction& instruction, Number number) const {
    Expression expression = {&instruction};
    IntList& inputs = expression.inputs;
    inputs.reserve(instruction.operand_count());
    for (const HloInstruction* operand : instruction.operands()) {
      inputs.push_back(number(operand));
    }
    if (Commutes(instruction)) std::ranges::sort(inputs);
    for (const HloComputation* callee : instruction.called_computations()) {
      inputs.push_back(classes_.at(callee));
    }
    return expression;
  }

  // The id of the first computation that is written like this one. Frameworks
  // give each reduction a reducer of its own, so addresses would not do.
  int64_t Classify(const HloComputation& computation) {
    absl::flat_hash_map<const HloInstruction*, int64_t> positions;
    std::pair<std::vector<Expression>, int64_t> text;
    for (const HloInstruction* instruction : computation.PostOrder()) {
      if (instruction->opcode() == HloOpcode::kConstant &&
          !instruction->Has(attr::kLiteral)) {
        return computation.id();
      }
      positions[instruction] = std::ssize(text.first);
      text.first.push_back(
          Describe(*instruction, [&](const HloInstruction* operand) {
            return positions.at(operand);
          }));
    }
    text.second = positions.at(computation.root());
    return texts_.try_emplace(std::move(text), computation.id()).first->second;
  }

  absl::flat_hash_map<const HloComputation*, int64_t> classes_;
  // The instructions of a computation, and the position of its root.
  absl::flat_hash_map<std::pair<std::vector<Expression>, int64_t>, int64_t>
      texts_;
};

}  // namespace

absl::StatusOr<bool> EliminateCommonSubexpressions(HloModule& module) {
  Eliminator eliminator;
  bool changed = false;
  for (HloComputation* computation : module.PostOrder()) {
    changed |= eliminator.Run(*computation);
  }
  if (changed) module.RemoveUnreachableComputations();
  return changed;
}

XLA_LITE_REGISTER_PASS("cse", "Computes equal expressions once.",
                       EliminateCommonSubexpressions);

}  // namespace xla_lite
