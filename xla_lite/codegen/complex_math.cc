#include "xla_lite/codegen/complex_math.h"

#include <numbers>

#include "xla_lite/codegen/expr.h"
#include "xla_lite/codegen/real_math.h"

namespace xla_lite::codegen {

namespace {

using std::numbers::ln2;
using std::numbers::pi;

// Beyond this, 1 vanishes beside a square.
constexpr double kLarge = 0x1p30;

Complex TimesI(const Complex& z) { return {-z.im, z.re}; }
Complex OverI(const Complex& z) { return {z.im, -z.re}; }

Complex Mirror(const Complex& z) { return {z.im, z.re}; }

Complex ToFloat(const Complex& z, int bits) {
  return {ToFloat(z.re, bits), ToFloat(z.im, bits)};
}

Expr IsZero(const Complex& z) { return (z.re == 0) & (z.im == 0); }
Expr IsInfinite(const Complex& z) {
  return IsInfinite(z.re) | IsInfinite(z.im);
}
Expr IsFinite(const Complex& z) { return IsFinite(z.re) & IsFinite(z.im); }
Expr IsLarge(const Complex& z) {
  return (Abs(z.re) > kLarge) | (Abs(z.im) > kLarge);
}

// A product in which a zero `factor` beats an infinity or NaN.
Expr TimesOrZero(const Expr& x, const Expr& factor) {
  return Select(factor == 0, CopySign(1, x), x) * factor;
}

// 1 / factor for huge z, `factor` for tiny z, or else 1.
Expr Rescaling(const Complex& z, double factor) {
  const Expr size = Abs(z.re) + Abs(z.im);
  const Expr up = Select(size < 0x1p-100, factor, size.Like(1));
  return Select(size > 0x1p100, 1 / factor, up);
}

// log |z|, given also re - 1, which the caller may know more exactly.
Expr LogOfMagnitude(const Complex& z, const Expr& re_minus_one) {
  const Expr scale = Rescaling(z, 0x1p32);
  const Expr magnitude = Hypot(z.re * scale, z.im * scale);
  const Expr far = Log(magnitude) - Log(scale);
  const Expr excess = MulAdd(re_minus_one, re_minus_one + 2, z.im * z.im);
  const Expr near = 0.5 * Log1p(excess);
  return Select(Abs(excess) < 0.5, near, far);
}

Expr LogOfMagnitude(const Complex& z) {
  const Expr a = Abs(z.re);
  const Expr b = Abs(z.im);
  const Expr wide = a > b;
  const Complex sorted = {Select(wide, a, b), Select(wide, b, a)};
  return LogOfMagnitude(sorted, sorted.re - 1);
}

// 1 for an infinity and otherwise 0, with the sign of `x`.
Expr Direction(const Expr& x) {
  return CopySign(Select(IsInfinite(x), 1, x.Like(0)), x);
}

// z * conj(w)
Complex TimesConjugate(const Complex& z, const Complex& w) {
  return z * Complex{w.re, -w.im};
}

// The product of sinh(x) or cosh(x) and a factor. It may be finite although the
// function overflows.
Expr TimesHyperbolic(const Expr& hyperbolic, const Expr& x,
                     const Expr& factor) {
  const Expr root = Exp(0.5 * Abs(x));
  const Expr large =
      TimesOrZero(root, TimesOrZero(CopySign(0.5 * root, hyperbolic), factor));
  const Expr small = TimesOrZero(hyperbolic, factor);
  const Expr product = Select(IsInfinite(hyperbolic), large, small);
  return Select((hyperbolic == 0) & IsNan(factor), hyperbolic, product);
}

// C gives (infinity, NaN) for an infinite size at an unknown angle.
Complex KeepInfinity(const Complex& result, const Expr& size,
                     const Expr& angle) {
  return {Select(IsInfinite(size) & ~IsFinite(angle), kInfinity, result.re),
          result.im};
}

// The imaginary part of asin(z), given sqrt(1 - z) and sqrt(1 + z).
Expr AsinImaginary(const Complex& z, const Complex& below,
                   const Complex& above) {
  const Expr moderate = Asinh(TimesConjugate(above, below).im);
  return CopySign(Select(IsLarge(z), LogOfMagnitude(z) + ln2, moderate), z.im);
}

}  // namespace

Complex Select(const Expr& condition, const Complex& on_true,
               const Complex& on_false) {
  return {Select(condition, on_true.re, on_false.re),
          Select(condition, on_true.im, on_false.im)};
}

Complex operator-(const Complex& z) { return {-z.re, -z.im}; }

Complex operator+(const Complex& z, const Complex& w) {
  return {z.re + w.re, z.im + w.im};
}

Complex operator-(const Complex& z, const Complex& w) {
  return {z.re - w.re, z.im - w.im};
}

// Not fused, so that z * conj(z) is real.
Complex operator*(const Complex& z, const Complex& w) {
  return {z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re};
}

Complex operator/(const Complex& z, const Complex& w) {
  // Smith's method divides through by the larger part of w. Operands near the
  // largest number are halved, so that sums stay finite.
  const double huge = ByPrecision(z.re, 0x1p126, 0x1p1022);
  const Expr size = Max(Abs(z.re) + Abs(z.im), Abs(w.re) + Abs(w.im));
  const Expr scale = Select(size > huge, 0.5, size.Like(1));
  const Expr steep = Abs(w.re) < Abs(w.im);
  const Complex n = Select(steep, OverI(z), z);
  const Complex d = Select(steep, OverI(w), w);
  const Expr ratio = d.im / d.re;
  const Expr a = n.re * scale;
  const Expr b = n.im * scale;
  const Expr divisor = MulAdd(d.im * scale, ratio, d.re * scale);
  const Complex quotient = {MulAdd(b, ratio, a) / divisor,
                            MulAdd(-a, ratio, b) / divisor};

  // Where that gives only NaN, zeros and infinities still have an answer.
  const Expr overflows = IsInfinite(z) & IsFinite(w);
  const Expr vanishes = IsInfinite(w) & IsFinite(z);
  const Complex direction = TimesConjugate(
      Select(overflows, Complex{Direction(z.re), Direction(z.im)}, z),
      Select(vanishes, Complex{Direction(w.re), Direction(w.im)}, w));
  const Expr factor =
      Select(overflows, kInfinity, Select(vanishes, 0, a.Like(kNan)));
  const Expr pole = CopySign(kInfinity, w.re);
  const Complex limit =
      Select(IsZero(w), Complex{pole * z.re, pole * z.im},
             Complex{factor * direction.re, factor * direction.im});
  return Select(IsNan(quotient.re) & IsNan(quotient.im), limit, quotient);
}

Complex Sign(const Complex& z) {
  const Expr scale = Rescaling(z, 0x1p32);
  const Complex scaled = {z.re * scale, z.im * scale};
  const Expr magnitude = Hypot(scaled.re, scaled.im);
  return Select(IsZero(z), z,
                Complex{scaled.re / magnitude, scaled.im / magnitude});
}

Complex Sqrt(const Complex& z) {
  const Expr root_of_scale = Rescaling(z, 0x1p16);
  const Expr scale = root_of_scale * root_of_scale;
  const Expr a = Abs(z.re) * scale;
  const Expr b = Abs(z.im);
  const Expr larger = Sqrt(0.5 * (a + Hypot(a, b * scale))) / root_of_scale;
  const Expr smaller = Select(IsZero(z), 0, b / (2 * larger));
  const Complex root =
      Select(z.re < 0, Complex{smaller, larger}, Complex{larger, smaller});
  return Select(IsInfinite(z.im), Complex{kInfinity, z.im},
                Complex{root.re, CopySign(root.im, z.im)});
}

Complex Rsqrt(const Complex& z) {
  const Complex root = Sqrt(z);
  const Expr size = Hypot(root.re, root.im);
  const Complex result = {root.re / size / size, -root.im / size / size};
  return Select(IsInfinite(z), Complex{0, CopySign(0, -z.im)},
                Complex{Select(IsZero(z), kInfinity, result.re), result.im});
}

Complex Cbrt(const Complex& z) {
  const Expr root_of_scale = Rescaling(z, 0x1p8);
  const Expr scale = root_of_scale * root_of_scale * root_of_scale;
  const Expr size = Cbrt(Hypot(z.re * scale, z.im * scale)) / root_of_scale;
  const Expr angle = Atan2(z.im, z.re) * (1.0 / 3);
  return {size * Cos(angle), TimesOrZero(size, Sin(angle))};
}

Complex Exp(const Complex& z) {
  // Multiplying twice by the root delays overflow.
  const Expr root = Exp(0.5 * z.re);
  const Complex result = {root * Cos(z.im) * root,
                          TimesOrZero(root, TimesOrZero(root, Sin(z.im)))};
  return Select((z.re == -kInfinity) & ~IsFinite(z.im), Complex{0, 0},
                KeepInfinity(result, z.re, z.im));
}

// The product's error is magnified, so it is taken in f64.
Complex Exp2(const Complex& z) {
  const Complex wide = ToFloat(z, 64);
  return ToFloat(Exp(Complex{wide.re * ln2, wide.im * ln2}), z.re.bits());
}

Complex Expm1(const Complex& z) {
  const Complex exp = Exp(z);
  const Expr sin_of_half = Sin(0.5 * z.im);
  const Expr cos_minus_one = -2 * sin_of_half * sin_of_half;
  const Expr small = MulAdd(Expm1(z.re), Cos(z.im), cos_minus_one);
  return {Select(Abs(z.re) < 1, small, exp.re - 1), exp.im};
}

Complex Log(const Complex& z) { return {LogOfMagnitude(z), Atan2(z.im, z.re)}; }

Complex Log2(const Complex& z) {
  const Complex log = Log(z);
  return {log.re * std::numbers::log2e, log.im * std::numbers::log2e};
}

Complex Log1p(const Complex& z) {
  const Complex sum = {1 + z.re, z.im};
  return {LogOfMagnitude(sum, z.re), Atan2(sum.im, sum.re)};
}

Complex Pow(const Complex& z, const Complex& w) {
  // The product magnifies the logarithm's error, so it is taken in f64.
  const Complex product = Log(ToFloat(z, 64)) * ToFloat(w, 64);
  const Complex power = ToFloat(Exp(product), z.re.bits());
  const Expr is_one = IsZero(w) | ((z.re == 1) & (z.im == 0));
  return Select(is_one, Complex{1, 0},
                Select((w.re == 1) & (w.im == 0), z, power));
}

Complex Logistic(const Complex& z) {
  const Expr negative = z.re < 0;
  const Complex w = Select(negative, z, -z);
  const Complex e = Exp(w);
  // Beside a pole 1 + e cancels, but 1 + cos y = 2 cos^2(y / 2) does not.
  const Expr cos_of_half = Cos(0.5 * w.im);
  const Expr near =
      MulAdd(Expm1(w.re), Cos(w.im), 2 * cos_of_half * cos_of_half);
  return Select(negative, e, Complex{1, 0}) /
         Complex{Select(w.re > -1, near, 1 + e.re), e.im};
}

Complex Sin(const Complex& z) { return Mirror(Sinh(Mirror(z))); }
Complex Cos(const Complex& z) { return Cosh(TimesI(z)); }
Complex Tan(const Complex& z) { return OverI(Tanh(TimesI(z))); }

Complex Sinh(const Complex& z) {
  return KeepInfinity({TimesHyperbolic(Sinh(z.re), z.re, Cos(z.im)),
                       TimesHyperbolic(Cosh(z.re), z.re, Sin(z.im))},
                      z.re, z.im);
}

Complex Cosh(const Complex& z) {
  return KeepInfinity({TimesHyperbolic(Cosh(z.re), z.re, Cos(z.im)),
                       TimesHyperbolic(Sinh(z.re), z.re, Sin(z.im))},
                      z.re, z.im);
}

// Kahan's formula, which has no cancellation.
Complex Tanh(const Complex& z) {
  const Expr tan = Tan(z.im);
  const Expr secant_squared = MulAdd(tan, tan, 1);
  const Expr sinh = Sinh(z.re);
  const Expr scaled = secant_squared * sinh;
  const Expr divisor = MulAdd(scaled, sinh, 1);
  const Complex moderate = {
      Select(z.re == 0, z.re, scaled * Sqrt(MulAdd(sinh, sinh, 1)) / divisor),
      Select(z.im == 0, z.im, tan / divisor)};
  const Expr decay = TimesOrZero(4 * tan / secant_squared, Exp(-2 * Abs(z.re)));
  const Expr saturates = (Abs(z.re) > ByPrecision(z.re, 10, 20)) &
                         (IsFinite(z.im) | IsInfinite(z.re));
  return Select(saturates, Complex{CopySign(1, z.re), decay}, moderate);
}

// Asin and Acos are Kahan's too.
Complex Asin(const Complex& z) {
  const Complex below = Sqrt(Complex{1 - z.re, -z.im});
  const Complex above = Sqrt(Complex{1 + z.re, z.im});
  const Expr leg = Select(IsLarge(z), Abs(z.im), (below * above).re);
  return {Select(z.re == 0, z.re, Atan2(z.re, leg)),
          AsinImaginary(z, below, above)};
}

Complex Acos(const Complex& z) {
  const Complex below = Sqrt(Complex{1 - z.re, -z.im});
  const Complex above = Sqrt(Complex{1 + z.re, z.im});
  const Expr large = IsLarge(z);
  const Complex point =
      Select(large, Complex{z.re, Abs(z.im)}, Complex{above.re, below.re});
  const Expr angle = Atan2(point.im, point.re);
  return {Select(z.re == 0, pi / 2, Select(large, angle, 2 * angle)),
          -AsinImaginary(z, below, above)};
}

Complex Atan2(const Complex& y, const Complex& x) {
  const Complex radius = Sqrt(x * x + y * y);
  return OverI(Log((x + TimesI(y)) / radius));
}

Complex Asinh(const Complex& z) { return OverI(Asin(TimesI(z))); }

Complex Acosh(const Complex& z) {
  const Complex acos = Acos(z);
  return {Abs(acos.im), CopySign(acos.re, z.im)};
}

Complex Atanh(const Complex& z) {
  const Expr a = Abs(z.re);
  const Expr distance = Hypot(1 - a, z.im);  // From the nearer pole.
  const Expr at_pole = 0.5 * (ln2 - Log(distance));
  const Expr away = 0.25 * Log1p(a / distance / distance * 4);
  const Expr re = Select(distance < 1 / kLarge / kLarge, at_pole, away);
  const Expr im = 0.5 * Atan2(2 * z.im, MulAdd(-z.im, z.im, (1 - a) * (1 + a)));
  return {
      Select(IsInfinite(z) | (a == 0), CopySign(0, z.re), CopySign(re, z.re)),
      Select(IsInfinite(z.im) | (IsLarge(z) & ~EitherIsNan(z.re, z.im)),
             CopySign(pi / 2, z.im), im)};
}

}  // namespace xla_lite::codegen
