#include "xla_lite/interpreter/elementwise.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <compare>
#include <complex>
#include <cstdint>
#include <numbers>
#include <optional>

#include "xla_lite/interpreter/element.h"
#include "xla_lite/ir/float_format.h"
#include "xla_lite/ir/instruction.h"

namespace xla_lite {

namespace {

using enum HloOpcode;
using Kind = ElementType::Kind;

uint64_t IntegerPower(uint64_t base, uint64_t exponent) {
  uint64_t result = 1;
  for (; exponent != 0; exponent >>= 1, base *= base) {
    if (exponent & 1) result *= base;
  }
  return result;
}

// Each of the *Arithmetic functions gives nothing for an operation that
// is not defined on its kind of number. Unary operations ignore `b`.

// The result has yet to be wrapped to the type's width.
std::optional<uint64_t> IntegerArithmetic(HloOpcode opcode,
                                          const ElementType& type, Element x,
                                          Element y) {
  const bool is_signed = type.kind() == Kind::kSigned;
  const uint64_t width = type.bit_width();
  const int64_t sa = type.ToInteger(x);
  const int64_t sb = type.ToInteger(y);
  const auto a = static_cast<uint64_t>(sa);
  const auto b = static_cast<uint64_t>(sb);
  const bool less = is_signed ? sa < sb : a < b;
  switch (opcode) {
    case kAdd:
      return a + b;
    case kSubtract:
      return a - b;
    case kMultiply:
      return a * b;
    case kMulhi:
      if (is_signed) return static_cast<uint64_t>(__int128_t{sa} * sb >> width);
      return static_cast<uint64_t>(__uint128_t{a} * b >> width);
    case kDivide:
      if (b == 0) return ~uint64_t{0};
      if (!is_signed) return a / b;
      return sb == -1 ? -a : static_cast<uint64_t>(sa / sb);
    case kRemainder:
      if (b == 0) return a;
      if (!is_signed) return a % b;
      return sb == -1 ? 0 : sa % sb;
    case kPower:
      // Only 1 and -1 have a reciprocal that does not truncate to 0.
      if (is_signed && sb < 0 && sa != 1 && sa != -1) return 0;
      return IntegerPower(a, b);
    case kMaximum:
      return less ? b : a;
    case kMinimum:
      return less ? a : b;
    case kNegate:
      return -a;
    case kAbs:
      return is_signed && sa < 0 ? -a : a;
    case kSign:
      return is_signed && sa < 0 ? -1 : a != 0;
    case kAnd:
      return a & b;
    case kOr:
      return a | b;
    case kXor:
      return a ^ b;
    case kNot:
      return type.kind() == Kind::kPred ? a ^ 1 : ~a;
    case kPopcnt:
      return std::popcount(x.bits);
    case kCountLeadingZeros:
      return width - std::bit_width(x.bits);
    case kShiftLeft:
      return y.bits < width ? a << y.bits : 0;
    case kShiftRightLogical:
      return y.bits < width ? x.bits >> y.bits : 0;
    case kShiftRightArithmetic: {
      // The top bit is the sign, in unsigned types too.
      const auto at_top = static_cast<int64_t>(a << (64 - width));
      return at_top >> (64 - width) >> std::min(y.bits, width - 1);
    }
    case kReal:
      return a;
    case kImag:
      return 0;
    default:
      return std::nullopt;
  }
}

// Unlike fmax and fmin, these keep NaN, and put -0 below +0.
double Maximum(double a, double b) {
  if (a == b) return std::signbit(a) ? b : a;
  return a > b || std::isnan(a) ? a : b;
}
double Minimum(double a, double b) {
  if (a == b) return std::signbit(a) ? a : b;
  return a < b || std::isnan(a) ? a : b;
}

// What reads the same for doubles and for complex numbers. Of those, an `abs`,
// `real` or `imag` comes back as the real part.
template <typename T>
std::optional<T> CommonArithmetic(HloOpcode opcode, T a, T b) {
  switch (opcode) {
    case kAdd:
      return a + b;
    case kSubtract:
      return a - b;
    case kDivide:
      return a / b;
    case kNegate:
      return -a;
    case kAbs:
      return std::abs(a);
    case kSqrt:
      return std::sqrt(a);
    case kRsqrt:
      return 1.0 / std::sqrt(a);
    case kExponential:
      return std::exp(a);
    case kLog:
      return std::log(a);
    case kSine:
      return std::sin(a);
    case kCosine:
      return std::cos(a);
    case kTan:
      return std::tan(a);
    case kAsin:
      return std::asin(a);
    case kAcos:
      return std::acos(a);
    case kSinh:
      return std::sinh(a);
    case kCosh:
      return std::cosh(a);
    case kTanh:
      return std::tanh(a);
    case kAsinh:
      return std::asinh(a);
    case kAcosh:
      return std::acosh(a);
    case kAtanh:
      return std::atanh(a);
    case kReal:
      return std::real(a);
    case kImag:
      return std::imag(a);
    default:
      return std::nullopt;
  }
}

std::optional<double> FloatArithmetic(HloOpcode opcode, double a, double b) {
  switch (opcode) {
    case kMultiply:
      return a * b;
    case kRemainder:
      return std::fmod(a, b);
    case kPower:
      return std::pow(a, b);
    case kAtan2:
      return std::atan2(a, b);
    case kMaximum:
      return Maximum(a, b);
    case kMinimum:
      return Minimum(a, b);
    case kSign:
      return a == 0 || std::isnan(a) ? a : std::copysign(1.0, a);
    case kFloor:
      return std::floor(a);
    case kCeil:
      return std::ceil(a);
    case kRoundNearestAfz:
      return std::round(a);
    case kRoundNearestEven:
      return std::nearbyint(a);
    case kCbrt:
      return std::cbrt(a);
    case kExp2:
      return std::exp2(a);
    case kLog2:
      return std::log2(a);
    case kLogistic:
      return 1 / (1 + std::exp(-a));
    case kExponentialMinusOne:
      return std::expm1(a);
    case kLogPlusOne:
      return std::log1p(a);
    case kErf:
      return std::erf(a);
    default:
      return CommonArithmetic(opcode, a, b);
  }
}

// By real part, then by imaginary part.
std::partial_ordering Order(Complex a, Complex b) {
  return a.real() == b.real() ? a.imag() <=> b.imag() : a.real() <=> b.real();
}

Complex ComplexExpm1(Complex z) {
  if (!(std::abs(z.real()) < 1)) return std::exp(z) - 1.0;
  // cos y - 1 = -2 sin^2(y / 2), which does not cancel.
  const double half_sine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half_sine * half_sine,
          std::exp(z.real()) * std::sin(z.imag())};
}

Complex ComplexLog1p(Complex z) {
  if (!(std::abs(z) < 0.5)) return std::log(z + 1.0);
  const double x = z.real();
  const double y = z.imag();
  return {std::log1p(x * (2 + x) + y * y) / 2, std::atan2(y, 1 + x)};
}

Complex ComplexPower(Complex a, Complex b) {
  if (b == 0.0 || a == 1.0) return 1;
  if (b == 1.0) return a;
  if (a == 0.0 && b.imag() == 0 && b.real() > 0) return 0;
  return std::exp(Multiply(b, std::log(a)));
}

// The magnitude of a finite number may overflow, or be subnormal.
Complex ComplexSign(Complex z) {
  if (z == 0.0) return z;
  const double larger = std::max(std::abs(z.real()), std::abs(z.imag()));
  z *= larger > 0x1p500 ? 0x1p-200 : larger < 0x1p-500 ? 0x1p200 : 1;
  return z / std::abs(z);
}

// Beside a pole 1 + exp(-z) cancels, but 1 + cos y = 2 cos^2(y / 2) does not.
Complex ComplexLogistic(Complex z) {
  const double x = -z.real();
  const double y = -z.imag();
  if (!(std::abs(x) < 1)) return 1.0 / (1.0 + std::exp(-z));
  const double half_cosine = std::cos(y / 2);
  return 1.0 /
         Complex(std::expm1(x) * std::cos(y) + 2 * half_cosine * half_cosine,
                 std::exp(x) * std::sin(y));
}

std::optional<Complex> ComplexArithmetic(HloOpcode opcode, Complex a,
                                         Complex b) {
  constexpr Complex kI(0, 1);
  switch (opcode) {
    case kMultiply:
      return Multiply(a, b);
    case kPower:
      return ComplexPower(a, b);
    case kAtan2:
      return -kI * std::log((b + kI * a) / std::sqrt(a * a + b * b));
    case kMaximum:
      return std::is_gteq(Order(a, b)) ? a : b;
    case kMinimum:
      return std::is_lteq(Order(a, b)) ? a : b;
    case kSign:
      return ComplexSign(a);
    case kExp2:
      return std::exp(a * std::numbers::ln2);
    case kLog2:
      return std::log(a) * std::numbers::log2e;
    case kLogistic:
      return ComplexLogistic(a);
    case kCbrt: {
      const double angle = std::arg(a) / 3;
      return std::cbrt(std::abs(a)) * Complex(std::cos(angle), std::sin(angle));
    }
    case kExponentialMinusOne:
      return ComplexExpm1(a);
    case kLogPlusOne:
      return ComplexLog1p(a);
    default:
      return CommonArithmetic(opcode, a, b);
  }
}

// a * b + c for a type narrower than f64, whose products a double holds. An
// inexact sum is rounded to the odd neighbour, which then rounds to that type
// as the exact sum would.
double NarrowFma(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double part = sum - product;
  const double error = (product - (sum - part)) + (c - part);
  if (!std::isfinite(sum) || error == 0 ||
      (std::bit_cast<uint64_t>(sum) & 1) != 0)
    return sum;
  return std::nextafter(sum, std::copysign(HUGE_VAL, error));
}

Element ReducePrecision(const ElementType& type, Element element,
                        int64_t exponent_bits, int64_t mantissa_bits) {
  const double value = type.ToDouble(element);
  if (!std::isfinite(value)) return element;
  // Rounding may carry into the exponent, which needs room for an infinity.
  const FloatFormat own = FloatFormatOf(type.type());
  const ElementType carrier = own.specials == FloatFormat::Specials::kIeee
                                  ? type
                                  : ElementType(PrimitiveType::kF32);
  uint64_t bits = carrier.FromDouble(value).bits;
  const int64_t dropped =
      FloatFormatOf(carrier.type()).mantissa_bits - mantissa_bits;
  if (dropped > 0) {
    const uint64_t unit = uint64_t{1} << dropped;
    bits = (bits + unit / 2 - 1 + (bits >> dropped & 1)) & ~(unit - 1);
  }
  double result = carrier.ToDouble({bits});
  if (exponent_bits < own.exponent_bits) {
    // The narrower type has no subnormals.
    const int bias = (1 << (exponent_bits - 1)) - 1;
    if (std::abs(result) >= std::ldexp(1.0, bias + 1)) {
      result = std::copysign(HUGE_VAL, value);
    } else if (std::abs(result) < std::ldexp(1.0, 1 - bias)) {
      result = std::copysign(0.0, value);
    }
  }
  return type.FromDouble(result);
}

// Rounds away from zero if `random`, as a fraction of its range, is below the
// fraction of `value`, and otherwise toward zero.
double RoundStochastically(double value, uint64_t random, int random_bits) {
  if (!std::isfinite(value)) return value;
  const double whole = std::floor(std::abs(value));
  const auto threshold =
      static_cast<uint64_t>(std::ldexp(std::abs(value) - whole, random_bits));
  return std::copysign(whole + (random < threshold), value);
}

}  // namespace

