#include "xla_lite/passes/constant_folding.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/edits.h"

namespace xla_lite {

namespace {

constexpr int64_t kMaxElements = 4096;
// A result may have this many elements even if it comes from fewer.
constexpr int64_t kAlwaysSmall = 16;
constexpr int64_t kMaxCalledInstructions = 256;
constexpr int64_t kStepBudget = 8 * kMaxElements;

bool IsFoldable(HloOpcode opcode) {
  using enum HloOpcode;
  switch (opcode) {
    case kBitcast:
    case kBitcastConvert:
    case kCholesky:
    case kConcatenate:
    case kConvolution:
    case kCopy:
    case kDot:
    case kDynamicSlice:
    case kDynamicUpdateSlice:
    case kGather:
    case kMap:
    case kPad:
    case kReduce:
    case kReduceWindow:
    case kReshape:
    case kReverse:
    case kScatter:
    case kSlice:
    case kSort:
    case kTopk:
    case kTranspose:
    case kTriangularSolve:
      return true;
    default:
      return IsElementwise(opcode);
  }
}

// A call is foldable if all that it runs is. `budget` bounds the search.
bool IsFoldable(const HloInstruction& instruction, int64_t& budget) {
  if (instruction.opcode() != HloOpcode::kCall)
    return IsFoldable(instruction.opcode());
  budget -= instruction.callee()->instruction_count();
  return budget >= 0 &&
         std::ranges::all_of(
             instruction.callee()->Instructions(),
             [&](const HloInstruction* inner) {
               using enum HloOpcode;
               constexpr HloOpcode kPlumbing[] = {kBroadcast,       kConstant,
                                                  kGetTupleElement, kIota,
                                                  kParameter,       kTuple};
               return std::ranges::count(kPlumbing, inner->opcode()) > 0 ||
                      IsFoldable(*inner, budget);
             });
}

bool IsConstant(const HloInstruction* value) {
  return value->opcode() == HloOpcode::kConstant && value->Has(attr::kLiteral);
}

// The constant that `value` is or broadcasts, or null.
const HloInstruction* SourceConstant(const HloInstruction* value) {
  if (value->opcode() == HloOpcode::kBroadcast) value = value->operand(0);
  return IsConstant(value) && value->shape().IsArray() ? value : nullptr;
}

bool IsKnown(const HloInstruction* value) {
  return value->opcode() == HloOpcode::kIota || SourceConstant(value);
}

bool IsSplat(const HloInstruction* value) {
  const HloInstruction* source = SourceConstant(value);
  return source != nullptr && source->shape().ElementCount() == 1;
}

absl::StatusOr<Literal> KnownValue(const HloInstruction& value) {
  if (IsConstant(&value)) return value.Get(attr::kLiteral);
  if (value.opcode() == HloOpcode::kIota)
    return InterpretInstruction(value, {});
  return InterpretInstruction(value, {value.operand(0)->Get(attr::kLiteral)});
}

int64_t LeafElementCount(const Shape& shape) {
  int64_t count = 0;
  for (const Shape& leaf : shape.Leaves()) {
    count += std::min(leaf.ElementCount(), kMaxElements + 1);
  }
  return count;
}

bool IsWorthEvaluating(const HloInstruction& instruction) {
  int64_t stored = 0;
  for (const HloInstruction* operand : instruction.operands()) {
    if (operand->shape().ElementCount() > kMaxElements) return false;
    if (const HloInstruction* source = SourceConstant(operand)) {
      stored += source->shape().ElementCount();
    }
  }
  return LeafElementCount(instruction.shape()) <=
         std::clamp(stored, kAlwaysSmall, kMaxElements);
}

std::optional<Literal> Evaluate(const HloInstruction& instruction) {
  std::vector<Literal> operands;
  for (const HloInstruction* operand : instruction.operands()) {
    absl::StatusOr<Literal> value = KnownValue(*operand);
    if (!value.ok()) return std::nullopt;
    operands.push_back(*std::move(value));
  }
  absl::StatusOr<Literal> result =
      InterpretInstruction(instruction, operands, {.step_budget = kStepBudget});
  return result.ok() ? std::optional(*std::move(result)) : std::nullopt;
}

HloInstruction* AddConstant(HloComputation* computation, const Shape& shape,
                            const Literal& value) {
  return computation->AddInstruction(
      HloOpcode::kConstant, shape, {},
      AttributeMap().Set(attr::kLiteral, value.Reinterpret(shape)));
}

// Every element of an elementwise operation on splats is the same operation on
// scalars, which is built in a module of its own.
std::optional<Literal> EvaluateOneElement(const HloInstruction& instruction) {
  HloModule module("scratch");
  HloComputation* scratch = module.AddComputation("scratch");
  std::vector<HloInstruction*> operands;
  for (const HloInstruction* operand : instruction.operands()) {
    operands.push_back(
        AddConstant(scratch, Shape::Scalar(operand->element_type()),
                    SourceConstant(operand)->Get(attr::kLiteral)));
  }
  return Evaluate(*scratch->AddInstruction(
      instruction.opcode(), Shape::Scalar(instruction.element_type()), operands,
      instruction.attributes()));
}

HloInstruction* AddSplat(HloComputation* computation, const Shape& shape,
                         const Literal& scalar) {
  if (shape.ElementCount() == 1) return AddConstant(computation, shape, scalar);
  return computation->AddInstruction(
      HloOpcode::kBroadcast, shape,
      {AddConstant(computation, scalar.shape(), scalar)},
      AttributeMap().Set(attr::kDimensions, {}));
}

HloInstruction* AddValue(HloComputation* computation, const Shape& shape,
                         const Literal& value) {
  if (shape.IsArray()) {
    return value.IsSplat() ? AddSplat(computation, shape, value.Element(0))
                           : AddConstant(computation, shape, value);
  }
  std::vector<HloInstruction*> elements;
  for (int64_t i = 0; i < shape.tuple_size(); ++i) {
    elements.push_back(
        AddValue(computation, shape.tuple_shape(i), value.tuple_elements()[i]));
  }
  return AddTuple(computation, elements);
}

// What `instruction` folds to, or null.
HloInstruction* Fold(const HloInstruction& instruction) {
  HloComputation* computation = instruction.parent();
  const Shape& shape = instruction.shape();
  if (shape.IsTuple() && IsConstant(&instruction)) {
    return AddValue(computation, shape, instruction.Get(attr::kLiteral));
  }
  int64_t budget = kMaxCalledInstructions;
  if (!std::ranges::all_of(instruction.operands(), IsKnown) ||
      !IsFoldable(instruction, budget) || !shape.IsStatic() ||
      instruction.HasSideEffect()) {
    return nullptr;
  }
  if (IsElementwise(instruction.opcode()) &&
      std::ranges::all_of(instruction.operands(), IsSplat)) {
    const std::optional<Literal> scalar = EvaluateOneElement(instruction);
    return scalar ? AddSplat(computation, shape, *scalar) : nullptr;
  }
  if (IsWorthEvaluating(instruction)) {
    const std::optional<Literal> value = Evaluate(instruction);
    return value ? AddValue(computation, shape, *value) : nullptr;
  }
  // With a second user, the program would hold the constant twice.
  if (instruction.opcode() == HloOpcode::kReshape &&
      IsConstant(instruction.operand(0)) &&
      instruction.operand(0)->SoleUser() != nullptr) {
    return AddConstant(computation, shape,
                       instruction.operand(0)->Get(attr::kLiteral));
  }
  return nullptr;
}

// Lets the readers of a folded tuple see the constants in it.
void ForwardElements(HloInstruction* tuple) {
  for (HloInstruction* reader : tuple->Users()) {
    if (reader->opcode() != HloOpcode::kGetTupleElement ||
        reader->HasControlDependencies() || reader->removed()) {
      continue;
    }
    HloInstruction* element = tuple->operand(reader->Get(attr::kIndex));
    RedirectUses(reader, element);
    tuple->parent()->RemoveIfUnused(reader);
    if (element->opcode() == HloOpcode::kTuple) ForwardElements(element);
  }
}

// Gives a computation its own copy of each small constant that all its callers
// pass.
bool SinkArguments(HloComputation& callee) {
  const std::vector<HloInstruction*> callers = callee.Callers();
  if (callers.empty() || callee.IsEntry() ||
      std::ranges::any_of(callers, [](const HloInstruction* caller) {
        return caller->opcode() != HloOpcode::kCall ||
               caller->Get(attr::kIsComposite) ||
               caller->parent()->IsFusionBody();
      }))
    return false;
  bool changed = false;
  for (int64_t i = 0; i < callee.parameter_count(); ++i) {
    HloInstruction* parameter = callee.parameter(i);
    const Literal& value = callers[0]->operand(i)->Get(attr::kLiteral);
    if (parameter->uses().empty() || !parameter->shape().IsArray() ||
        parameter->shape().ElementCount() > kAlwaysSmall ||
        !std::ranges::all_of(callers, [&](const HloInstruction* caller) {
          return IsConstant(caller->operand(i)) &&
                 caller->operand(i)->Get(attr::kLiteral) == value;
        }))
      continue;
    parameter->ReplaceAllUsesWith(
        AddConstant(&callee, parameter->shape(), value));
    changed = true;
  }
  return changed;
}

bool FoldIn(HloComputation& computation) {
  bool changed = SinkArguments(computation);
  for (HloInstruction* instruction : computation.PostOrder()) {
    if (instruction->removed() || instruction->HasControlDependencies())
      continue;
    HloInstruction* folded = Fold(*instruction);
    if (folded == nullptr) continue;
    computation.ReplaceInstruction(instruction, folded);
    if (folded->opcode() == HloOpcode::kTuple) ForwardElements(folded);
    changed = true;
  }
  return changed;
}

}  // namespace

absl::StatusOr<bool> FoldConstants(HloModule& module) {
  bool changed = false;
  // Callers first, whose constants then reach their callees.
  const std::vector<HloComputation*> order = module.NonFusionPostOrder();
  for (HloComputation* computation : std::views::reverse(order))
    changed |= FoldIn(*computation);
  if (changed) module.RemoveUnreachableComputations();
  return changed;
}

XLA_LITE_REGISTER_PASS("constant_folding",
                       "Computes small constant expressions.", FoldConstants);

}  // namespace xla_lite
