#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

#include "xla_lite/ir/float_format.h"
#include "xla_lite/passes/simplifier/rewriting.h"
#include "xla_lite/passes/simplifier/value_facts.h"

namespace xla_lite::simplifier {
namespace {

// After this, other rules look for constants on the right only.
HloInstruction* ConstantToRight(HloInstruction& x, Builder& b) {
  if (!IsConstantLike(*x.operand(0)) || IsConstantLike(*x.operand(1)))
    return nullptr;
  return WithOperands(b, x, {x.operand(1), x.operand(0)});
}

HloInstruction* RightIdentity(HloInstruction& x, Builder&) {
  return IsIdentityOf(x.opcode(), *x.operand(1)) ? x.operand(0) : nullptr;
}

// Adding +0 only turns -0 into +0.
HloInstruction* AddZeroToSignless(HloInstruction& add, Builder&) {
  return IsSplat(*add.operand(1), 0) && IsNeverNegativeZero(*add.operand(0))
             ? add.operand(0)
             : nullptr;
}

HloInstruction* DropEitherZero(HloInstruction& x, Builder&) {
  return IsEitherZero(*x.operand(1)) ? x.operand(0) : nullptr;
}

HloInstruction* AddNegation(HloInstruction& add, Builder& b) {
  HloInstruction* x = nullptr;
  HloInstruction* y = nullptr;
  if (!Match(add, m::Add(m::Any(&x), m::Negate(m::Any(&y))))) return nullptr;
  return b.Subtract(x, y);
}

// Integers wrap, so their sums and products regroup freely.
HloInstruction* MergeConstants(HloInstruction& outer, Builder& b) {
  const HloInstruction* inner = OperandIf(outer, 0, outer.opcode());
  if (inner == nullptr) return nullptr;
  const Literal* first = SplatValue(*inner->operand(1));
  const Literal* second = SplatValue(*outer.operand(1));
  if (first == nullptr || second == nullptr) return nullptr;
  const bool sum = outer.opcode() == kAdd;
  HloInstruction* merged = nullptr;
  if (IsFloat(outer.element_type())) {
    const double p = first->GetDouble(0);
    const double q = second->GetDouble(0);
    merged = b.SplatLike(&outer, sum ? p + q : p * q);
  } else {
    const uint64_t p = first->GetBits(0);
    const uint64_t q = second->GetBits(0);
    merged =
        b.IntegerSplatLike(&outer, static_cast<int64_t>(sum ? p + q : p * q));
  }
  return b.Binary(outer.opcode(), inner->operand(0), merged);
}

HloInstruction* NegatedSplat(Builder& b, const HloInstruction& like,
                             const Literal& value) {
  if (IsFloat(like.element_type()))
    return b.SplatLike(&like, -value.GetDouble(0));
  return b.IntegerSplatLike(&like, static_cast<int64_t>(-value.GetBits(0)));
}

HloInstruction* SubtractZero(HloInstruction& subtract, Builder&) {
  return IsSplat(*subtract.operand(1), 0) ? subtract.operand(0) : nullptr;
}

HloInstruction* SubtractConstant(HloInstruction& subtract, Builder& b) {
  const Literal* value = SplatValue(*subtract.operand(1));
  if (value == nullptr) return nullptr;
  return b.Add(subtract.operand(0), NegatedSplat(b, subtract, *value));
}

// +0 - +0 is +0, so among floats only -0 will do.
HloInstruction* SubtractFromZero(HloInstruction& subtract, Builder& b) {
  if (!IsSplat(*subtract.operand(0), -0.0)) return nullptr;
  return b.Unary(kNegate, subtract.operand(1));
}

HloInstruction* SubtractSelf(HloInstruction& subtract, Builder& b) {
  return subtract.operand(0) == subtract.operand(1) ? b.SplatLike(&subtract, 0)
                                                    : nullptr;
}

HloInstruction* SubtractNegation(HloInstruction& subtract, Builder& b) {
  const HloInstruction* negate = OperandIf(subtract, 1, kNegate);
  return negate != nullptr ? b.Add(subtract.operand(0), negate->operand(0))
                           : nullptr;
}

HloInstruction* CancelTerm(HloInstruction& x, Builder&) {
  HloInstruction* kept = nullptr;
  HloInstruction* term = nullptr;
  if (x.opcode() == kSubtract) {
    return Match(*x.operand(0), m::Add(m::Any(&kept), m::Is(x.operand(1))))
               ? kept
               : nullptr;
  }
  return Match(x, m::Add(m::Subtract(m::Any(&kept), m::Any(&term)),
                         m::Same(&term)))
             ? kept
             : nullptr;
}

HloInstruction* MultiplyByZero(HloInstruction& multiply, Builder&) {
  return IsEitherZero(*multiply.operand(1)) ? multiply.operand(1) : nullptr;
}

// The lowest integer divided by -1 is itself, as is its negation.
HloInstruction* ByMinusOne(HloInstruction& x, Builder& b) {
  return IsSplat(*x.operand(1), -1) ? b.Unary(kNegate, x.operand(0)) : nullptr;
}

HloInstruction* MultiplyNegations(HloInstruction& multiply, Builder& b) {
  const HloInstruction* first = OperandIf(multiply, 0, kNegate);
  const HloInstruction* second = OperandIf(multiply, 1, kNegate);
  if (first == nullptr || second == nullptr) return nullptr;
  return b.Multiply(first->operand(0), second->operand(0));
}

HloInstruction* NegationIntoFactor(HloInstruction& multiply, Builder& b) {
  const HloInstruction* negate = OperandIf(multiply, 0, kNegate);
  const Literal* factor = SplatValue(*multiply.operand(1));
  if (negate == nullptr || factor == nullptr) return nullptr;
  return b.Multiply(negate->operand(0), NegatedSplat(b, multiply, *factor));
}

HloInstruction* SquareOfAbs(HloInstruction& multiply, Builder& b) {
  const HloInstruction* abs = OperandIf(multiply, 0, kAbs);
  if (abs == nullptr || abs != multiply.operand(1) ||
      IsComplex(abs->operand(0)->element_type()))
    return nullptr;
  return b.Multiply(abs->operand(0), abs->operand(0));
}

HloInstruction* MultiplyByMask(HloInstruction& multiply, Builder& b) {
  HloInstruction* x = nullptr;
  HloInstruction* mask = nullptr;
  const auto is_pred = [](HloInstruction* p) {
    return p->element_type() == PrimitiveType::kPred;
  };
  if (!Match(multiply,
             m::Multiply(m::Any(&x), m::Convert(m::Capture(&mask, is_pred)))))
    return nullptr;
  return b.Select(mask, x, b.SplatLike(x, 0));
}

HloInstruction* DivideByOne(HloInstruction& divide, Builder&) {
  return IsSplat(*divide.operand(1), 1) ? divide.operand(0) : nullptr;
}

// The divisor, if neither it nor its reciprocal is subnormal or out of range.
std::optional<double> InvertibleDivisor(const HloInstruction& divide) {
  const Literal* value = SplatValue(*divide.operand(1));
  if (value == nullptr) return std::nullopt;
  const double divisor = value->GetDouble(0);
  const double smallest =
      std::ldexp(1.0, 1 - FloatFormatOf(divide.element_type()).bias);
  if (std::abs(divisor) >= smallest && std::abs(1 / divisor) >= smallest)
    return divisor;
  return std::nullopt;
}

HloInstruction* DivideByConstant(HloInstruction& divide, Builder& b) {
  const std::optional<double> divisor = InvertibleDivisor(divide);
  if (!divisor.has_value()) return nullptr;
  return b.Multiply(divide.operand(0), b.SplatLike(&divide, 1 / *divisor));
}

HloInstruction* DivideByPowerOfTwo(HloInstruction& divide, Builder& b) {
  const std::optional<double> divisor = InvertibleDivisor(divide);
  int exponent = 0;
  if (!divisor.has_value() || std::abs(std::frexp(*divisor, &exponent)) != 0.5)
    return nullptr;
  return DivideByConstant(divide, b);
}

// Division rounds towards zero and a shift rounds down, so they differ on
// negative numbers.
HloInstruction* DivisionToBits(HloInstruction& x, Builder& b) {
  const Literal* divisor = SplatValue(*x.operand(1));
  if (divisor == nullptr || IntegerAt(*divisor, 0) <= 0) return nullptr;
  const uint64_t bits = divisor->GetBits(0);
  if (!std::has_single_bit(bits) || RangeOf(*x.operand(0)).min < 0)
    return nullptr;
  if (x.opcode() == kRemainder) {
    return b.And(x.operand(0),
                 b.IntegerSplatLike(&x, static_cast<int64_t>(bits - 1)));
  }
  return b.Binary(kShiftRightLogical, x.operand(0),
                  b.IntegerSplatLike(&x, std::countr_zero(bits)));
}

HloInstruction* DividendBelowDivisor(HloInstruction& x, Builder& b) {
  const absl::int128 divisor = RangeOf(*x.operand(1)).min;
  if (divisor <= 0 ||
      !RangeOf(*x.operand(0)).Within({1 - divisor, divisor - 1}))
    return nullptr;
  return x.opcode() == kRemainder ? x.operand(0) : b.SplatLike(&x, 0);
}

HloInstruction* RemainderByOne(HloInstruction& remainder, Builder& b) {
  const HloInstruction& divisor = *remainder.operand(1);
  return IsSplat(divisor, 1) || IsSplat(divisor, -1)
             ? b.SplatLike(&remainder, 0)
             : nullptr;
}

HloInstruction* DivideSelf(HloInstruction& divide, Builder& b) {
  return divide.operand(0) == divide.operand(1) ? b.SplatLike(&divide, 1)
                                                : nullptr;
}

HloInstruction* DivideQuotient(HloInstruction& divide, Builder& b) {
  const HloInstruction* inner = OwnOperandIf(divide, 0, kDivide);
  if (inner == nullptr || inner == divide.operand(1)) return nullptr;
  return b.Divide(inner->operand(0),
                  b.Multiply(inner->operand(1), divide.operand(1)));
}

HloInstruction* DivideByBroadcast(HloInstruction& divide, Builder& b) {
  const HloInstruction* broadcast = OperandIf(divide, 1, kBroadcast);
  if (broadcast == nullptr || IsConstantLike(*broadcast) ||
      Count(broadcast->operand(0)) == Count(broadcast))
    return nullptr;
  HloInstruction* divisor = broadcast->operand(0);
  HloInstruction* reciprocal = b.Divide(b.SplatLike(divisor, 1), divisor);
  return b.Multiply(divide.operand(0),
                    WithOperands(b, *broadcast, {reciprocal}));
}

HloInstruction* NegateTwice(HloInstruction& negate, Builder&) {
  const HloInstruction* inner = OperandIf(negate, 0, kNegate);
  return inner != nullptr ? inner->operand(0) : nullptr;
}

HloInstruction* NegateDifference(HloInstruction& negate, Builder& b) {
  const HloInstruction* subtract = OwnOperandIf(negate, 0, kSubtract);
  return subtract != nullptr
             ? b.Subtract(subtract->operand(1), subtract->operand(0))
             : nullptr;
}

HloInstruction* CommonFactor(HloInstruction& sum, Builder& b) {
  const HloInstruction* left = OwnOperandIf(sum, 0, kMultiply);
  const HloInstruction* right = OwnOperandIf(sum, 1, kMultiply);
  if (left == nullptr || right == nullptr || left == right) return nullptr;
  for (const int64_t i : {1, 0}) {
    for (const int64_t j : {1, 0}) {
      if (!SameValue(*left->operand(i), *right->operand(j))) continue;
      return b.Multiply(
          b.Binary(sum.opcode(), left->operand(1 - i), right->operand(1 - j)),
          left->operand(i));
    }
  }
  return nullptr;
}

HloInstruction* RemainderTwice(HloInstruction& outer, Builder&) {
  HloInstruction* inner = OperandIf(outer, 0, kRemainder);
  return inner != nullptr && SameValue(*inner->operand(1), *outer.operand(1))
             ? inner
             : nullptr;
}

constexpr Rule kRules[] = {
    {"constant-to-right", "c + x => x + c, and likewise for all that commute",
     OpcodeSet::Where(IsCommutative), kOrdered, kExact, ConstantToRight},
    {"add-zero",
     "x + 0 => x for integers, x + -0 => x for floats",
     {kAdd},
     kReals,
     kExact,
     RightIdentity},
    {"add-zero-to-signless",
     "x + 0 => x if x is never -0",
     {kAdd},
     kFloats,
     kExact,
     AddZeroToSignless},
    {"add-zero-relaxed",
     "x + 0 => x, x - -0 => x",
     {kAdd, kSubtract},
     kFloats,
     kRelaxed,
     DropEitherZero},
    {"add-negation", "x + -y => x - y", {kAdd}, kReals, kExact, AddNegation},
    {"add-constants",
     "(x + c) + d => x + (c + d) for integers",
     {kAdd},
     kIntegers,
     kExact,
     MergeConstants},
    {"subtract-zero", "x - 0 => x", {kSubtract}, kReals, kExact, SubtractZero},
    {"subtract-constant",
     "x - c => x + -c for integers",
     {kSubtract},
     kIntegers,
     kExact,
     SubtractConstant},
    {"subtract-from-zero",
     "0 - x => -x for integers, -0 - x => -x for floats",
     {kSubtract},
     kReals,
     kExact,
     SubtractFromZero},
    {"subtract-self",
     "x - x => 0 for integers",
     {kSubtract},
     kIntegers,
     kExact,
     SubtractSelf},
    {"subtract-self-relaxed",
     "x - x => 0",
     {kSubtract},
     kFloats,
     kRelaxed,
     SubtractSelf},
    {"subtract-negation",
     "x - -y => x + y",
     {kSubtract},
     kReals,
     kExact,
     SubtractNegation},
    {"cancel-term",
     "(x + y) - y => x, (x - y) + y => x for integers",
     {kAdd, kSubtract},
     kIntegers,
     kExact,
     CancelTerm},
    {"cancel-term-relaxed",
     "(x + y) - y => x, (x - y) + y => x",
     {kAdd, kSubtract},
     kFloats,
     kRelaxed,
     CancelTerm},
    {"multiply-by-one",
     "x * 1 => x",
     {kMultiply},
     kReals,
     kExact,
     RightIdentity},
    {"multiply-by-zero",
     "x * 0 => 0 for integers",
     {kMultiply},
     kIntegers,
     kExact,
     MultiplyByZero},
    {"multiply-by-zero-relaxed",
     "x * 0 => 0",
     {kMultiply},
     kFloats,
     kRelaxed,
     MultiplyByZero},
    {"by-minus-one",
     "x * -1 => -x, x / -1 => -x",
     {kMultiply, kDivide},
     kReals,
     kExact,
     ByMinusOne},
    {"multiply-negations",
     "-x * -y => x * y",
     {kMultiply},
     kReals,
     kExact,
     MultiplyNegations},
    {"negation-into-factor",
     "-x * c => x * -c",
     {kMultiply},
     kReals,
     kExact,
     NegationIntoFactor},
    {"multiply-constants",
     "(x * c) * d => x * (c * d) for integers",
     {kMultiply},
     kIntegers,
     kExact,
     MergeConstants},
    {"merge-constants-relaxed",
     "(x + c) + d => x + (c + d), and likewise for products",
     {kAdd, kMultiply},
     kFloats,
     kRelaxed,
     MergeConstants},
    {"square-of-abs",
     "abs(x) * abs(x) => x * x",
     {kMultiply},
     kReals,
     kExact,
     SquareOfAbs},
    {"multiply-by-mask",
     "x * convert(p) => select(p, x, 0)",
     {kMultiply},
     kFloats,
     kRelaxed,
     MultiplyByMask},
    {"divide-by-one", "x / 1 => x", {kDivide}, kReals, kExact, DivideByOne},
    {"divide-by-power-of-two",
     "x / 2^k => x * 2^-k for floats",
     {kDivide},
     kFloats,
     kExact,
     DivideByPowerOfTwo},
    {"divide-by-constant",
     "x / c => x * (1 / c)",
     {kDivide},
     kFloats,
     kRelaxed,
     DivideByConstant},
    {"remainder-by-one",
     "x % 1 => 0, x % -1 => 0 for integers",
     {kRemainder},
     kIntegers,
     kExact,
     RemainderByOne},
    {"dividend-below-divisor",
     "x / y => 0, x % y => x if abs(x) < y",
     {kDivide, kRemainder},
     kIntegers,
     kExact,
     DividendBelowDivisor},
    {"divide-to-shift",
     "x / 2^k => x >> k if x >= 0",
     {kDivide},
     kIntegers,
     kExact,
     DivisionToBits},
    {"remainder-to-mask",
     "x % 2^k => x & (2^k - 1) if x >= 0",
     {kRemainder},
     kIntegers,
     kExact,
     DivisionToBits},
    {"divide-self", "x / x => 1", {kDivide}, kFloats, kRelaxed, DivideSelf},
    {"divide-quotient",
     "(x / y) / z => x / (y * z)",
     {kDivide},
     kFloats,
     kRelaxed,
     DivideQuotient},
    {"divide-by-broadcast",
     "x / broadcast(y) => x * broadcast(1 / y)",
     {kDivide},
     kFloats,
     kRelaxed,
     DivideByBroadcast},
    {"negate-twice", "-(-x) => x", {kNegate}, kReals, kExact, NegateTwice},
    {"negate-difference",
     "-(x - y) => y - x for integers",
     {kNegate},
     kIntegers,
     kExact,
     NegateDifference},
    {"common-factor",
     "x * z + y * z => (x + y) * z for integers",
     {kAdd, kSubtract},
     kIntegers,
     kExact,
     CommonFactor},
    {"common-factor-relaxed",
     "x * z + y * z => (x + y) * z",
     {kAdd, kSubtract},
     kFloats,
     kRelaxed,
     CommonFactor},
    {"remainder-twice",
     "(x % y) % y => x % y for integers",
     {kRemainder},
     kIntegers,
     kExact,
     RemainderTwice},
};

}  // namespace

absl::Span<const Rule> ArithmeticRules() { return kRules; }

}  // namespace xla_lite::simplifier
