#include "xla_lite/rewriting/loop_state.h"

#include <algorithm>

#include "xla_lite/rewriting/edits.h"

namespace xla_lite {

namespace {

HloInstruction* PackedOperand(const HloInstruction* tuple, int64_t index) {
  return tuple->opcode() == HloOpcode::kTuple ? tuple->operand(index) : nullptr;
}

// Leaves `tuple` with one `get-tuple-element` per element, and no other user.
std::vector<HloInstruction*> MakeReadersUnique(HloInstruction* tuple) {
  std::vector<HloInstruction*> readers(tuple->shape().tuple_size());
  std::vector<HloInstruction*> duplicates;
  for (HloInstruction* user : tuple->Users()) {
    if (user->opcode() != HloOpcode::kGetTupleElement) continue;
    HloInstruction*& reader = readers[user->Get(attr::kIndex)];
    if (reader == nullptr) {
      reader = user;
    } else {
      duplicates.push_back(user);
    }
  }
  for (int64_t i = 0; i < std::ssize(readers); ++i) {
    if (readers[i] == nullptr) readers[i] = AddGetTupleElement(tuple, i);
  }
  RedirectToElements(tuple, readers);
  for (HloInstruction* duplicate : duplicates) {
    tuple->parent()->RemoveInstruction(duplicate);
  }
  return readers;
}

// A `tuple` with the same value that is the editor's to change: `value` itself
// if nothing else needs it, or else a new one.
HloInstruction* PrivateTuple(HloInstruction* value) {
  return value->opcode() == HloOpcode::kTuple && HasOneConsumer(*value)
             ? value
             : AddTuple(value->parent(), Unpack(value));
}

// Removes the operands that `keep` does not mark, and returns them.
std::vector<HloInstruction*> DropOperands(HloInstruction* tuple,
                                          const std::vector<bool>& keep) {
  std::vector<HloInstruction*> kept;
  std::vector<HloInstruction*> dropped;
  for (int64_t i = 0; i < tuple->operand_count(); ++i) {
    (keep[i] ? kept : dropped).push_back(tuple->operand(i));
  }
  tuple->SetOperands(kept);
  return dropped;
}

}  // namespace

HloInstruction* InitialValue(const HloInstruction& loop, int64_t index) {
  return PackedOperand(loop.operand(0), index);
}

HloInstruction* NextValue(const HloInstruction& loop, int64_t index) {
  return PackedOperand(loop.while_body()->root(), index);
}

bool IsInvariant(const HloInstruction& loop, int64_t index) {
  const HloInstruction* next = NextValue(loop, index);
  return next == nullptr
             ? loop.while_body()->root()->opcode() == HloOpcode::kParameter
             : StateIndex(*next) == index;
}

int64_t StateIndex(const HloInstruction& value) {
  return value.opcode() == HloOpcode::kGetTupleElement &&
                 value.operand(0)->opcode() == HloOpcode::kParameter
             ? value.Get(attr::kIndex)
             : -1;
}

bool IsEditableLoop(const HloInstruction& loop) {
  // A pipelined loop passes operations in flight from trip to trip, and they
  // must stay whole.
  const auto is_asynchronous = [](const HloInstruction* i) {
    return Awaits(i->opcode())
               ? !IsInFlight(i->operand(0)->opcode())
               : IsInFlight(i->opcode()) && !i->uses().empty() &&
                     !Awaits(i->uses()[0].user->opcode());
  };
  if (std::ranges::any_of(loop.while_body()->Instructions(), is_asynchronous) ||
      std::ranges::any_of(loop.operand(0)->operands(), is_asynchronous))
    return false;
  return loop.shape().IsTuple() && !TouchesControlDependency(loop) &&
         !loop.operand(0)->HasControlDependencies() &&
         !loop.while_body()->root()->HasControlDependencies() &&
         !TouchesControlDependency(*loop.while_body()->parameter(0)) &&
         !TouchesControlDependency(*loop.while_condition()->parameter(0));
}

LoopEditor::LoopEditor(HloInstruction* loop)
    : loop_(loop),
      shapes_(loop->shape().tuple_shapes().begin(),
              loop->shape().tuple_shapes().end()) {
  in_body_ = MakeReadersUnique(OwnCallee(loop, 0)->parameter(0));
  in_condition_ = MakeReadersUnique(OwnCallee(loop, 1)->parameter(0));
  results_ = MakeReadersUnique(loop);
  body()->set_root(PrivateTuple(body()->root()));
  loop->SetOperand(0, PrivateTuple(loop->operand(0)));
}

int64_t LoopEditor::Append(HloInstruction* initial) {
  const int64_t index = std::ssize(shapes_);
  shapes_.push_back(initial->shape());
  const auto read = [&](HloInstruction* state) {
    return state->parent()->AddInstruction(
        HloOpcode::kGetTupleElement, initial->shape(), {state},
        AttributeMap().Set(attr::kIndex, index));
  };
  in_body_.push_back(read(body()->parameter(0)));
  in_condition_.push_back(read(condition()->parameter(0)));
  results_.push_back(read(loop_));
  loop_->operand(0)->AppendOperand(initial);
  body()->root()->AppendOperand(in_body_.back());
  return index;
}

void LoopEditor::SetNext(int64_t i, HloInstruction* value) {
  body()->root()->SetOperand(i, value);
}

void LoopEditor::Finish() {
  RemoveUnusedInstructions(*body());
  RemoveUnusedInstructions(*condition());
  std::vector<bool> keep(shapes_.size(), true);
  for (int64_t i = 0; i < std::ssize(shapes_); ++i) {
    if (!IsInvariant(*loop_, i)) continue;
    keep[i] = next(i)->uses().size() > 1 || !in_condition(i)->removed();
    if (!keep[i] || shapes_[i].IsArray()) RedirectUses(result(i), initial(i));
  }

  DropOperands(body()->root(), keep);
  const std::vector<HloInstruction*> dropped =
      DropOperands(loop_->operand(0), keep);
  for (HloInstruction* state :
       {body()->parameter(0), condition()->parameter(0), loop_}) {
    state->set_shape(Shape::Tuple(shapes_));
    DropTupleElements(state, keep);
  }
  SetTupleShape(body()->root(), loop_->shape());
  SetTupleShape(loop_->operand(0), loop_->shape());
  for (HloInstruction* value : dropped) loop_->parent()->RemoveIfUnused(value);
}

}  // namespace xla_lite
