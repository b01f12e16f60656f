#include <cmath>
#include <optional>
#include <span>

#include "xla_lite/codegen/expr.h"
#include "xla_lite/codegen/real_math.h"

namespace xla_lite::codegen {

namespace {

Attempt TryRemainder(std::span<const Expr> arguments) {
  const Expr x = Abs(arguments[0]);
  const Expr y = Abs(arguments[1]);
  // The quotient may have rounded up to the next integer, but the rest is
  // exact.
  const Expr quotient = Trunc(x / y);
  const Expr rest = MulAdd(-quotient, y, x);
  return {CopySign(Select(rest < 0, rest + y, rest), arguments[0]),
          (quotient > std::ldexp(1, MantissaBits(x))) | IsNan(rest)};
}

Expr Extremum(const Expr& a, const Expr& b, bool largest) {
  const std::optional<double> bound = b.RealConstant();
  if (!bound && a.RealConstant()) return Extremum(b, a, largest);
  if (bound && std::isnan(*bound)) return b;
  // The zero that wins against the other zero must also win ties.
  if (bound == 0 && std::signbit(*bound) != largest) {
    return Select(largest ? a <= b : a >= b, b, a);
  }
  if (bound || a.options().fast_math) return largest ? Max(b, a) : Min(b, a);
  return largest ? IeeeMaximum(a, b) : IeeeMinimum(a, b);
}

}  // namespace

Expr LostInSum(const Expr& sum, const Expr& total, const Expr& addend) {
  const Expr lost = addend - (sum - total);
  return Select(IsFinite(lost), lost, -0.0);
}

Expr Rsqrt(const Expr& x) {
  if (!x.options().has_avx512 || x.bits() != 32) {
    return 1 / Sqrt(x);
  }
  // One Newton step. It gives NaN at 0 and infinity, where the guess is exact.
  const Expr guess = Emit(Avx512::kRsqrt14, {x});
  const Expr error = MulAdd(x * guess, guess, -1);
  const Expr refined = MulAdd(guess * -0.5, error, guess);
  return Select(IsNan(error), guess, refined);
}

Expr Cbrt(const Expr& x) {
  const Expr a = Abs(x);
  const Expr guess = Exp(Log(a) * (1.0 / 3));
  const Expr root = MulAdd(a / (guess * guess) - guess, 1.0 / 3, guess);
  return Select(IsNan(root), x, CopySign(root, x));
}

Expr Hypot(const Expr& x, const Expr& y) {
  // Scaling by a power of two keeps the squares in range.
  const double limit = ByPrecision(x, 0x1p50, 0x1p480);
  const double step = ByPrecision(x, 0x1p90, 0x1p600);
  const Expr size = Abs(x) + Abs(y);
  const Expr scale =
      Select(size > limit, 1 / step, Select(size < 1 / limit, step, x.Like(1)));
  const Expr a = x * scale;
  const Expr b = y * scale;
  const Expr length = Sqrt(MulAdd(a, a, b * b)) / scale;
  return Select(IsInfinite(x) | IsInfinite(y), kInfinity, length);
}

Expr Remainder(const Expr& x, const Expr& y) {
  return WithLibmFallback("fmod", {x, y}, TryRemainder);
}

Expr RoundAwayFromZero(const Expr& x) {
  const double below_half = ByPrecision(x, 0.5 - 0x1p-25, 0.5 - 0x1p-54);
  return Trunc(x + CopySign(below_half, x));
}

Expr Minimum(const Expr& a, const Expr& b) { return Extremum(a, b, false); }
Expr Maximum(const Expr& a, const Expr& b) { return Extremum(a, b, true); }

}  // namespace xla_lite::codegen
