// lgamma and digamma, in f64 whatever the type.
//
// A large argument takes Stirling's series. A small one is moved next to 2 by
// gamma(y + 1) = y gamma(y), and takes the Taylor series there, which keeps the
// relative error small at lgamma's zeros, 1 and 2. A negative one is reflected.

#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/semantics/library_calls/routines.h"

namespace xla_lite {

namespace {

using enum HloOpcode;
using enum ComparisonDirection;
using std::numbers::pi;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
// From here on, the terms below leave an error of under 1e-16 in Stirling's
// series.
constexpr int kLarge = 9;
// Below this, gamma(x) is 1 / x to the last bit.
constexpr double kTiny = 0x1p-70;
// Bernoulli's numbers B(2), B(4) and so on.
constexpr double kBernoulli[] = {1.0 / 6,   -1.0 / 30,    1.0 / 42,
                                 -1.0 / 30, 5.0 / 66,     -691.0 / 2730,
                                 7.0 / 6,   -3617.0 / 510};
// For |z| <= 1/2, each term of the series about 2 is a quarter of the last.
constexpr int kTerms = 27;

// zeta(k) - 1: the first terms, and Euler and Maclaurin's sum of the others.
double ZetaMinusOne(double k) {
  constexpr int kCut = 128;
  const double n = kCut;
  double sum = std::pow(n, -k) * (n / (k - 1) + 0.5 + k / (12 * n) -
                                  k * (k + 1) * (k + 2) / (720 * n * n * n));
  for (int i = kCut - 1; i > 1; --i) sum += std::pow(i, -k);
  return sum;
}

// The Taylor coefficients of digamma(2 + z), from the constant up.
std::vector<double> DigammaAboutTwo() {
  std::vector<double> series = {1 - std::numbers::egamma};
  for (int k = 2; k <= kTerms; ++k)
    series.push_back((k % 2 == 0 ? 1 : -1) * ZetaMinusOne(k));
  return series;
}

class Gamma {
 public:
  Gamma(Builder& b, HloInstruction* argument)
      : b_(b),
        x_(b.Convert(argument, PrimitiveType::kF64)),
        y_(b.Unary(kAbs, x_)),
        nearest_(b.Unary(kRoundNearestEven, y_)),
        z_(b.Subtract(y_, nearest_)),
        is_large_(Test(kGe, y_, kLarge)),
        is_low_(Test(kLt, nearest_, 2)) {}

  HloInstruction* Logarithm() {
    std::vector<double> taylor = DigammaAboutTwo();
    for (size_t k = 0; k < taylor.size(); ++k)
      taylor[k] /= static_cast<double>(k + 1);
    std::vector<double> stirling;
    for (const double number : kBernoulli) {
      const auto k = static_cast<double>(2 * stirling.size() + 2);
      stirling.push_back(number / (k * (k - 1)));
    }
    HloInstruction* log =
        b_.Unary(kLog, b_.Select(is_large_, y_, Recurrence().value));
    HloInstruction* small = Recur(b_.Multiply(z_, Polynomial(z_, taylor)), log);
    HloInstruction* inverse = b_.Divide(Number(1), y_);
    HloInstruction* leading = b_.Multiply(Plus(y_, -0.5), Plus(log, -1));
    HloInstruction* rest = b_.Multiply(
        inverse, Polynomial(b_.Multiply(inverse, inverse), stirling));
    HloInstruction* large =
        b_.Add(leading, Plus(rest, (std::log(2 * pi) - 1) / 2));
    HloInstruction* positive = b_.Select(is_large_, large, small);

    // |gamma(-y)| gamma(y) = pi / (y |sin(pi y)|)
    HloInstruction* sine = b_.Unary(kAbs, b_.Unary(kSine, Times(z_, pi)));
    HloInstruction* divisor =
        b_.Unary(kLog, Times(b_.Multiply(y_, sine), 1 / pi));
    HloInstruction* reflected = b_.Unary(kNegate, b_.Add(divisor, positive));
    HloInstruction* is_between_poles = Test(kGt, sine, 0);
    return b_.Select(Test(kLt, x_, -kTiny),
                     b_.Select(is_between_poles, reflected, Number(kInfinity)),
                     positive);
  }

