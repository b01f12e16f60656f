// Checks the error bounds of docs/math.md against the C library's long double.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "xla_lite/codegen/test_jit.h"
#include "xla_lite/ir/float_format.h"

namespace xla_lite {

namespace {

using Real = long double;

struct Function {
  const char* name;
  double ulps;
  Real (*unary)(Real);
  Real (*binary)(Real, Real) = nullptr;
};

constexpr Function kFunctions[] = {
    {"exponential", 3, expl},
    {"exponential-minus-one", 3, expm1l},
    {"exp2", 3, exp2l},
    {"log", 3, logl},
    {"log2", 3, log2l},
    {"log-plus-one", 3, log1pl},
    {"logistic", 4, [](Real x) { return 1 / (1 + expl(-x)); }},
    {"erf", 4, erfl},
    {"rsqrt", 2, [](Real x) { return 1 / sqrtl(x); }},
    {"cbrt", 1, cbrtl},
    {"sine", 2, sinl},
    {"cosine", 2, cosl},
    {"tan", 4, tanl},
    {"asin", 3, asinl},
    {"acos", 3, acosl},
    {"sinh", 4, sinhl},
    {"cosh", 3, coshl},
    {"tanh", 4, tanhl},
    {"asinh", 4, asinhl},
    {"acosh", 4, acoshl},
    {"atanh", 4, atanhl},
    {"atan2", 3, nullptr, atan2l},
    {"power", 2, nullptr, powl},
    {"remainder", 0, nullptr, fmodl},
};

int64_t SampleCount() {
  const char* count = std::getenv("XLA_LITE_ULP_SAMPLES");
  return (count != nullptr ? std::atoll(count) : 32768) / 16 * 16;
}

// Any bits, moderate numbers, and those where functions overflow or cancel.
Literal Samples(PrimitiveType type, uint64_t seed) {
  std::mt19937_64 random(seed);
  const bool is_f32 = type == PrimitiveType::kF32;
  const auto uniform = [&] { return std::ldexp(random() >> 11, -52) - 1; };
  const auto below = [&](int n) { return static_cast<int>(random() % n); };
  const int64_t count = SampleCount();
  Literal samples = Literal::Zeros(Shape(type, {count})).value();
  for (int64_t i = 0; i < count; ++i) {
    const int kind = below(8);
    if (kind == 0) samples.SetBits(i, random() >> (is_f32 ? 32 : 0));
    if (std::isnan(samples.GetDouble(i))) samples.SetDouble(i, NAN);  // Quiet.
    if (kind == 1) samples.SetDouble(i, uniform() * (is_f32 ? 110 : 760));
    if (kind == 2) samples.SetDouble(i, std::ldexp(uniform(), below(70) - 35));
    if (kind == 3)
      samples.SetDouble(
          i, std::copysign(1 + std::ldexp(uniform(), -below(50)), uniform()));
    if (kind == 4) samples.SetDouble(i, M_PI_2 * below(1 << below(30)));
    if (kind >= 5) samples.SetDouble(i, std::ldexp(uniform(), below(4)));
  }
  return samples;
}

double UlpError(PrimitiveType type, double actual, Real expected) {
  const double rounded =
      DecodeFloat(type, EncodeFloat(type, static_cast<double>(expected)));
  if (std::isnan(actual) || std::isnan(rounded)) {
    return std::isnan(actual) == std::isnan(rounded) ? 0 : HUGE_VAL;
  }
  if (std::signbit(actual) != std::signbit(rounded)) return HUGE_VAL;
  const FloatFormat format = FloatFormatOf(type);
  const Real overflow = ldexpl(1, format.bias + 1);
  const Real size = std::min(fabsl(expected), overflow);
  const int exponent = std::clamp(ilogbl(size), 1 - format.bias, format.bias);
  return static_cast<double>(
      ldexpl(fabsl(std::min(fabsl(actual), overflow) - size),
             format.mantissa_bits - exponent));
}

void Sweep(const Function& function, PrimitiveType type) {
  HloModule module("m");
  HloComputation* computation = module.AddComputation("f");
  std::vector<Literal> inputs;
  for (int i = 0; i < (function.unary != nullptr ? 1 : 2); ++i) {
    computation->AddParameter(Shape::Scalar(type));
    inputs.push_back(Samples(type, i));
  }
  computation->set_root(computation->AddInstruction(
      OpcodeFromName(function.name).value(), Shape::Scalar(type),
      computation->parameters()));
  std::vector<Real> expected(SampleCount());
  for (size_t i = 0; i < expected.size(); ++i) {
    const Real x = inputs[0].GetDouble(i);
    expected[i] = function.unary != nullptr
                      ? function.unary(x)
                      : function.binary(x, inputs[1].GetDouble(i));
  }
  for (const TestTarget& target : TestTargets()) {
    const Literal actual =
        CompileAndMap(*computation, target, 16, inputs).value();
    double worst = 0;
    size_t at = 0;
    for (size_t i = 0; i < expected.size(); ++i) {
      const double error = UlpError(type, actual.GetDouble(i), expected[i]);
      if (error > worst) at = i;
      worst = std::max(worst, error);
    }
    const std::string label = std::string(function.name) + "." +
                              std::string(PrimitiveTypeName(type)) + "." +
                              target.cpu;
    testing::Test::RecordProperty(label, std::to_string(worst));
    EXPECT_LE(worst, function.ulps)
        << label << " of " << inputs.front().ElementToString(at) << ", "
        << inputs.back().ElementToString(at) << " gave "
        << actual.ElementToString(at);
  }
}

TEST(AccuracyTest, F32) {
  for (const Function& function : kFunctions)
    Sweep(function, PrimitiveType::kF32);
}

TEST(AccuracyTest, F64) {
  if (std::numeric_limits<Real>::digits < 64)
    GTEST_SKIP() << "long double is too short";
  for (const Function& function : kFunctions)
    Sweep(function, PrimitiveType::kF64);
}

}  // namespace

}  // namespace xla_lite
