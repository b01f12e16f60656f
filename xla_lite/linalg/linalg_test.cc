#include <complex>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/linalg/signature.h"
#include "xla_lite/linalg/targets.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite::linalg {

// Each decomposition is multiplied out again, in c128, at sizes on both sides
// of where threads share it.
namespace {

using Complex = std::complex<double>;
using enum PrimitiveType;

// Column-major, so its shape is that of its transpose.
struct Dense {
  Dense(PrimitiveType type, IntSpan sizes)
      : values(*Literal::Zeros(
            Shape(type, IntList(sizes.rbegin(), sizes.rend())))) {}
  int64_t rows() const { return values.shape().dimensions().back(); }
  int64_t columns() const { return values.shape().dimension(0); }
  Complex operator()(int64_t i, int64_t j) const {
    return values.GetComplex(i + j * rows());
  }
  void Set(int64_t i, int64_t j, Complex x) {
    values.SetComplex(i + j * rows(), x);
  }

  Literal values;
};

using Vector = std::vector<Complex>;

// The part of `a` between two diagonals, or its adjoint, times `x`.
Vector Times(const Dense& a, const Vector& x, bool adjoint = false,
             int64_t below = INT32_MAX, int64_t above = INT32_MAX) {
  Vector y(adjoint ? a.columns() : a.rows());
  for (int64_t j = 0; j < a.columns(); ++j) {
    for (int64_t i = std::max<int64_t>(j - above, 0);
         i < std::min(a.rows(), j + below + 1); ++i) {
      if (adjoint && i < std::ssize(x)) y[j] += std::conj(a(i, j)) * x[i];
      if (!adjoint && j < std::ssize(x)) y[i] += a(i, j) * x[j];
    }
  }
  return y;
}

class LinalgTest : public testing::TestWithParam<PrimitiveType> {
 protected:
  Dense Random(int64_t rows, int64_t columns) {
    Dense a(type_, {rows, columns});
    std::normal_distribution normal;
    for (int64_t i = 0; i < rows * columns; ++i)
      a.values.SetComplex(i, {normal(random_), normal(random_)});
    return a;
  }

  Dense Positive(int64_t n) {
    Dense a = Random(n, n);
    for (int64_t j = 0; j < n; ++j) {
      for (int64_t i = 0; i < j; ++i) a.Set(i, j, std::conj(a(j, i)));
      a.Set(j, j, static_cast<double>(n + 9));
    }
    return a;
  }

  Vector Probe(int64_t n) { return Times(Random(n, 1), {1}); }

  // Checks that one thread and several give the same bits.
  static std::vector<Dense> Run(const std::string& name,
                                const std::string& letters,
                                const std::vector<Dense>& operands,
                                std::vector<Dense> results) {
    std::string config;
    for (const char letter : letters) config += std::to_string(letter) + ",";
    std::vector<Dense> first;
    for (const int threads : {1, 5}) {
      std::vector<Shape> in_shapes, out_shapes;
      std::vector<const void*> in;
      std::vector<void*> out;
      for (const Dense& x : operands)
        in_shapes.push_back(x.values.shape()), in.push_back(x.values.data());
      for (Dense& x : results)
        out_shapes.push_back(x.values.shape()),
            out.push_back(x.values.mutable_data());
      EXPECT_EQ(CheckCall(*FindSignature(name), ParseSettings(config),
                          in_shapes, out_shapes),
                absl::OkStatus());
      ThreadPool pool(threads);
      EXPECT_EQ(FindTarget(std::string(kTargetPrefix) + name)(
                    {in_shapes, in, out_shapes, out, config, nullptr, &pool}),
                absl::OkStatus());
      for (size_t i = 0; i < first.size(); ++i)
        EXPECT_TRUE(first[i].values == results[i].values) << name;
      first = results;
    }
    return results;
  }

  void ExpectSame(const Vector& actual, const Vector& expected) const {
    double error = 0, size = 0;
    for (size_t i = 0; i < expected.size(); ++i) {
      error += std::norm(actual.at(i) - expected[i]);
      size += std::norm(expected[i]);
    }
    EXPECT_LE(std::sqrt(error / size), real_ == kF32 ? 1e-4 : 1e-12);
  }

