#include "xla_lite/analysis/indexing/reducer.h"

#include <cmath>
#include <limits>
#include <optional>

#include "xla_lite/ir/float_format.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite {
namespace {

// The lowest or the highest value of a real type.
Literal Extreme(PrimitiveType type, double sign) {
  if (type == PrimitiveType::kPred)
    return Literal::IntegerScalar(type, sign > 0 ? 1 : 0);
  const bool finite = IsFloat(type) && FloatFormatOf(type).specials !=
                                           FloatFormat::Specials::kIeee;
  return Literal::Scalar(
      type, sign * (finite ? LargestFinite(type)
                           : std::numeric_limits<double>::infinity()));
}

Literal NegativeZero(PrimitiveType type) {
  Literal zero = Literal::Scalar(type, -0.0);
  if (IsComplex(type)) zero.SetComplex(0, {-0.0, -0.0});
  return zero;
}

}  // namespace

std::optional<Literal> ReducerIdentity(const HloComputation& reducer) {
  const HloInstruction& root = *reducer.root();
  if (reducer.parameter_count() != 2 || root.operand_count() != 2 ||
      root.operand(0) == root.operand(1) ||
      root.operand(0)->opcode() != HloOpcode::kParameter ||
      root.operand(1)->opcode() != HloOpcode::kParameter) {
    return std::nullopt;
  }
  const PrimitiveType type = root.element_type();
  if (IsFloat(type) && !FloatFormatOf(type).has_sign) return std::nullopt;
  switch (root.opcode()) {
    case HloOpcode::kAdd:
      return NegativeZero(type);
    case HloOpcode::kMultiply:
      return Literal::IntegerScalar(type, 1);
    case HloOpcode::kOr:
    case HloOpcode::kXor:
      return Literal::IntegerScalar(type, 0);
    case HloOpcode::kAnd:
      return Literal::IntegerScalar(type, -1);
    case HloOpcode::kMaximum:
    case HloOpcode::kMinimum:
      if (IsComplex(type)) return std::nullopt;
      return Extreme(type, root.opcode() == HloOpcode::kMaximum ? -1 : 1);
    default:
      return std::nullopt;
  }
}

bool IsRoundedSum(const HloComputation& reducer) {
  const PrimitiveType type = reducer.root()->element_type();
  return IsSum(reducer) &&
         (IsComplex(type) || (IsFloat(type) && BitWidth(type) >= 32));
}

}  // namespace xla_lite
