#include "xla_lite/ir/computation.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/name_table.h"

namespace xla_lite {
namespace {

int64_t ParameterNumber(const HloInstruction* parameter) {
  return parameter->Get(attr::kParameterNumber);
}

// A large computation's instructions are scattered over more memory than the
// caches hold, so a walk along the list asks for them ahead of time.
void PrefetchAfter(const std::vector<std::unique_ptr<HloInstruction>>& list,
                   const std::unique_ptr<HloInstruction>& current) {
  constexpr ptrdiff_t kAhead = 8;
  const std::unique_ptr<HloInstruction>* at = &current;
  if (list.data() + list.size() - at <= 2 * kAhead) return;
  const char* far = reinterpret_cast<const char*>(at[2 * kAhead].get());
  for (size_t offset = 0; offset < sizeof(HloInstruction); offset += 64)
    __builtin_prefetch(far + offset);
  __builtin_prefetch(at[kAhead]->operands().data());
}

}  // namespace

struct HloComputation::CallerSet {
  absl::flat_hash_map<HloInstruction*, int64_t> call_counts;
};

HloComputation::HloComputation(HloModule* parent, int64_t id, std::string name)
    : parent_(parent),
      id_(id),
      name_(std::move(name)),
      names_(std::make_unique<NameTable>()),
      callers_(std::make_unique<CallerSet>()) {}

HloComputation::~HloComputation() = default;

bool HloComputation::IsEntry() const { return parent_->entry() == this; }

HloInstruction* HloComputation::AddParameter(Shape shape,
                                             std::string_view name) {
  return AddInstruction(
      HloOpcode::kParameter, std::move(shape), {},
      AttributeMap().Set(attr::kParameterNumber, parameter_count()), {}, name);
}

void HloComputation::RemoveParameters(const std::vector<bool>& remove) {
  std::vector<HloInstruction*> kept;
  for (size_t i = 0; i < parameters_.size(); ++i) {
    if (remove[i]) {
      RemoveInstruction(parameters_[i]);
    } else {
      parameters_[i]->Set(attr::kParameterNumber,
                          static_cast<int64_t>(kept.size()));
      kept.push_back(parameters_[i]);
    }
  }
  parameters_ = std::move(kept);
}

HloInstruction* HloComputation::AddInstruction(HloOpcode opcode, Shape shape,
                                               InstructionSpan operands,
                                               AttributeMap attributes,
                                               ComputationSpan called,
                                               std::string_view name) {
  auto* instruction =
      new HloInstruction(opcode, std::move(shape), std::move(attributes));
  instruction->position_ = static_cast<int64_t>(instructions_.size());
  instructions_.emplace_back(instruction);
  ++live_count_;
  instruction->parent_ = this;
  instruction->id_ = parent_->next_instruction_id_++;
  instruction->name_ =
      names_->Claim(name.empty() ? OpcodeName(opcode) : name, instruction);
  instruction->SetOperands(operands);
  instruction->SetCalledComputations(called);
  if (opcode == HloOpcode::kParameter) {
    parameters_.insert(
        std::ranges::upper_bound(parameters_, ParameterNumber(instruction), {},
                                 ParameterNumber),
        instruction);
  }
  return instruction;
}

HloInstruction* HloComputation::AddCopyOf(const HloInstruction& original,
                                          InstructionSpan operands) {
  HloInstruction* copy = AddInstruction(
      original.opcode(), original.shape(), operands, original.attributes(),
      original.called_computations(), original.name());
  copy->set_location(original.location());
  return copy;
}

void HloComputation::RenameInstruction(HloInstruction* instruction,
                                       std::string_view name) {
  names_->Release(instruction->name_);
  instruction->name_ = names_->Claim(name, instruction);
}

void HloComputation::Detach(HloInstruction* instruction) {
  instruction->DropControlDependencies();
  instruction->SetOperands({});
  instruction->SetCalledComputations({});
  instruction->removed_ = true;
  --live_count_;
}

void HloComputation::RemoveInstruction(HloInstruction* instruction) {
  for (HloInstruction* successor : instruction->control_successors()) {
    for (HloInstruction* predecessor : instruction->control_predecessors())
      successor->AddControlPredecessor(predecessor);
  }
  names_->Release(instruction->name_);
  Detach(instruction);
}

namespace {

void InheritAnnotations(const HloInstruction& old, HloInstruction& heir) {
  AttributeMap& attributes = heir.mutable_attributes();
  if (!heir.Has(attr::kSharding) && old.Has(attr::kSharding) &&
      heir.shape().Compatible(old.shape()))
    attributes.CopyFrom(old.attributes(), attr::kSharding);
  // Those of a composite say what the call stands for.
  if (!heir.Has(attr::kFrontendAttributes) && !old.Get(attr::kIsComposite))
    attributes.CopyFrom(old.attributes(), attr::kFrontendAttributes);
}

// The one user of an operation in flight goes only if that operation can go
// too.
bool MustStay(const HloInstruction& unused) {
  for (const HloInstruction* step = &unused;; step = step->operand(0)) {
    if (step->IsRoot() || step->opcode() == HloOpcode::kParameter ||
        step->HasControlDependencies() || step->HasSideEffect())
      return true;
    if (!Awaits(step->opcode()) || step->operand_count() == 0) return false;
    if (!IsInFlight(step->operand(0)->opcode())) return true;
  }
}

}  // namespace

void HloComputation::RemoveIfUnused(HloInstruction* instruction) {
  std::vector<HloInstruction*> pending = {instruction};
  while (!pending.empty()) {
    HloInstruction* next = pending.back();
    pending.pop_back();
    if (next->removed() || !next->uses().empty() || MustStay(*next)) continue;
    pending.insert(pending.end(), next->operands().begin(),
                   next->operands().end());
    RemoveInstruction(next);
  }
}

void HloComputation::ReplaceInstruction(HloInstruction* old,
                                        HloInstruction* replacement) {
  if (old == replacement || old->IsMissing(replacement, "the replacement"))
    return;
  if (replacement->parent() != this || replacement->removed()) {
    return parent_->NoteSlip(
        "'" + old->name() + "' was to be replaced by '" + replacement->name() +
        (replacement->removed() ? "', which has been removed"
                                : "', which is in another computation"));
  }
  const bool is_newer = replacement->id() > old->id();
  if (is_newer) replacement->InheritProvenance(*old);
  const bool is_fresh = is_newer && replacement->uses().empty() &&
                        replacement->control_successors().empty();
  if (is_fresh) InheritAnnotations(*old, *replacement);
  for (HloInstruction* successor : old->control_successors()) {
    if (successor != replacement) successor->AddControlPredecessor(replacement);
  }
  for (HloInstruction* predecessor : old->control_predecessors()) {
    // Any other replacement may itself come before `predecessor`, so the order
    // is then kept from the side of those that follow.
    if (is_fresh) {
      replacement->AddControlPredecessor(predecessor);
      continue;
    }
    for (const HloUse& use : old->uses())
      use.user->AddControlPredecessor(predecessor);
    for (HloInstruction* successor : old->control_successors())
      successor->AddControlPredecessor(predecessor);
  }
  old->DropControlDependencies();
  old->ReplaceAllUsesWith(replacement);
  RemoveIfUnused(old);
}

std::vector<HloInstruction*> HloComputation::Instructions() const {
  std::vector<HloInstruction*> result;
  result.reserve(live_count_);
  const bool all_live = std::ssize(instructions_) == live_count_;
  for (const auto& instruction : instructions_) {
    if (all_live || !instruction->removed())
      result.push_back(instruction.get());
  }
  return result;
}

std::vector<HloInstruction*> HloComputation::PostOrder() const {
  struct Frame {
    HloInstruction* instruction;
    size_t next_input;
  };
  std::vector<HloInstruction*> order;
  order.reserve(live_count_);
  std::vector<char> seen(instructions_.size());
  std::vector<Frame> stack;
  const auto enter = [&](HloInstruction* instruction) {
    // An operand from another computation is for the verifier to report.
    if (instruction->parent_ != this || instruction->removed_ ||
        seen[instruction->position_])
      return;
    seen[instruction->position_] = true;
    stack.push_back({instruction, 0});
  };
  for (const auto& start : instructions_) {
    PrefetchAfter(instructions_, start);
    enter(start.get());
    while (!stack.empty()) {
      HloInstruction* top = stack.back().instruction;
      const size_t i = stack.back().next_input++;
      if (i < top->operands_.size()) {
        enter(top->operands_[i]);
      } else if (i - top->operands_.size() <
                 top->control_predecessors_.size()) {
        enter(top->control_predecessors_[i - top->operands_.size()]);
      } else {
        order.push_back(top);
        stack.pop_back();
      }
    }
  }
  return order;
}

void HloComputation::SetOrder(InstructionSpan order) {
  std::vector<std::unique_ptr<HloInstruction>> reordered;
  reordered.reserve(instructions_.size());
  for (HloInstruction* instruction : order)
    reordered.push_back(std::move(instructions_[instruction->position_]));
  for (auto& removed : instructions_) {
    if (removed != nullptr) reordered.push_back(std::move(removed));
  }
  instructions_ = std::move(reordered);
  Renumber();
}

void HloComputation::FreeRemoved() {
  if (static_cast<int64_t>(instructions_.size()) == live_count_) return;
  std::erase_if(instructions_,
                [](const auto& instruction) { return instruction->removed(); });
  Renumber();
}

void HloComputation::Renumber() {
  int64_t position = 0;
  for (const auto& instruction : instructions_)
    instruction->position_ = position++;
}

HloInstruction* HloComputation::FindInstruction(std::string_view name) const {
  return static_cast<HloInstruction*>(names_->Find(name));
}

void HloComputation::AddCaller(HloInstruction* caller) {
  ++callers_->call_counts[caller];
}

void HloComputation::RemoveCaller(HloInstruction* caller) {
  if (--callers_->call_counts[caller] == 0) callers_->call_counts.erase(caller);
}

std::vector<HloInstruction*> HloComputation::Callers() const {
  std::vector<HloInstruction*> callers;
  for (const auto& [caller, count] : callers_->call_counts)
    callers.insert(callers.end(), count, caller);
  std::ranges::sort(callers, {}, &HloInstruction::id);
  return callers;
}

bool HloComputation::IsFusionBody() const {
  return std::ranges::any_of(callers_->call_counts, [](const auto& entry) {
    return entry.first->opcode() == HloOpcode::kFusion;
  });
}

bool HloComputation::HasSideEffect() const {
  std::vector<const HloComputation*> pending = {this};
  absl::flat_hash_set<const HloComputation*> seen;
  while (!pending.empty()) {
    const HloComputation* computation = pending.back();
    pending.pop_back();
    for (const auto& instruction : computation->instructions_) {
      if (instruction->removed()) continue;
      if (instruction->HasOwnSideEffect()) return true;
      for (const HloComputation* callee : instruction->called_computations()) {
        if (seen.insert(callee).second) pending.push_back(callee);
      }
    }
  }
  return false;
}

}  // namespace xla_lite
