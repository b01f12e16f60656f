#ifndef XLA_LITE_CODEGEN_REAL_MATH_H_
#define XLA_LITE_CODEGEN_REAL_MATH_H_

#include <limits>
#include <optional>

#include "xla_lite/codegen/expr.h"

namespace xla_lite::codegen {

// Functions of f32 and f64 lanes. docs/math.md gives their error bounds. At
// zeros, infinities and NaN they follow C.

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

// Picks what suits the precision of `x`.
template <typename T>
T ByPrecision(const Expr& x, T f32, T f64) {
  return x.bits() == 32 ? f32 : f64;
}

inline Expr Polynomial(const Expr& x, std::span<const double> f32,
                       std::span<const double> f64) {
  return Polynomial(x, ByPrecision(x, f32, f64));
}

inline int MantissaBits(const Expr& x) { return ByPrecision(x, 23, 52); }

// Adding this rounds a small number to an integer, which the sum's low bits
// then hold.
inline double RoundingShift(const Expr& x) {
  return ByPrecision(x, 0x1.8p23, 0x1.8p52);
}

inline Expr IsInfinite(const Expr& x) { return Abs(x) == kInfinity; }
inline Expr IsFinite(const Expr& x) { return Abs(x) < kInfinity; }

// algebraic.cc
Expr Rsqrt(const Expr& x);
Expr Cbrt(const Expr& x);
Expr Hypot(const Expr& x, const Expr& y);
Expr Remainder(const Expr& x, const Expr& y);  // As fmod.
Expr RoundAwayFromZero(const Expr& x);
Expr Minimum(const Expr& a, const Expr& b);
Expr Maximum(const Expr& a, const Expr& b);
// What rounding lost of `addend` in sum = total + addend, or -0 if that is not
// finite. It is exact if |total| >= |addend|.
Expr LostInSum(const Expr& sum, const Expr& total, const Expr& addend);

// exponential.cc
Expr Exp(const Expr& x);
Expr Exp2(const Expr& x);
Expr Expm1(const Expr& x);
Expr Log(const Expr& x);
Expr Log2(const Expr& x);
Expr Log1p(const Expr& x);
Expr Pow(const Expr& x, const Expr& y);
// Quicker forms for a few constants. Their last bits may differ from Pow's.
std::optional<Expr> PowOfConstantExponent(const Expr& x, const Expr& exponent);
Expr Logistic(const Expr& x);
Expr Erf(const Expr& x);
Expr Sinh(const Expr& x);
Expr Cosh(const Expr& x);
Expr Tanh(const Expr& x);
Expr Asinh(const Expr& x);
Expr Acosh(const Expr& x);
Expr Atanh(const Expr& x);

// trigonometric.cc
Expr Sin(const Expr& x);
Expr Cos(const Expr& x);
Expr Tan(const Expr& x);
Expr Asin(const Expr& x);
Expr Acos(const Expr& x);
Expr Atan2(const Expr& y, const Expr& x);

}  // namespace xla_lite::codegen

#endif  // XLA_LITE_CODEGEN_REAL_MATH_H_