  HloInstruction* LogarithmicDerivative() {
    std::vector<double> stirling = {0};
    for (const double number : kBernoulli)
      stirling.push_back(number / static_cast<double>(2 * stirling.size()));
    const auto [product, slope] = Recurrence();
    HloInstruction* small =
        Recur(Polynomial(z_, DigammaAboutTwo()), b_.Divide(slope, product));
    HloInstruction* inverse = b_.Divide(Number(1), y_);
    HloInstruction* rest = Polynomial(b_.Multiply(inverse, inverse), stirling);
    HloInstruction* large =
        b_.Subtract(b_.Unary(kLog, y_), b_.Add(Times(inverse, 0.5), rest));
    HloInstruction* positive = b_.Select(is_large_, large, small);

    // digamma(-y) = digamma(y) + 1 / y + pi cot(pi y)
    HloInstruction* cotangent =
        b_.Divide(Number(pi), b_.Unary(kTan, Times(z_, pi)));
    HloInstruction* reflected = b_.Add(b_.Add(positive, inverse), cotangent);
    reflected = b_.Select(Test(kEq, z_, 0), Number(std::nan("")), reflected);
    HloInstruction* is_tiny = Test(kLe, y_, kTiny);
    HloInstruction* result = b_.Select(Test(kLt, x_, 0), reflected, positive);
    return b_.Select(is_tiny, b_.Divide(Number(-1), x_), result);
  }

 private:
  // A function of y, and its derivative.
  struct Product {
    HloInstruction* value;
    HloInstruction* slope;
  };

  // What gamma(y) is gamma(2 + z) times or, where is_low_, divided by.
  Product Recurrence() {
    Product p = {Number(1), Number(0)};
    for (int j = 0; j < kLarge; ++j) {
      HloInstruction* applies = Test(j < 2 ? kLe : kGt, nearest_, j);
      HloInstruction* factor = Plus(z_, j);
      HloInstruction* slope = b_.Add(b_.Multiply(p.slope, factor), p.value);
      p.slope = b_.Select(applies, slope, p.slope);
      p.value = b_.Select(applies, b_.Multiply(p.value, factor), p.value);
    }
    return p;
  }

  HloInstruction* Recur(HloInstruction* at_two, HloInstruction* term) {
    return b_.Add(at_two, b_.Select(is_low_, b_.Unary(kNegate, term), term));
  }

  HloInstruction* Number(double value) { return b_.SplatLike(x_, value); }
  HloInstruction* Plus(HloInstruction* a, double value) {
    return b_.Add(a, Number(value));
  }
  HloInstruction* Times(HloInstruction* a, double value) {
    return b_.Multiply(a, Number(value));
  }
  HloInstruction* Test(ComparisonDirection direction, HloInstruction* a,
                       double value) {
    return b_.Compare(direction, a, Number(value));
  }

  HloInstruction* Polynomial(HloInstruction* t,
                             const std::vector<double>& coefficients) {
    HloInstruction* sum = Number(coefficients.back());
    for (size_t i = coefficients.size() - 1; i-- > 0;)
      sum = Plus(b_.Multiply(sum, t), coefficients[i]);
    return sum;
  }

  Builder& b_;
  HloInstruction* x_;
  HloInstruction* y_;        // |x|
  HloInstruction* nearest_;  // The integer nearest to y,
  HloInstruction* z_;        // and what is left.
  HloInstruction* is_large_;
  HloInstruction* is_low_;
};

absl::StatusOr<Instructions> Build(const LibraryCall& call, Builder& b,
                                   HloInstruction* (Gamma::*function)()) {
  XL_REQUIRE(
      call.operands.size() == 1 && IsFloat(call.operands[0]->element_type()),
      "expected one floating-point operand");
  Gamma gamma(b, call.operands[0]);
  return Instructions{
      b.Convert((gamma.*function)(), call.operands[0]->element_type())};
}

}  // namespace

absl::StatusOr<Instructions> BuildLgamma(const LibraryCall& call, Builder& b) {
  return Build(call, b, &Gamma::Logarithm);
}

absl::StatusOr<Instructions> BuildDigamma(const LibraryCall& call, Builder& b) {
  return Build(call, b, &Gamma::LogarithmicDerivative);
}

}  // namespace xla_lite