  const PrimitiveType type_ = GetParam(), real_ = ComponentType(type_);
  const Dense info_ = Dense(kS32, {});
  std::mt19937 random_;
};

INSTANTIATE_TEST_SUITE_P(All, LinalgTest,
                         testing::Values(kF32, kF64, kC64, kC128));

constexpr std::pair<int64_t, int64_t> kSizes[] = {
    {1, 1}, {7, 5}, {270, 201}, {201, 270}};

TEST_P(LinalgTest, Lu) {
  for (const auto& [m, n] : kSizes) {
    const Dense a = Random(m, n);
    const std::vector<Dense> r =
        Run("getrf", "", {a}, {a, Dense(kS32, {std::min(m, n)}), info_});
    const Vector x = Probe(n), y = Times(r[0], x, false, 0);
    Vector z = Times(r[0], y, false, INT32_MAX, -1);
    for (int64_t i = 0; i < m; ++i) z[i] += y[i];
    for (int64_t i = std::min(m, n) - 1; i >= 0; --i)
      std::swap(z[i], z[r[1].values.GetInteger(i) - 1]);
    ExpectSame(z, Times(a, x));
  }
}

TEST_P(LinalgTest, Qr) {
  for (const auto& [m, n] : kSizes) {
    const int64_t k = std::min(m, n);
    const Dense a = Random(m, n);
    const std::vector<Dense> r = Run("geqrf", "", {a}, {a, Dense(type_, {k})});
    Dense reflections(type_, {m, m});
    std::copy_n(r[0].values.data(), m * k * ByteWidth(type_),
                reflections.values.mutable_data());
    const Dense q = Run("orgqr", "", {reflections, r[1]}, {reflections})[0];
    const Vector x = Probe(n), y = Probe(m);
    ExpectSame(Times(q, Times(r[0], x, false, 0)), Times(a, x));
    ExpectSame(Times(q, Times(q, y), true), y);
  }
}

TEST_P(LinalgTest, CholeskyAndSolve) {
  for (const int64_t n : {1, 9, 270}) {
    const Dense a = Positive(n), b = Random(n, 200);
    const Vector x = Probe(n), y = Probe(200);
    const Dense l = Run("potrf", "L", {a}, {a, info_})[0],
                u = Run("potrf", "U", {a}, {a, info_})[0];
    ExpectSame(Times(l, Times(l, x, true, n, 0), false, n, 0), Times(a, x));
    ExpectSame(Times(u, Times(u, x, false, 0), true, 0), Times(a, x));
    ExpectSame(
        Times(l, Times(Run("trsm", "LLNN", {l, b}, {b})[0], y), false, n, 0),
        Times(b, y));
    Dense broken = a;
    broken.Set(n - 1, n - 1, -1);
    EXPECT_EQ(Run("potrf", "L", {broken}, {a, info_})[1].values.GetInteger(0),
              n);
  }
}

TEST_P(LinalgTest, SpectralDecompositions) {
  constexpr int64_t kSize = 40;
  const Dense a = Random(kSize, kSize), h = Positive(kSize),
              reals(real_, {kSize});
  const Vector x = Probe(kSize);
  const auto scaled = [](Vector v, const Dense& by) {
    for (int64_t i = 0; i < kSize; ++i) v[i] *= by.values.GetComplex(i);
    return v;
  };
  const std::vector<Dense> e = Run("syevd", "VL", {h}, {h, reals, info_});
  ExpectSame(Times(e[0], scaled(Times(e[0], x, true), e[1])), Times(h, x));
  for (const char* name : {"gesdd", "gesvd"}) {
    const std::vector<Dense> s = Run(name, "A", {a}, {a, reals, a, a, info_});
    ExpectSame(Times(s[2], scaled(Times(s[3], x), s[1])), Times(a, x));
  }
  const bool is_complex = IsComplex(type_);
  const Dense values(type_, {kSize}),
      vectors(ComplexType(real_), {kSize, kSize});
  const std::vector<Dense> t =
      Run("gees", "VN", {a},
          is_complex ? std::vector{a, a, values, info_, info_}
                     : std::vector{a, a, reals, reals, info_, info_});
  ExpectSame(
      Times(t[1], Times(t[0], Times(t[1], x, true), false, is_complex ? 0 : 1)),
      Times(a, x));
  const std::vector<Dense> g =
      Run("geev", "NV", {a},
          is_complex ? std::vector{values, vectors, vectors, info_}
                     : std::vector{reals, reals, vectors, vectors, info_});
  Dense w(kC128, {kSize});
  for (int64_t i = 0; i < kSize; ++i)
    w.values.SetComplex(i, is_complex ? g[0].values.GetComplex(i)
                                      : Complex(g[0].values.GetDouble(i),
                                                g[1].values.GetDouble(i)));
  const Dense& right = g[g.size() - 2];
  ExpectSame(Times(a, Times(right, x)), Times(right, scaled(x, w)));
}

TEST_P(LinalgTest, WhatIsNotFiniteFailsAtOnce) {
  Dense a = Positive(5);
  a.Set(0, 4, std::numeric_limits<double>::infinity());
  const Dense reals(real_, {5});
  EXPECT_NE(Run("gesdd", "A", {a}, {a, reals, a, a, info_})
                .back()
                .values.GetInteger(0),
            0);
  EXPECT_NE(
      Run("syevd", "VU", {a}, {a, reals, info_}).back().values.GetInteger(0),
      0);
  EXPECT_EQ(
      Run("syevd", "VL", {a}, {a, reals, info_}).back().values.GetInteger(0),
      0);
}

TEST(SignatureTest, RefusesWhatWouldLeaveItsArrays) {
  const Shape a(kF32, {4, 4}), info(kS32, {});
  const Signature& potrf = *FindSignature("potrf");
  EXPECT_TRUE(CheckCall(potrf, {'L'}, {a}, {a, info}).ok());
  EXPECT_FALSE(CheckCall(potrf, {'X'}, {a}, {a, info}).ok());
  EXPECT_FALSE(CheckCall(potrf, {'L'}, {a}, {Shape(kF32, {4, 3}), info}).ok());
  EXPECT_FALSE(CheckCall(potrf, {'L'}, {a}, {a}).ok());
  EXPECT_FALSE(CheckCall(*FindSignature("gehrd"), {1, 5}, {a},
                         {a, Shape(kF32, {3}), info})
                   .ok());
}

}  // namespace
}  // namespace xla_lite::linalg
