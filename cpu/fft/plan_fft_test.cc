#include "cpu/fft/plan_fft.h"

#include <cstdint>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cpu/parallel/run_kernel.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/interpreter/random_inputs.h"

namespace xla_lite::cpu {

namespace {

void Check(const std::string& type, const Shape& from, const Shape& to,
           IntSpan lengths) {
  const std::string text = absl::StrCat(
      "ENTRY main {\n x = ", from.ToString(),
      " parameter(0)\n ROOT y = ", to.ToString(), " fft(x), fft_type=", type,
      ", fft_length={", absl::StrJoin(lengths, ","), "}\n}");
  SCOPED_TRACE(text);
  const auto module = ParseModule(text);
  ASSERT_TRUE(module.ok()) << module.status();
  const auto inputs = RandomInputs({from}).value();
  const auto plan = PlanFft(*(*module)->entry()->root());
  ASSERT_TRUE(plan.ok()) << plan.status();
  const absl::StatusOr<Literal> actual =
      RunKernel(*MakeFftKernel(*plan), inputs, to);
  ASSERT_TRUE(actual.ok()) << actual.status();
  const double bound =
      ComponentType(to.element_type()) == PrimitiveType::kF32 ? 4e-6 : 1e-14;
  EXPECT_EQ(CompareLiterals(Interpret(**module, inputs).value(), *actual,
                            {.rel = bound}),
            absl::OkStatus());
}

void CheckAllTypes(const IntList& sizes, size_t rank) {
  const IntSpan lengths = IntSpan(sizes).last(rank);
  IntList half = sizes;
  if (half.back() > 0) half.back() = half.back() / 2 + 1;
  for (PrimitiveType real : {PrimitiveType::kF32, PrimitiveType::kF64}) {
    const PrimitiveType complex = ComplexType(real);
    Check("FFT", Shape(complex, sizes), Shape(complex, sizes), lengths);
    Check("IFFT", Shape(complex, sizes), Shape(complex, sizes), lengths);
    Check("RFFT", Shape(real, sizes), Shape(complex, half), lengths);
    Check("IRFFT", Shape(complex, half), Shape(real, sizes), lengths);
  }
}

TEST(FftTest, EveryShortLength) {
  for (int64_t length = 1; length <= 50; ++length)
    CheckAllTypes({19, length}, 1);
}

TEST(FftTest, LongLines) {
  for (int64_t length : {4096, 2 * 3 * 4 * 5 * 7 * 7, 10007, 2 * 1009})
    CheckAllTypes({length}, 1);
  CheckAllTypes({11, 8192}, 1);
  CheckAllTypes({3, 9 * 101}, 1);
  CheckAllTypes({9, 4 * 101}, 1);
  CheckAllTypes({2, 1031}, 2);
}

TEST(FftTest, SeveralDimensions) {
  CheckAllTypes({3, 12, 22}, 2);
  CheckAllTypes({64, 130}, 2);
  CheckAllTypes({2, 13, 1, 9}, 3);
  CheckAllTypes({14, 15, 16}, 3);
}

TEST(FftTest, EmptyArrays) {
  CheckAllTypes({0, 8}, 1);
  CheckAllTypes({3, 0, 5}, 2);
  CheckAllTypes({3, 0}, 1);
}

TEST(FftTest, RefusesWhatIsTooLongToPlan) {
  const auto module = ParseModule(R"(ENTRY main {
    x = c64[1000000000000] parameter(0)
    ROOT y = c64[1000000000000] fft(x), fft_type=FFT, fft_length={1000000000000}
  })");
  EXPECT_EQ(PlanFft(*module.value()->entry()->root()).status().code(),
            absl::StatusCode::kUnimplemented);
}

}  // namespace

}  // namespace xla_lite::cpu
