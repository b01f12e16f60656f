#include "xla_lite/codegen/operations.h"

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "xla_lite/codegen/complex_math.h"
#include "xla_lite/codegen/conversions.h"
#include "xla_lite/codegen/integer_math.h"
#include "xla_lite/codegen/real_math.h"

namespace xla_lite::codegen {

namespace {

using enum HloOpcode;

Expr Compare(ComparisonDirection direction, const Expr& a, const Expr& b) {
  switch (direction) {
    case ComparisonDirection::kEq:
      return a == b;
    case ComparisonDirection::kNe:
      return a != b;
    case ComparisonDirection::kGe:
      return a >= b;
    case ComparisonDirection::kGt:
      return a > b;
    case ComparisonDirection::kLe:
      return a <= b;
    case ComparisonDirection::kLt:
      break;
  }
  return a < b;
}

// By the real parts, and then by the imaginary ones.
Expr Compare(ComparisonDirection direction, const Complex& z,
             const Complex& w) {
  const Expr by_real = Compare(direction, z.re, w.re);
  const Expr by_imaginary = Compare(direction, z.im, w.im);
  return Select(z.re == w.re, by_imaginary, by_real);
}

std::optional<Expr> CompareReal(const HloInstruction& compare, const Expr& a,
                                const Expr& b) {
  const PrimitiveType type = compare.operand(0)->element_type();
  if (compare.Get(attr::kComparisonType) == ComparisonType::kWeakOrder)
    return std::nullopt;  // An expander rewrites it.
  const bool total = IsFloat(type) && compare.Get(attr::kComparisonType) ==
                                          ComparisonType::kTotalOrder;
  const Expr left = total ? TotalOrderKey(type, a) : a;
  const Expr right = total ? TotalOrderKey(type, b) : b;
  return Compare(compare.Get(attr::kDirection), left, right);
}

Complex Extremum(ComparisonDirection direction, const Complex& z,
                 const Complex& w) {
  return Select(Compare(direction, z, w), z, w);
}

// The functions that real and complex numbers share.
template <typename T>
std::optional<T> ApplyFunction(HloOpcode opcode, const T& x, const T& y) {
  switch (opcode) {
    case kAcos:
      return Acos(x);
    case kAcosh:
      return Acosh(x);
    case kAsin:
      return Asin(x);
    case kAsinh:
      return Asinh(x);
    case kAtan2:
      return Atan2(x, y);
    case kAtanh:
      return Atanh(x);
    case kCbrt:
      return Cbrt(x);
    case kCosh:
      return Cosh(x);
    case kCosine:
      return Cos(x);
    case kDivide:
      return x / y;
    case kExp2:
      return Exp2(x);
    case kExponential:
      return Exp(x);
    case kExponentialMinusOne:
      return Expm1(x);
    case kLog:
      return Log(x);
    case kLogPlusOne:
      return Log1p(x);
    case kLog2:
      return Log2(x);
    case kLogistic:
      return Logistic(x);
    case kNegate:
      return -x;
    case kPower:
      return Pow(x, y);
    case kRsqrt:
      return Rsqrt(x);
    case kSine:
      return Sin(x);
    case kSinh:
      return Sinh(x);
    case kSqrt:
      return Sqrt(x);
    case kTan:
      return Tan(x);
    case kTanh:
      return Tanh(x);
    default:
      return std::nullopt;
  }
}

// Multiplies where the divisor is a constant with an exact reciprocal.
Expr DivideFloats(const Expr& x, const Expr& y) {
  const double divisor = y.RealConstant().value_or(0);
  int exponent = 0;
  const bool exact = std::abs(std::frexp(divisor, &exponent)) == 0.5 &&
                     std::abs(exponent) < 100;
  return exact ? x * (1 / divisor) : x / y;
}

// For a narrow type, whose products an f64 holds, an inexact sum is rounded to
// the odd neighbour. That then rounds to the type as the exact sum would.
Expr FmaOfType(PrimitiveType type, const Expr& a, const Expr& b,
               const Expr& c) {
  if (!IsNarrowFloat(type)) return Fma(a, b, c);
  const Expr factor = ToFloat(a, 64);
  const Expr product = factor * ToFloat(b, 64);
  const Expr addend = ToFloat(c, 64);
  const Expr sum = product + addend;
  const Expr part = sum - product;
  const Expr from_product = product - (sum - part);
  const Expr error = from_product + (addend - part);
  const Expr bits = AsInteger(sum);
  const Expr toward_zero = bits + ((bits ^ AsInteger(error)) >> 63);
  const Expr odd = AsFloat(toward_zero | 1);
  return ConvertReal(PrimitiveType::kF64, type,
                     Select(Abs(error) > 0, odd, sum));
}

// Whether the result is always one of the type's own values.
bool NeedsNoRounding(HloOpcode opcode, PrimitiveType type) {
  return BitWidth(type) >= 16 &&
         (opcode == kAbs || opcode == kNegate || opcode == kMaximum ||
          opcode == kMinimum || opcode == kClamp);
}

// Asks the HLO and not the value, which may be constant in just one of the
// places where fusion has copied an instruction to. All must give the same
// bits.
bool IsSplatConstant(const HloInstruction* x) {
  while (x->opcode() == kBroadcast || x->opcode() == kReshape)
    x = x->operand(0);
  return x->opcode() == kConstant;
}

std::optional<Expr> ApplyToFloats(HloOpcode opcode, PrimitiveType type,
                                  std::span<const Expr> operands) {
  const Expr& x = operands.front();
  const Expr& y = operands.back();
  switch (opcode) {
    case kAbs:
      return Abs(x);
    case kAdd:
      return x + y;
    case kCeil:
      return Ceil(x);
    case kClamp:
      return Minimum(Maximum(x, operands[1]), y);
    case kDivide:
      return DivideFloats(x, y);
    case kErf:
      return Erf(x);
    case kFloor:
      return Floor(x);
    case kFma:
      return FmaOfType(type, x, operands[1], y);
    case kImag:
      return x.Like(0);
    case kMaximum:
      return Maximum(x, y);
    case kMinimum:
      return Minimum(x, y);
    case kMultiply:
      return x * y;
    case kReal:
      return x;
    case kRemainder:
      return Remainder(x, y);
    case kRoundNearestAfz:
      return RoundAwayFromZero(x);
    case kRoundNearestEven:
      return RoundToEven(x);
    case kSign:
      return Select(Abs(x) > 0, CopySign(1, x), x);
    case kSubtract:
      return x - y;
    default:
      return ApplyFunction(opcode, x, y);
  }
}

// The result may have stray bits above the type's.
std::optional<Expr> ApplyToIntegers(HloOpcode opcode, int bits,
                                    std::span<const Expr> operands) {
  const Expr& x = operands.front();
  const Expr& y = operands.back();
  switch (opcode) {
    case kAbs:
      return Abs(x);
    case kAdd:
      return x + y;
    case kAnd:
      return x & y;
    case kClamp:
      return Min(Max(x, operands[1]), y);
    case kCountLeadingZeros: {
      const Expr zeros = LeadingZeros(WrapToWidth(x.Unsigned(), bits));
      return bits == x.bits() ? zeros : zeros - (x.bits() - bits);
    }
    case kDivide:
      return IntegerDivide(x, y);
    case kImag:
      return x.Like(0);
    case kMaximum:
      return Max(x, y);
    case kMinimum:
      return Min(x, y);
    case kMulhi:
      return MultiplyHigh(x, y, bits);
    case kMultiply:
      return x * y;
    case kNegate:
      return -x;
    case kNot:
      return ~x;
    case kOr:
      return OrOfShifts(x, y);
    case kPopcnt:
      return PopCount(WrapToWidth(x.Unsigned(), bits));
    case kPower:
      return IntegerPower(x, y, bits);
    case kReal:
      return x;
    case kRemainder:
      return IntegerRemainder(x, y);
    case kShiftLeft:
      return ShiftLeft(x, y);
    case kShiftRightArithmetic:
      return ShiftRightArithmetic(x, y, bits);
    case kShiftRightLogical:
      return ShiftRightLogical(x, y, bits);
    case kSign:
      return x.is_signed() ? Max(Min(x, 1), -1) : Min(x, 1);
    case kSubtract:
      return x - y;
    case kXor:
      return x ^ y;
    default:
      return std::nullopt;
  }
}

std::optional<Expr> ApplyToPreds(HloOpcode opcode,
                                 std::span<const Expr> operands) {
  const Expr& x = operands.front();
  const Expr& y = operands.back();
  switch (opcode) {
    case kAdd:
    case kMaximum:
    case kOr:
      return x | y;
    case kAnd:
    case kMinimum:
    case kMultiply:
      return x & y;
    case kClamp:
      return (x | operands[1]) & y;
    case kNot:
      return ~x;
    case kXor:
      return x ^ y;
    default:
      break;
  }
  std::vector<Expr> bytes;
  for (const Expr& operand : operands)
    bytes.push_back(ToInteger(operand, 8, false));
  const std::optional<Expr> result = ApplyToIntegers(opcode, 8, bytes);
  if (!result) return std::nullopt;
  return *result != 0;
}

}  // namespace

std::optional<Expr> ApplyToReal(const HloInstruction& instruction,
                                std::span<const Expr> operands) {
  const HloOpcode opcode = instruction.opcode();
  const PrimitiveType type = instruction.operand(0)->element_type();
  const Expr& x = operands.front();
  if (opcode == kCompare) return CompareReal(instruction, x, operands[1]);
  if (type == PrimitiveType::kPred) return ApplyToPreds(opcode, operands);
  if (IsInteger(type)) {
    const std::optional<Expr> result =
        ApplyToIntegers(opcode, BitWidth(type), operands);
    if (!result) return std::nullopt;
    return WrapToWidth(result->Signed(IsSignedInteger(type)), BitWidth(type));
  }
  if (opcode == kIsFinite) return IsFinite(x);
  if (opcode == kReducePrecision) {
    return ReducePrecision(type, x, instruction.Get(attr::kExponentBits),
                           instruction.Get(attr::kMantissaBits));
  }
  if (opcode == kStochasticConvert) {
    if (!IsInteger(instruction.element_type())) return std::nullopt;
    return ConvertStochastically(
        type, instruction.element_type(), x, operands[1],
        BitWidth(instruction.operand(1)->element_type()));
  }
  std::optional<Expr> result;
  if (opcode == kPower && IsSplatConstant(instruction.operand(1)))
    result = PowOfConstantExponent(x, operands[1]);
  if (!result) result = ApplyToFloats(opcode, type, operands);
  if (!result || NeedsNoRounding(opcode, type)) return result;
  return RoundToType(type, *result);
}

std::optional<Complex> ApplyToComplex(HloOpcode opcode,
                                      std::span<const Complex> operands) {
  const Complex& z = operands.front();
  const Complex& w = operands.back();
  switch (opcode) {
    case kAdd:
      return z + w;
    case kClamp:
      return Extremum(ComparisonDirection::kLe,
                      Extremum(ComparisonDirection::kGe, z, operands[1]), w);
    case kMaximum:
      return Extremum(ComparisonDirection::kGe, z, w);
    case kMinimum:
      return Extremum(ComparisonDirection::kLe, z, w);
    case kMultiply:
      return z * w;
    case kSign:
      return Sign(z);
    case kSubtract:
      return z - w;
    default:
      return ApplyFunction(opcode, z, w);
  }
}

std::optional<Expr> MeasureComplex(const HloInstruction& instruction,
                                   std::span<const Complex> operands) {
  const Complex& z = operands.front();
  switch (instruction.opcode()) {
    case kAbs:
      return Hypot(z.re, z.im);
    case kCompare:
      return Compare(instruction.Get(attr::kDirection), z, operands[1]);
    case kImag:
      return z.im;
    case kReal:
      return z.re;
    default:
      return std::nullopt;
  }
}

}  // namespace xla_lite::codegen
