#include "xla_lite/passes/simplifier/rewriting.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/float_format.h"
#include "xla_lite/passes/simplifier/value_facts.h"

namespace xla_lite::simplifier {

namespace {

// The most instructions that ApplyToArrays copies.
constexpr int64_t kMaxExpressionSize = 32;

}  // namespace

HloInstruction* OperandIf(const HloInstruction& user, int64_t i,
                          HloOpcode opcode) {
  HloInstruction* operand = user.operand(i);
  return operand->opcode() == opcode ? operand : nullptr;
}

HloInstruction* OwnOperandIf(const HloInstruction& user, int64_t i,
                             HloOpcode opcode) {
  HloInstruction* operand = OperandIf(user, i, opcode);
  return operand != nullptr && operand->SoleUser() != nullptr &&
                 !operand->HasControlDependencies()
             ? operand
             : nullptr;
}

bool IsArithmetic(HloOpcode opcode) {
  return IsElementwise(opcode) && opcode != kCopy;
}

bool IsConstantLike(const HloInstruction& x) {
  return (x.opcode() == kBroadcast ? *x.operand(0) : x).opcode() == kConstant;
}

bool IsEitherZero(const HloInstruction& x) {
  return IsSplat(x, 0) || IsSplat(x, -0.0);
}

bool SameValue(const HloInstruction& x, const HloInstruction& y) {
  if (&x == &y) return true;
  const Literal* first = SplatValue(x);
  const Literal* second = SplatValue(y);
  return first != nullptr && second != nullptr &&
         first->Element(0) == second->Element(0);
}

bool IsIdentityOf(HloOpcode opcode, const HloInstruction& x) {
  const Literal* value = SplatValue(x);
  const Domain domain = DomainOf(x.shape());
  if (value == nullptr || (domain & kOrdered) == 0) return false;
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const PrimitiveType type = x.element_type();
  switch (opcode) {
    case kAdd:
    case kOr:
    case kXor:
      return IsSplat(x, -0.0);
    case kMultiply:
      return IsSplat(x, 1);
    case kAnd:
      return IntegerAt(*value, 0) ==
             (IsSignedInteger(type) ? -1 : RangeOfType(type).max);
    case kMaximum:
      return domain == kFloats ? IsSplat(x, -kInfinity)
                               : IntegerAt(*value, 0) == RangeOfType(type).min;
    case kMinimum:
      return domain == kFloats ? IsSplat(x, kInfinity)
                               : IntegerAt(*value, 0) == RangeOfType(type).max;
    default:
      return false;
  }
}

HloInstruction* Fill(Builder& b, const Literal& value, IntSpan sizes) {
  if (Product(sizes) == 1) {
    return b.Constant(
        value.Reinterpret(Shape(value.shape().element_type(), sizes)));
  }
  return b.Broadcast(b.Constant(value.Element(0)), sizes);
}

AttributeMap VariantAttributes(const HloInstruction& x) {
  AttributeMap attributes = x.attributes();
  attributes.Erase(attr::kSharding).Erase(attr::kOrigin);
  return attributes;
}

HloInstruction* Variant(Builder& b, const HloInstruction& x, IntSpan sizes,
                        InstructionSpan operands) {
  return b.Op(x.opcode(), Shape(x.element_type(), sizes), operands,
              VariantAttributes(x), x.called_computations());
}

HloInstruction* WithOperands(Builder& b, const HloInstruction& x,
                             InstructionSpan operands) {
  return Variant(b, x, Sizes(&x), operands);
}

HloInstruction* MoveElementwise(
    Builder& b, const HloInstruction& x, IntSpan sizes,
    absl::FunctionRef<HloInstruction*(HloInstruction*)> move) {
  const std::vector<HloInstruction*>& operands = x.operands();
  std::vector<HloInstruction*> moved;
  for (HloInstruction* operand : operands) {
    const size_t first =
        std::find(operands.begin(), operands.end(), operand) - operands.begin();
    if (first < moved.size()) {
      moved.push_back(moved[first]);
    } else {
      moved.push_back(Rank(operand) < Rank(&x) ? operand : move(operand));
    }
  }
  return Variant(b, x, sizes, moved);
}

bool IsAscending(IntSpan values) {
  return std::is_sorted(values.begin(), values.end());
}

IntList SortingOrder(IntSpan values) {
  IntList order = Sequence(std::ssize(values));
  std::sort(order.begin(), order.end(),
            [&](int64_t i, int64_t j) { return values[i] < values[j]; });
  return order;
}

IntList PositionsIn(IntSpan list, IntSpan values) {
  IntList positions;
  for (int64_t value : values) positions.push_back(IndexOf(list, value));
  return positions;
}

IntList WideDimensions(IntSpan sizes) {
  IntList wide;
  for (int64_t d = 0; d < std::ssize(sizes); ++d) {
    if (sizes[d] != 1) wide.push_back(d);
  }
  return wide;
}

IntList Squeezed(IntSpan sizes) { return Pick(sizes, WideDimensions(sizes)); }

bool IsUnitReshape(const HloInstruction& x) {
  return x.opcode() == kReshape &&
         Squeezed(Sizes(&x)) == Squeezed(Sizes(x.operand(0)));
}

std::vector<ReshapeGroup> ReshapeGroups(IntSpan from, IntSpan to) {
  const IntList wide_from = WideDimensions(from);
  const IntList wide_to = WideDimensions(to);
  std::vector<ReshapeGroup> groups;
  int64_t count_from = 1;
  int64_t count_to = 1;
  for (size_t i = 0, j = 0; i < wide_from.size() || j < wide_to.size();) {
    if (count_from == count_to) groups.emplace_back();
    if (count_from <= count_to) {
      groups.back().from.push_back(wide_from[i]);
      count_from *= from[wide_from[i++]];
    } else {
      groups.back().to.push_back(wide_to[j]);
      count_to *= to[wide_to[j++]];
    }
  }
  return groups;
}

std::optional<IntList> DimensionsAfterReshape(IntSpan from, IntSpan to,
                                              IntSpan dimensions) {
  IntList after;
  for (const ReshapeGroup& group : ReshapeGroups(from, to)) {
    const bool chosen = Contains(dimensions, group.from[0]);
    for (int64_t d : group.from) {
      if (Contains(dimensions, d) != chosen) return std::nullopt;
    }
    if (chosen) after = Join(after, group.to);
  }
  return after;
}

HloInstruction* SortedBroadcast(Builder& b, HloInstruction* x, IntSpan sizes,
                                IntSpan dimensions) {
  const IntList order = SortingOrder(dimensions);
  return b.Broadcast(b.Transpose(x, order), sizes, Pick(dimensions, order));
}

HloInstruction* NarrowBroadcast(Builder& b, const HloInstruction& broadcast,
                                IntSpan kept) {
  return b.Broadcast(broadcast.operand(0), Pick(Sizes(&broadcast), kept),
                     PositionsIn(kept, Dimensions(&broadcast)));
}

bool Crops(const Padding& padding) {
  return std::any_of(
      padding.begin(), padding.end(),
      [](const PaddingDimension& d) { return d.low < 0 || d.high < 0; });
}

bool IsUnpadded(const WindowDimension& window) {
  return window.padding_low == 0 && window.padding_high == 0 &&
         window.base_dilation == 1;
}

bool AbsorbPadding(const PaddingDimension& padding, WindowDimension& window) {
  // Padding after cropping would bring the cropped elements back.
  if (padding.low < 0 || padding.high < 0) return false;
  window.padding_low += padding.low * window.base_dilation;
  window.padding_high += padding.high * window.base_dilation;
  window.base_dilation *= padding.interior + 1;
  return true;
}

bool IsScalarExpression(const HloComputation& computation,
                        InstructionSpan arguments) {
  if (computation.instruction_count() > kMaxExpressionSize ||
      computation.parameter_count() != std::ssize(arguments)) {
    return false;
  }
  for (const HloInstruction* x : computation.Instructions()) {
    if (x->HasControlDependencies()) return false;
    if (x->IsRoot() && x->opcode() == kTuple) continue;
    if (!x->shape().IsScalar()) return false;
    if (x->opcode() == kParameter) {
      if (x->element_type() !=
          arguments[x->Get(attr::kParameterNumber)]->element_type())
        return false;
    } else if (!IsElementwise(x->opcode()) && SplatValue(*x) == nullptr) {
      return false;
    }
  }
  return true;
}

HloInstruction* ApplyToArrays(Builder& b, const HloComputation& computation,
                              InstructionSpan arguments) {
  if (!b.status().ok()) return nullptr;
  const IntList& sizes = Sizes(arguments[0]);
  // Builds only what the root needs. The computation's size bounds the depth.
  std::vector<std::pair<const HloInstruction*, HloInstruction*>> applied;
  auto apply = [&](auto& self, const HloInstruction* x) -> HloInstruction* {
    if (x->opcode() == kParameter)
      return arguments[x->Get(attr::kParameterNumber)];
    for (const auto& [original, array] : applied) {
      if (original == x) return array;
    }
    if (const Literal* value = SplatValue(*x)) {
      return applied.emplace_back(x, Fill(b, *value, sizes)).second;
    }
    std::vector<HloInstruction*> operands;
    for (const HloInstruction* operand : x->operands())
      operands.push_back(self(self, operand));
    HloInstruction* array = x->opcode() == kTuple
                                ? b.Tuple(operands)
                                : Variant(b, *x, sizes, operands);
    return applied.emplace_back(x, array).second;
  };
  return apply(apply, computation.root());
}

void RemoveIgnored(Builder& b, InstructionSpan arguments,
                   const HloInstruction* result) {
  if (!b.status().ok()) return;
  for (HloInstruction* argument : arguments) {
    if (argument != result) b.computation()->RemoveIfUnused(argument);
  }
}

}  // namespace xla_lite::simplifier
