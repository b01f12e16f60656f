#include <cmath>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

#include "xla_lite/codegen/expr.h"
#include "xla_lite/codegen/polynomials.h"
#include "xla_lite/codegen/real_math.h"

namespace xla_lite::codegen {

namespace {

using std::numbers::ln2;
using std::numbers::log2e;

int ExponentBias(const Expr& x) { return ByPrecision(x, 127, 1023); }

// 2^(k - bias), from the low bits of the integer k.
Expr FromExponentField(const Expr& k, const Expr& like) {
  return AsFloat(k << MantissaBits(like));
}

// x - n ln 2. The first constant is short, so that its product is exact.
Expr SubtractLn2Times(const Expr& x, const Expr& n) {
  const double high = ByPrecision(x, 0x1.62e4p-1, 0x1.62e42feep-1);
  const double low =
      ByPrecision(x, 0x1.7f7d1cf79abcap-20, 0x1.a39ef35793c76p-33);
  return MulAdd(n, -low, MulAdd(n, -high, x));
}

struct ExpOptions {
  int scale = 0;             // Multiplies the result by 2^scale.
  std::optional<Expr> tail;  // A small addend of the argument.
  bool short_fit = false;    // For f64 that is then rounded to f32.
  bool base_two = false;
};

// Requires that the result is at most a few times too large to represent.
Expr ExpBoundedAbove(const Expr& argument, const ExpOptions& options = {}) {
  // Lanes that give zero must not pass through subnormals, which are slow.
  const bool avx512 = argument.options().has_avx512;
  const Expr is_zero =
      argument < (options.base_two ? ByPrecision(argument, -150.0, -1075.0)
                                   : ByPrecision(argument, -104.0, -745.2));
  const Expr x = avx512 ? argument : Select(is_zero, 0, argument);

  // exp(x) = 2^n exp(r)
  const double shift = RoundingShift(x) + 2 * ExponentBias(x) + options.scale;
  const Expr shifted = options.base_two ? x + shift : MulAdd(x, log2e, shift);
  const Expr n = shifted - shift;
  Expr r = options.base_two ? (x - n) * ln2 : SubtractLn2Times(x, n);
  if (options.tail) r = r + *options.tail;
  const Expr fit = options.short_fit ? Polynomial(r, kShortExpF64)
                                     : Polynomial(r, kExpF32, kExpF64);
  const Expr exp_r = MulAdd(r, fit, 1);
  if (avx512) {
    const Expr exponent = options.scale == 0 ? n : n + options.scale;
    return Select(is_zero, 0, Emit(Avx512::kScale, {exp_r, exponent}));
  }
  // 2^n may be out of range, but its two halves are not.
  const Expr k = AsInteger(shifted).Unsigned();
  const Expr half = k >> 1;
  const Expr partly_scaled = exp_r * FromExponentField(half, x);
  return Select(is_zero, 0, partly_scaled * FromExponentField(k - half, x));
}

Expr GeneralExp(const Expr& x, const ExpOptions& options) {
  return ExpBoundedAbove(Min(ByPrecision(x, 90, 711), x), options);
}

// expm1(factor * x) for a power of two `factor`. Requires a result below 2^64.
// One term of ln 2 is enough for callers that are insensitive to large results.
Expr BoundedExpm1(const Expr& x, double factor) {
  const double shift = RoundingShift(x) + ExponentBias(x);
  const Expr shifted = MulAdd(x, factor * log2e, shift);
  const Expr r = MulAdd(shifted - shift, -ln2 / factor, x);
  std::vector<double> fit = {factor};  // Of expm1(factor * r) / r.
  for (double c :
       ByPrecision<std::span<const double>>(x, kExpm1F32, kExpm1F64)) {
    fit.push_back(c * std::pow(factor, fit.size() + 1));
  }
  const Expr power = FromExponentField(AsInteger(shifted), x);
  const Expr quotient = Polynomial(r, fit);
  const Expr scaled = power * r;
  return MulAdd(scaled, quotient, -(1 - power));  // This form keeps -0.
}

// x = mantissa * 2^-minus_exponent, with the mantissa in [0.75, 1.5). The
// exponent is infinite for 0 and infinity, and NaN below 0.
struct Decomposition {
  Expr mantissa;
  Expr minus_exponent;  // Negated so that log1p(-0) comes out as -0.
};

Decomposition Decompose(const Expr& x, bool may_be_subnormal = true) {
  if (x.options().has_avx512) {
    const Expr mantissa = Emit(Avx512::kGetMantissa, {x});
    const Expr exponent = Emit(Avx512::kGetExponent, {x});
    return {mantissa, Emit(Avx512::kGetExponent, {mantissa}) - exponent};
  }
  Expr normal = x;
  Expr offset = 0;
  if (may_be_subnormal) {
    const Expr tiny = x < 0x1p-100;
    normal = Select(tiny, x * 0x1p64, x);
    offset = Select(tiny, 64, x.Like(0));
  }
  const Expr bits = AsInteger(normal);
  const Expr exponent = (bits - AsInteger(x.Like(0.75))) >> MantissaBits(x);
  const Expr mantissa = AsFloat(bits - (exponent << MantissaBits(x)));
  const Expr ordinary =
      offset - ToFloat(ToInteger(exponent, 32, true), x.bits());
  const Expr not_positive = Select(x == 0, kInfinity, x.Like(kNan));
  const Expr positive = Select(x == kInfinity, -kInfinity, ordinary);
  return {mantissa, Select(x > 0, positive, not_positive)};
}

// log1p(f) - minus_exponent * ln 2, for f in [-0.25, 0.5].
Expr LogOfParts(const Expr& f, const Expr& minus_exponent,
                std::span<const double> f64_fit = kAtanhF64) {
  if (f.bits() == 32) {
    const Expr fit = Polynomial(f, kLogF32);
    return MulAdd(minus_exponent, -ln2, MulAdd(f * f, fit, f));
  }
  // log1p(f) = 2 atanh(s), and 2 s = f - s f.
  const Expr s = f / (2 + f);
  const Expr z = s * s;
  const Expr fit = Polynomial(z, f64_fit);
  const Expr rest = MulAdd(-z, fit, f);
  return MulAdd(minus_exponent, -ln2, MulAdd(-s, rest, f));
}

// A number with about twice the precision, as the sum of two.
struct Wide {
  Expr high;
  Expr low;
};

Wide Multiply(const Wide& a, const Expr& b) {
  const Expr high = a.high * b;
  return {high, MulAdd(a.low, b, MulAdd(a.high, b, -high))};
}

Wide Multiply(const Wide& a, const Wide& b) {
  const Wide product = Multiply(a, b.high);
  return {product.high, MulAdd(a.high, b.low, product.low)};
}

// Requires |a| >= |b|, or a = 0.
Wide AddSmaller(const Wide& a, const Wide& b) {
  const Expr high = a.high + b.high;
  const Expr error = (a.high - high) + b.high;
  return {high, error + (a.low + b.low)};
}

// log(x) of an f64, to 63 bits. Needs FMA.
Wide WideLog(const Expr& x) {
  const auto [mantissa, minus_exponent] = Decompose(x);
  const Expr f = mantissa - 1;
  const Expr reciprocal = 1 / (2 + f);
  const Expr rough = f * reciprocal;
  const Wide s = {rough, MulAdd(-rough, f, MulAdd(rough, -2, f)) * reciprocal};
  const Wide z = Multiply(s, s);
  const Wide cube = Multiply(z, s);
  const Wide linear = {2 * s.high, 2 * s.low};
  const Wide cubic =
      Multiply(cube, Wide{x.Like(2.0 / 3), 0x1.5555555555555p-55});
  const Expr fit = Polynomial(z.high, kLongAtanhF64);
  const Wide rest = Multiply(Multiply(cube, z), fit);
  const Wide whole =
      Multiply(Wide{-ln2, -0x1.abc9e3b39803fp-56}, minus_exponent);
  return AddSmaller(whole, AddSmaller(linear, AddSmaller(cubic, rest)));
}

// a^y for a >= 0, except for NaN in 1^infinity, 0^0 and the like.
Expr PowOfMagnitude(const Expr& a, const Expr& y) {
  if (a.bits() == 32) {
    const auto [mantissa, minus_exponent] = Decompose(a);
    const Expr f = ToFloat(mantissa - 1, 64);
    const Expr log = LogOfParts(f, ToFloat(minus_exponent, 64), kShortAtanhF64);
    return ToFloat(GeneralExp(log * ToFloat(y, 64), {.short_fit = true}), 32);
  }
  const Wide log = WideLog(a);
  const Expr high = log.high * y;
  const Expr low = MulAdd(log.low, y, MulAdd(log.high, y, -high));
  return GeneralExp(high, {.tail = Select(Abs(high) < 1000, low, 0)});
}

Expr GeneralPow(const Expr& x, const Expr& y) {
  const Expr a = Abs(x);
  const Expr is_one = (y == 0) | (a == 1);
  const Expr magnitude = Select(is_one, 1, PowOfMagnitude(a, y));
  if (x.RealConstant() > 0) return magnitude;
  const Expr half = y * 0.5;
  const Expr is_fraction = Trunc(y) != y;
  const Expr is_odd = (Trunc(half) != half) & ~is_fraction;
  const Expr is_negative = (x < 0) & (x > -kInfinity);
  const Expr result = Select(is_odd, CopySign(magnitude, x), magnitude);
  return Select(is_negative & is_fraction, kNan, result);
}

Attempt TryPow(std::span<const Expr> arguments) {
  const Expr result = GeneralPow(arguments[0], arguments[1]);
  return {result, result.Like(0) != 0};
}

// log1p(small), or log(2 * large) where 1 vanishes beside its square.
Expr LogOfSum(const Expr& small, const Expr& large) {
  const Expr is_large = large > 0x1p30;
  const Expr log = Log1p(Select(is_large, large - 1, small));
  return Select(is_large, log + ln2, log);
}

}  // namespace

Expr Exp(const Expr& x) { return GeneralExp(x, {}); }

Expr Exp2(const Expr& x) {
  return ExpBoundedAbove(Min(ByPrecision(x, 129, 1025), x), {.base_two = true});
}

Expr Expm1(const Expr& x) {
  const Expr clamped = Max(-40, Min(ByPrecision(x, 89, 710), x));
  // Works with half of 2^n, which is finite whenever the result is.
  const double shift = RoundingShift(x) + ExponentBias(x) - 1;
  const Expr shifted = MulAdd(clamped, log2e, shift);
  const Expr r = SubtractLn2Times(clamped, shifted - shift);
  const Expr fit = Polynomial(r, kExpm1F32, kExpm1F64);
  const Expr expm1_r = MulAdd(r * r, fit, r);
  const Expr half_power = FromExponentField(AsInteger(shifted), x);
  const Expr result = 2 * MulAdd(half_power, expm1_r, half_power - 0.5);
  return Select(Abs(x) < 0x1p-60, x, result);
}

Expr Log(const Expr& x) {
  const auto [mantissa, minus_exponent] = Decompose(x);
  return LogOfParts(mantissa - 1, minus_exponent);
}

Expr Log2(const Expr& x) {
  const auto [mantissa, minus_exponent] = Decompose(x);
  return MulAdd(LogOfParts(mantissa - 1, x.Like(0)), log2e, -minus_exponent);
}

Expr Log1p(const Expr& x) {
  // The rounding of 1 + x only matters near 1, where x itself serves.
  const auto [mantissa, minus_exponent] =
      Decompose(1 + x, /*may_be_subnormal=*/false);
  const Expr f = mantissa - 1;
  return LogOfParts(Select(minus_exponent != 0, f, x), minus_exponent);
}

std::optional<Expr> PowOfConstantExponent(const Expr& x, const Expr& exponent) {
  const double y = exponent.RealConstant().value_or(kNan);
  if (y == 0) return x.Like(1);
  if (y == 1) return x;
  if (y == -1) return 1 / x;
  if (y == 2) return x * x;
  if (y == 3) return x * x * x;
  if (y != 0.5 && y != -0.5 && y != 1.5) return std::nullopt;
  // Unlike a square root, a power takes -0 and -infinity as positive.
  const Expr base = Select(x == -kInfinity, kInfinity, x + 0);
  if (y < 0) return Rsqrt(base);
  return y == 0.5 ? Sqrt(base) : base * Sqrt(base);
}

Expr Pow(const Expr& x, const Expr& y) {
  return x.bits() == 32 ? GeneralPow(x, y)
                        : WithLibmFallback("pow", {x, y}, TryPow);
}

Expr Logistic(const Expr& x) {
  const Expr e = ExpBoundedAbove(-Abs(x));
  const Expr numerator = Select(x < 0, e, 1);
  return numerator / (1 + e);
}

Expr Erf(const Expr& x) {
  const Expr a = Min(ByPrecision(x, 4, 6), Abs(x));
  if (x.bits() == 32)
    return CopySign(BoundedExpm1(a * Polynomial(a, kErfF32), 1), x);
  const Expr small = MulAdd(a, Polynomial(a * a, kErfF64), a);
  const Expr large = 1 - ExpBoundedAbove(Polynomial(a - 1, kLogErfcF64));
  return CopySign(Select(a < 1, small, large), x);
}

Expr Sinh(const Expr& x) {
  const Expr a = Abs(x);
  const Expr z = a * a;
  const Expr fit = Polynomial(z, kSinhF32, kSinhF64);
  const Expr small = MulAdd(a * z, fit, a);
  const Expr half = GeneralExp(a, {.scale = -1});
  const Expr large = half - 0.25 / half;
  return CopySign(Select(a < 1, small, large), x);
}

Expr Cosh(const Expr& x) {
  const Expr half = GeneralExp(Abs(x), {.scale = -1});
  return half + 0.25 / half;
}

Expr Tanh(const Expr& x) {
  const double limit = ByPrecision(x, 10, 20);
  const Expr e = BoundedExpm1(Max(-limit, Min(limit, x)), 2);
  return e / (e + 2);
}

Expr Asinh(const Expr& x) {
  const Expr a = Abs(x);
  const Expr excess = a / (1 + Sqrt(MulAdd(a, a, 1)));
  return CopySign(LogOfSum(MulAdd(a, excess, a), a), x);
}

Expr Acosh(const Expr& x) {
  const Expr t = x - 1;
  const Expr result = LogOfSum(t + Sqrt(MulAdd(t, t, t + t)), x);
  return Select(x < 1, kNan, result);
}

Expr Atanh(const Expr& x) {
  const Expr a = Abs(x);
  const Expr twice = a + a;
  return CopySign(0.5 * Log1p(twice / (1 - a)), x);
}

}  // namespace xla_lite::codegen
