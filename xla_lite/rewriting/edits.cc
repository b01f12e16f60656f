#include "xla_lite/rewriting/edits.h"

#include <algorithm>
#include <utility>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/clone.h"

namespace xla_lite {

namespace {

bool IsGetTupleElement(const HloInstruction* instruction) {
  return instruction->opcode() == HloOpcode::kGetTupleElement;
}

}  // namespace

HloInstruction* RedirectUses(HloInstruction* old, HloInstruction* replacement) {
  HloInstruction* copy = nullptr;
  if (old->shape().IsArray() && old->shape() != replacement->shape()) {
    for (HloInstruction* user : old->Users()) {
      if (user->opcode() != HloOpcode::kBitcast) continue;
      if (copy == nullptr) copy = AddLayoutCopy(replacement, old->shape());
      user->SetOperand(0, copy);
    }
  }
  old->ReplaceAllUsesWith(replacement);
  return copy;
}

void RedirectToElements(HloInstruction* old, InstructionSpan elements) {
  HloInstruction* whole = nullptr;
  const auto get_whole = [&] {
    if (whole == nullptr) whole = AddTuple(old->parent(), elements);
    return whole;
  };
  for (const HloUse& use : std::vector<HloUse>(old->uses())) {
    if (IsGetTupleElement(use.user)) {
      RedirectUses(use.user, elements[use.user->Get(attr::kIndex)]);
    } else {
      use.user->SetOperand(use.operand_index, get_whole());
    }
  }
  if (old->IsRoot()) old->parent()->set_root(get_whole());
}

HloInstruction* AddTuple(HloComputation* computation,
                         InstructionSpan elements) {
  std::vector<Shape> shapes;
  shapes.reserve(elements.size());
  for (const HloInstruction* element : elements) {
    shapes.push_back(element->shape());
  }
  return computation->AddInstruction(HloOpcode::kTuple,
                                     Shape::Tuple(std::move(shapes)), elements);
}

HloInstruction* AddGetTupleElement(HloInstruction* tuple, int64_t index) {
  return tuple->parent()->AddInstruction(
      HloOpcode::kGetTupleElement, tuple->shape().tuple_shape(index), {tuple},
      AttributeMap().Set(attr::kIndex, index));
}

HloInstruction* AddLayoutCopy(HloInstruction* array, const Shape& shape) {
  return array->parent()->AddInstruction(HloOpcode::kCopy, shape, {array});
}

std::vector<HloInstruction*> Unpack(HloInstruction* tuple) {
  if (tuple->opcode() == HloOpcode::kTuple) return tuple->operands();
  std::vector<HloInstruction*> elements;
  for (int64_t i = 0; i < tuple->shape().tuple_size(); ++i) {
    elements.push_back(AddGetTupleElement(tuple, i));
  }
  return elements;
}

Shape RowMajor(const Shape& shape) {
  if (!shape.IsTuple()) {
    Shape result = shape;
    if (shape.IsArray()) result.set_layout(Layout::RowMajor(shape.rank()));
    return result;
  }
  std::vector<Shape> elements;
  for (const Shape& element : shape.tuple_shapes()) {
    elements.push_back(RowMajor(element));
  }
  return Shape::Tuple(std::move(elements));
}

bool IsElementOf(const HloInstruction* value, const HloInstruction* tuple,
                 int64_t index) {
  return IsGetTupleElement(value) && value->operand(0) == tuple &&
         value->Get(attr::kIndex) == index;
}

bool HasOneConsumer(const HloInstruction& value) {
  return value.uses().size() == (value.IsRoot() ? 0 : 1);
}

bool IsOnlyReadByElement(const HloInstruction& tuple) {
  return !tuple.IsRoot() &&
         std::ranges::all_of(tuple.uses(), IsGetTupleElement, &HloUse::user);
}

bool TouchesControlDependency(const HloInstruction& instruction) {
  return instruction.HasControlDependencies() ||
         std::ranges::any_of(instruction.uses(),
                             &HloInstruction::HasControlDependencies,
                             &HloUse::user);
}

void SetTupleShape(HloInstruction* tuple, Shape shape) {
  tuple->set_shape(std::move(shape));
  tuple->mutable_attributes()
      .Erase(attr::kSharding)
      .Erase(attr::kOrigin)
      .Erase(attr::kParameterReplication)
      .Erase(attr::kBackendConfig);
}

void DropTupleElements(HloInstruction* tuple, const std::vector<bool>& keep) {
  std::vector<Shape> shapes;
  IntList new_index;
  for (size_t i = 0; i < keep.size(); ++i) {
    new_index.push_back(std::ssize(shapes));
    if (keep[i]) shapes.push_back(tuple->shape().tuple_shapes()[i]);
  }
  for (HloInstruction* reader : tuple->Users()) {
    if (reader->uses().empty() && !reader->IsRoot()) {
      tuple->parent()->RemoveInstruction(reader);
    } else {
      reader->Set(attr::kIndex, new_index[reader->Get(attr::kIndex)]);
    }
  }
  SetTupleShape(tuple, Shape::Tuple(std::move(shapes)));
}

HloInstruction* AddTupleOfKept(HloInstruction* tuple,
                               const std::vector<bool>& keep) {
  std::vector<HloInstruction*> kept;
  for (int64_t i = 0; i < std::ssize(keep); ++i) {
    if (!keep[i]) continue;
    kept.push_back(tuple->opcode() == HloOpcode::kTuple
                       ? tuple->operand(i)
                       : AddGetTupleElement(tuple, i));
  }
  return AddTuple(tuple->parent(), kept);
}

HloComputation* CloneShallow(const HloComputation& computation) {
  CloneContext context(computation.parent());
  for (const HloInstruction* instruction : computation.Instructions()) {
    if (instruction->opcode() == HloOpcode::kFusion) continue;
    for (HloComputation* callee : instruction->called_computations()) {
      context.Map(callee, callee);
    }
  }
  return context.CloneComputation(computation);
}

HloComputation* OwnCallee(HloInstruction* caller, int64_t index) {
  const HloComputation* callee = caller->called_computations()[index];
  const std::vector<HloInstruction*> sites = callee->Callers();
  size_t sharers = sites.size();
  // Its peers would each have to list the callers again, so they go along.
  for (HloInstruction* site : sites) {
    if (site->opcode() != caller->opcode()) continue;
    for (int64_t i = 0; i < std::ssize(site->called_computations()); ++i) {
      if (sharers == 1 || site->called_computations()[i] != callee) continue;
      site->SetCalledComputation(i, CloneShallow(*callee));
      --sharers;
    }
  }
  return caller->called_computations()[index];
}

bool RemoveUnusedInstructions(HloComputation& computation) {
  const int64_t count = computation.instruction_count();
  for (HloInstruction* instruction : computation.Instructions()) {
    if (instruction->uses().empty()) computation.RemoveIfUnused(instruction);
  }
  return computation.instruction_count() != count;
}

bool RewriteUntilStable(HloModule& module, HloOpcode opcode,
                        absl::FunctionRef<bool(HloInstruction*)> rewrite) {
  for (bool changed = false;; changed = true) {
    bool progress = false;
    for (const HloComputation* computation : module.NonFusionPostOrder()) {
      for (HloInstruction* instruction : computation->PostOrder()) {
        if (instruction->opcode() != opcode) continue;
        while (!instruction->removed() && rewrite(instruction)) progress = true;
      }
    }
    if (!progress) return changed;
    module.RemoveUnreachableComputations();
  }
}

}  // namespace xla_lite
