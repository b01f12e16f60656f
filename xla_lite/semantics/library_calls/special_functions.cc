#include <cmath>
#include <limits>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/library_calls/routines.h"

namespace xla_lite {

// The functions of CHLO that HLO lacks, in f32, or in f64 for f64.
//
// No tables of coefficients are kept. Each function is brought to a form that
// is smooth on an interval, and interpolated there at Chebyshev's nodes, from
// values that the C library computes in long double.
namespace {

using enum HloOpcode;
using enum ComparisonDirection;
using Long = long double;

constexpr Long kPi = std::numbers::pi_v<Long>;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// An array, with operators that build on it. A number beside one is a splat.
struct Value {
  Value operator()(HloOpcode opcode) const { return {b, b->Unary(opcode, x)}; }
  Value Like(double number) const { return {b, b->SplatLike(x, number)}; }
  Value Like(Value other) const { return other; }
  Value With(HloOpcode opcode, auto other) const {
    return {b, b->Binary(opcode, x, Like(other).x)};
  }
  Value Is(ComparisonDirection direction, auto other) const {
    return {b, b->Compare(direction, x, Like(other).x)};
  }
  Value operator+(auto other) const { return With(kAdd, other); }
  Value operator-(auto other) const { return With(kSubtract, other); }
  Value operator*(auto other) const { return With(kMultiply, other); }
  Value operator/(auto other) const { return With(kDivide, other); }
  Value operator&(Value other) const { return With(kAnd, other); }
  Value operator|(Value other) const { return With(kOr, other); }
  Value operator-() const { return (*this)(kNegate); }
  // This array, but `other` where `condition` holds.
  Value Unless(Value condition, auto other) const {
    return {b, b->Select(condition.x, Like(other).x, x)};
  }