bool ElementOperation::Supports(const HloInstruction& instruction) {
  const HloOpcode opcode = instruction.opcode();
  if (instruction.operand_count() == 0 || !instruction.shape().IsArray()) {
    return false;
  }
  const PrimitiveType type = instruction.operand(0)->element_type();
  switch (opcode) {
    case kBitcastConvert:
      return BitWidth(type) == BitWidth(instruction.element_type());
    case kClamp:
    case kCompare:
    case kConvert:
    case kCopy:
    case kSelect:
      return true;
    case kComplex:
    case kFma:
    case kIsFinite:
    case kReducePrecision:
      return IsFloat(type);
    case kStochasticConvert:
      return IsFloat(type) && IsInteger(instruction.element_type());
    default:
      if (!IsElementwise(opcode)) return false;
      if (IsFloat(type)) return FloatArithmetic(opcode, 1, 1).has_value();
      if (IsComplex(type)) return ComplexArithmetic(opcode, 1, 1).has_value();
      return IntegerArithmetic(opcode, ElementType(type), {1}, {1}).has_value();
  }
}

ElementOperation::ElementOperation(const HloInstruction& instruction)
    : opcode_(instruction.opcode()), result_(instruction.element_type()) {
  for (int64_t i = 0; i < kMaxOperands; ++i) {
    operands_[i] = i < instruction.operand_count()
                       ? ElementType(instruction.operand(i)->element_type())
                       : operands_[0];
  }
  if (opcode_ == kCompare) {
    direction_ = instruction.Get(attr::kDirection);
    comparison_ = instruction.Get(attr::kComparisonType);
  } else if (opcode_ == kReducePrecision) {
    exponent_bits_ = instruction.Get(attr::kExponentBits);
    mantissa_bits_ = instruction.Get(attr::kMantissaBits);
  }
}

