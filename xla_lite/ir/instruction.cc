#include "xla_lite/ir/instruction.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

HloInstruction::HloInstruction(HloOpcode opcode, Shape shape,
                               AttributeMap attributes)
    : opcode_(opcode),
      shape_(std::move(shape)),
      attributes_(std::move(attributes)) {}

HloInstruction::~HloInstruction() = default;

bool HloInstruction::IsRoot() const { return parent_->root() == this; }

void HloInstruction::InheritProvenance(const HloInstruction& origin) {
  if (location_.line == 0) location_ = origin.location_;
  for (const AttributeMap::Entry& entry : origin.attributes_.entries()) {
    if (entry.id->is_provenance && !Has(*entry.id))
      attributes_.CopyFrom(origin.attributes_, *entry.id);
  }
}

const std::string* HloInstruction::FindFrontendAttribute(
    std::string_view key) const {
  for (const auto& [name, value] : Get(attr::kFrontendAttributes)) {
    if (name == key) return &value;
  }
  return nullptr;
}

bool HloInstruction::IsMissing(const HloInstruction* other,
                               const char* role) const {
  if (other != nullptr) return false;
  parent_->parent()->NoteSlip(
      std::string("null was given as ") + role + " of '" + name_ +
      "' (a Builder gives null after an error: see its status())");
  return true;
}

void HloInstruction::LinkOperand(int64_t i) {
  std::vector<HloUse>& uses = operands_[i]->uses_;
  use_positions_[i] = static_cast<int64_t>(uses.size());
  uses.push_back({this, i});
}

void HloInstruction::UnlinkOperand(int64_t i) {
  std::vector<HloUse>& uses = operands_[i]->uses_;
  const HloUse moved = uses.back();
  const int64_t position = use_positions_[i];
  uses[position] = moved;
  moved.user->use_positions_[moved.operand_index] = position;
  uses.pop_back();
}

void HloInstruction::SetOperand(int64_t i, HloInstruction* operand) {
  if (IsMissing(operand, "an operand")) return;
  UnlinkOperand(i);
  operands_[i] = operand;
  LinkOperand(i);
}

void HloInstruction::SetOperands(InstructionSpan operands) {
  for (const HloInstruction* operand : operands) {
    if (IsMissing(operand, "an operand")) return;
  }
  std::vector<HloInstruction*> copy(
      operands.begin(), operands.end());  // It may be a view of operands_.
  for (int64_t i = 0; i < operand_count(); ++i) UnlinkOperand(i);
  operands_ = std::move(copy);
  use_positions_.resize(operands_.size());
  for (int64_t i = 0; i < operand_count(); ++i) LinkOperand(i);
}

void HloInstruction::AppendOperand(HloInstruction* operand) {
  if (IsMissing(operand, "an operand")) return;
  operands_.push_back(operand);
  use_positions_.push_back(0);
  LinkOperand(operand_count() - 1);
}

std::vector<HloInstruction*> HloInstruction::Users() const {
  std::vector<HloInstruction*> users;
  users.reserve(uses_.size());
  for (const HloUse& use : uses_) users.push_back(use.user);
  std::ranges::sort(users, {}, &HloInstruction::id);
  users.erase(std::unique(users.begin(), users.end()), users.end());
  return users;
}

HloInstruction* HloInstruction::SoleUser() const {
  if (uses_.empty() || IsRoot()) return nullptr;
  for (const HloUse& use : uses_) {
    if (use.user != uses_[0].user) return nullptr;
  }
  return uses_[0].user;
}

void HloInstruction::ReplaceAllUsesWith(HloInstruction* replacement) {
  if (replacement == this || IsMissing(replacement, "the replacement")) return;
  for (const HloUse& use : std::vector<HloUse>(uses_)) {
    if (use.user != replacement)
      use.user->SetOperand(use.operand_index, replacement);
  }
  if (IsRoot()) parent_->set_root(replacement);
}

void HloInstruction::SetCalledComputation(int64_t i,
                                          HloComputation* computation) {
  called_[i]->RemoveCaller(this);
  called_[i] = computation;
  computation->AddCaller(this);
}

void HloInstruction::SetCalledComputations(ComputationSpan computations) {
  std::vector<HloComputation*> copy(computations.begin(), computations.end());
  for (HloComputation* computation : called_) computation->RemoveCaller(this);
  called_ = std::move(copy);
  for (HloComputation* computation : called_) computation->AddCaller(this);
}

void HloInstruction::AddControlPredecessor(HloInstruction* predecessor) {
  if (std::ranges::find(control_predecessors_, predecessor) !=
      control_predecessors_.end())
    return;
  control_predecessors_.push_back(predecessor);
  predecessor->control_successors_.push_back(this);
}

void HloInstruction::DropControlDependencies() {
  for (HloInstruction* other : control_predecessors_)
    std::erase(other->control_successors_, this);
  for (HloInstruction* other : control_successors_)
    std::erase(other->control_predecessors_, this);
  control_predecessors_.clear();
  control_successors_.clear();
}

bool HloInstruction::HasSideEffect() const {
  return HasOwnSideEffect() ||
         std::ranges::any_of(called_, &HloComputation::HasSideEffect);
}

bool HloInstruction::HasOwnSideEffect() const {
  return xla_lite::HasSideEffect(opcode_) || Has(attr::kUnknownFields) ||
         (opcode_ == HloOpcode::kCustomCall &&
          Get(attr::kCustomCallHasSideEffect));
}

}  // namespace xla_lite