  Builder* b;
  HloInstruction* x;
};

// `f` on [low, high] to about the precision of the type, given enough terms.
Value Interpolate(Value x, double low, double high, int terms,
                  absl::FunctionRef<Long(Long)> f) {
  std::vector<Long> series(terms);
  for (int node = 0; node < terms; ++node) {
    const Long angle = kPi * (node + 0.5L) / terms,
               value = f((high + low + (high - low) * std::cos(angle)) / 2);
    for (int k = 0; k < terms; ++k)
      series[k] += value * std::cos(k * angle) * 2 / terms;
  }
  // Clenshaw's recurrence.
  const Value twice = x * (4 / (high - low)) - 2 * (high + low) / (high - low);
  Value later = x.Like(0), next = x.Like(static_cast<double>(series.back()));
  for (int k = terms - 2; k > 0; --k)
    later = std::exchange(
        next, twice * next + (x.Like(static_cast<double>(series[k])) - later));
  return twice * next * 0.5 +
         (x.Like(static_cast<double>(series[0] / 2)) - later);
}

// The sum of an asymptotic series that starts with 1, and whose term k is the
// last one times `ratio(k)`.
Long AsymptoticSum(absl::FunctionRef<Long(int)> ratio) {
  Long sum = 1, term = 1;
  for (int k = 1; k < 20; ++k) sum += term *= ratio(k);
  return sum;
}

// exp(x^2) erfc(x)
Long ScaledErfc(Long x) {
  if (x < 12) return std::exp(x * x) * std::erfc(x);
  return AsymptoticSum([&](int k) { return (1 - 2 * k) / (2 * x * x); }) /
         (x * std::sqrt(kPi));
}

Value Erfc(Value x, bool is_f64) {
  constexpr double kMiddle =
      3.75;  // This maps [0, infinity) to [-1, 1) with the fewest terms.
  const Value y = x(kAbs).With(kMinimum, 30.0);
  const Value smooth = Interpolate(
      (y - kMiddle) / (y + kMiddle), -1, 1, is_f64 ? 27 : 12, [](Long t) {
        const Long at = kMiddle * (1 + t) / (1 - t);
        return (1 + 2 * at) * ScaledErfc(at);
      });
  // Rounding y^2 would cost y^2 ulps, so its first part is one whose square is
  // exact.
  const Value head = (y * 64.0)(kFloor) / 64.0;
  const Value tail = smooth / (y * 2.0 + 1.0) *
                     ((head - y) * (head + y))(kExponential) *
                     (-(head * head))(kExponential);
  return tail.Unless(x.Is(kLt, 0.0), x.Like(2) - tail)
      .Unless(y.Is(kLt, 0.25), x.Like(1) - x(kErf));
}

// erf_inv(x) / x as a function of w = -log(1 - x^2), in which it is smooth, and
// at large w close to the root.
Long InverseErfRatio(Long w) {
  const Long x = std::sqrt(-std::expm1(-w)), rest = std::exp(-w) / (1 + x);
  Long y = std::sqrt(w);
  for (int step = 0; step < 12; ++step)
    y += (w < 1 ? x - std::erf(y)
                : std::log(std::erfc(y) / rest) * std::erfc(y)) *
         std::exp(y * y) * std::sqrt(kPi) / 2;
  return y / x;
}

Value InverseErf(Value x, bool is_f64) {
  const Value y = x(kAbs);
  const Value w = -((x.Like(1) - y) * (y + 1.0))(kLog), root = w(kSqrt);
  const auto by_root = [](Long r) { return InverseErfRatio(r * r); };
  Value ratio =
      Interpolate(w, 0, 5, is_f64 ? 23 : 10, InverseErfRatio)
          .Unless(w.Is(kGt, 5.0),
                  Interpolate(root, 2.2, 4.02, is_f64 ? 24 : 10, by_root));
  if (is_f64)
    ratio =
        ratio.Unless(w.Is(kGt, 16.0), Interpolate(root, 4, 6.02, 19, by_root));
  return x * ratio.Unless(y.Is(kEq, 1.0), kInfinity);
}

// exp(-x) I1(x)
Long ScaledBessel(Long x) {
  if (x > 30)
    return AsymptoticSum([&](int k) {
             return ((2.0L * k - 1) * (2 * k - 1) - 4) / (8 * k * x);
           }) /
           std::sqrt(2 * kPi * x);
  Long term = x / 2, sum = term;
  for (int k = 1; k < 100; ++k) sum += term *= x * x / (4 * k * (k + 1));
  return sum * std::exp(-x);
}

Value BesselI1e(Value x, bool is_f64) {
  const Value y = x(kAbs);
  // Dividing by this leaves what varies little, so that the error is small
  // beside it everywhere.
  const auto envelope = [](Long at) {
    return at / (1 + at) / std::sqrt(1 + at);
  };
  const Value shifted = y + 1.0, root = shifted(kRsqrt);
  const Value near = Interpolate(root, 1.0 / 3, 1, is_f64 ? 30 : 13,
                                 [&](Long r) {
                                   return ScaledBessel(1 / (r * r) - 1) /
                                          envelope(1 / (r * r) - 1);
                                 }) *
                     (y / shifted * root);
  const Value far =
      Interpolate(y.Like(1) / y, 0, 0.125, is_f64 ? 25 : 7,
                  [](Long r) { return ScaledBessel(1 / r) / std::sqrt(r); }) *
      y(kRsqrt);
  return near.Unless(y.Is(kGt, 8.0), far) * x(kSign);
}

// Hurwitz's: the first terms, and Euler and Maclaurin's sum of the others.
Value Zeta(Value s, Value q) {
  constexpr int kTerms = 10;
  // B(2k) / (2k)!
  constexpr double kWeights[] = {1.0 / 12,
                                 -1.0 / 720,
                                 1.0 / 30240,
                                 -1.0 / 1209600,
                                 1.0 / 47900160,
                                 -691.0 / 1307674368000,
                                 1.0 / 74724249600,
                                 -3617.0 / 10670622842880000.0,
                                 43867.0 / 5109094217170944000.0};
  Value sum = q.With(kPower, -s);
  for (int i = 1; i < kTerms; ++i) sum = sum + (q + 1.0 * i).With(kPower, -s);
  const Value a = q + 1.0 * kTerms, power = a.With(kPower, -s),
              square = a.Like(1) / (a * a);
  Value series = s.Like(0);
  for (int k = std::size(kWeights) - 1; k >= 0; --k)
    series = series * (s + (2.0 * k + 1)) * (s + (2.0 * k + 2)) * square +
             kWeights[k];
  sum = sum + (power * (a / (s - 1.0) + 0.5 + s / a * series))
                  .Unless(power.Is(kEq, 0.0), 0.0);
  const Value is_whole = s.Is(kEq, s(kFloor)),
              is_pole = q.Is(kLe, 0.0) & q.Is(kEq, q(kFloor));
  const Value at_pole =
      s.Like(kNan).Unless(s.With(kRemainder, 2.0).Is(kEq, 0.0), kInfinity);
  return sum.Unless(q.Is(kLe, 0.0) & is_whole(kNot), kNan)
      .Unless(is_pole, at_pole)
      .Unless(s.Is(kLt, 1.0), kNan)
      .Unless(s.Is(kEq, 1.0), kInfinity);
}

absl::Status RequireFloats(const LibraryCall& call, size_t count) {
  XL_REQUIRE(call.operands.size() == count &&
                 IsFloat(call.operands[0]->element_type()),
             "expected ", count, " floating-point operands");
  return RequireShape({"the last operand"}, call.operands[0]->shape(),
                      call.operands.back()->shape());
}

absl::StatusOr<Instructions> BuildUnary(const LibraryCall& call, Builder& b,
                                        Value (*f)(Value, bool)) {
  XL_RETURN_IF_ERROR(RequireFloats(call, 1));
  const PrimitiveType type = call.operands[0]->element_type();
  return Instructions{
      b.Convert(f({&b, b.Convert(call.operands[0], AtLeastF32(type))},
                  type == PrimitiveType::kF64)
                    .x,
                type)};
}

Value InF64(Builder& b, HloInstruction* x) {
  return {&b, b.Convert(x, PrimitiveType::kF64)};
}

}  // namespace

absl::StatusOr<Instructions> BuildErfc(const LibraryCall& call, Builder& b) {
  return BuildUnary(call, b, Erfc);
}

absl::StatusOr<Instructions> BuildErfInv(const LibraryCall& call, Builder& b) {
  return BuildUnary(call, b, InverseErf);
}

absl::StatusOr<Instructions> BuildBesselI1e(const LibraryCall& call,
                                            Builder& b) {
  return BuildUnary(call, b, BesselI1e);
}

absl::StatusOr<Instructions> BuildAtan(const LibraryCall& call, Builder& b) {
  XL_REQUIRE(call.operands.size() == 1, "expected 1 operand");
  const Value x = {&b, call.operands[0]};
  if (!IsComplex(x.x->element_type()))
    return Instructions{x.With(kAtan2, 1.0).x};
  // atan(z) = -i atanh(i z)
  const Value turned = (-x(kImag)).With(kComplex, x(kReal))(kAtanh);
  return Instructions{turned(kImag).With(kComplex, -turned(kReal)).x};
}

absl::StatusOr<Instructions> BuildIsInfinite(const LibraryCall& call,
                                             Builder& b) {
  XL_RETURN_IF_ERROR(RequireFloats(call, 1));
  const std::string& target = call.instruction.Get(attr::kCustomCallTarget);
  const Value x = {&b, call.operands[0]};
  return Instructions{
      (target == "chlo.is_inf" ? x(kAbs) : x)
          .Is(kEq, target == "chlo.is_neg_inf" ? -kInfinity : kInfinity)
          .x};
}

// The magnitudes of floats are in the order of their bits.
absl::StatusOr<Instructions> BuildNextAfter(const LibraryCall& call,
                                            Builder& b) {
  XL_RETURN_IF_ERROR(RequireFloats(call, 2));
  const Value x = {&b, call.operands[0]}, y = {&b, call.operands[1]};
  const PrimitiveType type = x.x->element_type(),
                      integers = UnsignedType(BitWidth(type));
  XL_REQUIRE(integers != PrimitiveType::kInvalid, "it is not defined for ",
             type);
  const Value bits = {&b, b.BitcastConvert(x.x, integers)},
              is_zero = x.Is(kEq, 0.0);
  const Value least = (Value{&b, b.BitcastConvert(y.x, integers)} &
                       bits.Like(std::ldexp(1.0, BitWidth(type) - 1))) +
                      1.0;
  const Value stepped =
      (bits - 1.0)
          .Unless(x.Is(kLt, y).Is(kEq, x.Is(kGt, 0.0)), bits + 1.0)
          .Unless(is_zero, least);
  return Instructions{Value{&b, b.BitcastConvert(stepped.x, type)}
                          .Unless(x.Is(kEq, y), y)
                          .Unless(x.Is(kNe, x) | y.Is(kNe, y), kNan)
                          .x};
}

absl::StatusOr<Instructions> BuildZeta(const LibraryCall& call, Builder& b) {
  XL_RETURN_IF_ERROR(RequireFloats(call, 2));
  return Instructions{
      b.Convert(Zeta(InF64(b, call.operands[0]), InF64(b, call.operands[1])).x,
                call.operands[0]->element_type())};
}

// (-1)^(n + 1) n! zeta(n + 1, x), and digamma for n = 0.
absl::StatusOr<Instructions> BuildPolygamma(const LibraryCall& call,
                                            Builder& b) {
  XL_RETURN_IF_ERROR(RequireFloats(call, 2));
  const Value n = InF64(b, call.operands[0]), x = InF64(b, call.operands[1]),
              next = n + 1.0;
  XL_RETURN_IF_ERROR(b.status());
  XL_ASSIGN_OR_RETURN(
      const Instructions log_factorial,
      BuildLgamma({call.instruction, {&next.x, 1}, call.first_result}, b));
  XL_ASSIGN_OR_RETURN(
      const Instructions digamma,
      BuildDigamma({call.instruction, {&x.x, 1}, call.first_result}, b));
  const Value result = (n.With(kRemainder, 2.0) * 2.0 - 1.0) *
                       Value{&b, log_factorial[0]}(kExponential)*Zeta(next, x);
  return Instructions{
      b.Convert(result.Unless(n.Is(kEq, 0.0), Value{&b, digamma[0]})
                    .Unless(n.Is(kLt, 0.0) | n.Is(kNe, n(kFloor)), kNan)
                    .x,
                call.operands[0]->element_type())};
}

}  // namespace xla_lite