Element ElementOperation::operator()(const Operands& operands) const {
  const auto& [a, b, c] = operands;
  const ElementType& type = operands_[0];
  switch (opcode_) {
    case kBitcastConvert:
    case kCopy:
      return a;
    case kConvert:
      return result_.Convert(type, a);
    case kSelect:
      return a.bits ? b : c;
    case kClamp:
      return Arithmetic(kMinimum, Arithmetic(kMaximum, a, b), c);
    case kCompare:
      return {Compare(a, b)};
    case kFma: {
      const double x = type.ToDouble(a);
      const double y = type.ToDouble(b);
      const double z = type.ToDouble(c);
      return type.FromDouble(type.bit_width() == 64 ? std::fma(x, y, z)
                                                    : NarrowFma(x, y, z));
    }
    case kIsFinite:
      return {std::isfinite(type.ToDouble(a))};
    case kComplex:
      return result_.FromComplex({type.ToDouble(a), type.ToDouble(b)});
    case kReducePrecision:
      return ReducePrecision(type, a, exponent_bits_, mantissa_bits_);
    case kStochasticConvert: {
      const ElementType f64(PrimitiveType::kF64);
      return result_.Convert(
          f64, f64.FromDouble(RoundStochastically(type.ToDouble(a), b.bits,
                                                  operands_[1].bit_width())));
    }
    default:
      return Arithmetic(opcode_, a, b);
  }
}

Element ElementOperation::Arithmetic(HloOpcode opcode, Element a,
                                     Element b) const {
  const ElementType& type = operands_[0];
  if (type.kind() == Kind::kFloat) {
    return result_.FromDouble(
        *FloatArithmetic(opcode, type.ToDouble(a), operands_[1].ToDouble(b)));
  }
  if (type.kind() == Kind::kComplex) {
    const Complex value =
        *ComplexArithmetic(opcode, type.ToComplex(a), type.ToComplex(b));
    return result_.kind() == Kind::kComplex ? result_.FromComplex(value)
                                            : result_.FromDouble(value.real());
  }
  return result_.FromInteger(*IntegerArithmetic(opcode, type, a, b));
}

bool ElementOperation::Compare(Element a, Element b) const {
  const ElementType& type = operands_[0];
  std::partial_ordering order = std::partial_ordering::unordered;
  if (type.kind() == Kind::kComplex) {
    order = Order(type.ToComplex(a), type.ToComplex(b));
  } else if (type.kind() == Kind::kFloat &&
             comparison_ != ComparisonType::kTotalOrder) {
    const double x = type.ToDouble(a);
    const double y = operands_[1].ToDouble(b);
    const bool by_nan =
        comparison_ == ComparisonType::kWeakOrder && std::isunordered(x, y);
    order = by_nan ? std::isnan(x) <=> std::isnan(y) : x <=> y;
  } else {
    order = type.OrderKey(a) <=> type.OrderKey(b);
  }
  switch (direction_) {
    case ComparisonDirection::kEq:
      return std::is_eq(order);
    case ComparisonDirection::kNe:
      return !std::is_eq(order);
    case ComparisonDirection::kGe:
      return std::is_gteq(order);
    case ComparisonDirection::kGt:
      return std::is_gt(order);
    case ComparisonDirection::kLe:
      return std::is_lteq(order);
    case ComparisonDirection::kLt:
      return std::is_lt(order);
  }
  return false;
}

}  // namespace xla_lite
