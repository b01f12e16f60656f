#include "xla_lite/testing/generator/generator.h"

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/support/files.h"
#include "xla_lite/testing/generator/oracle.h"

namespace xla_lite {

namespace {

TEST(GeneratorTest, MakesEveryOperationThatRunsAndEveryType) {
  std::set<std::string> missing;
  const std::string page = ReadFile("docs/operations.md").value();
  for (const std::string_view line : absl::StrSplit(page, '\n')) {
    const std::vector<std::string> cells =
        absl::StrSplit(line, absl::ByAnyChar("|` "), absl::SkipEmpty());
    if (line.starts_with("| `") && cells[1] == "yes") missing.insert(cells[0]);
  }
  ASSERT_GT(missing.size(), 100);
  // Its shapes are static. dynamic_padder_values_test draws these.
  missing.erase("dynamic-reshape");
  missing.erase("set-dimension-size");
  for (int type = 0; type < static_cast<int>(PrimitiveType::kTuple); ++type) {
    if (IsArrayType(static_cast<PrimitiveType>(type)))
      missing.emplace(PrimitiveTypeName(static_cast<PrimitiveType>(type)));
  }
  for (uint64_t seed = 0; seed < 10000 && !missing.empty(); ++seed) {
    const RandomCase test = GenerateCase(seed, {.max_elements = 12}).value();
    for (const HloComputation* computation : test.module->Computations()) {
      for (const HloInstruction* instruction : computation->Instructions()) {
        missing.erase(std::string(OpcodeName(instruction->opcode())));
        missing.erase(
            std::string(PrimitiveTypeName(instruction->element_type())));
      }
    }
  }
  EXPECT_EQ(missing, std::set<std::string>());
}

TEST(GeneratorTest, RepeatsItself) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const RandomCase first = GenerateCase(seed).value();
    const RandomCase second = GenerateCase(seed).value();
    EXPECT_EQ(PrintModule(*first.module), PrintModule(*second.module));
    EXPECT_TRUE(first.arguments == second.arguments);
  }
}

// What the oracle says of the last of these instructions.
std::string Verdict(const std::string& instructions) {
  const auto module =
      ParseModule(
          "sum {\n a = f32[] parameter(0)\n b = f32[] "
          "parameter(1)\n ROOT c = add(a, b)\n}\nENTRY main {\n" +
          instructions + "\n}")
          .value();
  generator::Oracle oracle;
  const generator::Reference* result = oracle.Evaluate(module->entry()->root());
  if (result == nullptr) return "open";
  return result->slack[0].approximate() ? "approximate" : "exact";
}

TEST(OracleTest, KnowsASumOnlyIfNoOrderRounds) {
  const auto sum = [](const std::string& terms) {
    return Verdict("x = f32[3] constant({" + terms +
                   "})\n r = reduce(x, f32[] constant(0)), dimensions={0}, "
                   "to_apply=sum");
  };
  EXPECT_EQ(sum("1000000, 0.25, -3"), "exact");
  EXPECT_EQ(sum("inf, 1, nan"), "exact");
  EXPECT_EQ(sum("16777216, 1, -16777216"), "open");
  EXPECT_EQ(sum("0.1, 0.2, 0.3"), "approximate");
  EXPECT_EQ(sum("3e38, 3e38, -3e38"), "open");
}

TEST(OracleTest, AllowsForFusedMultiplyAddsAlone) {
  const std::string square = "\n y = multiply(x, x)\n z = add(y, x)";
  EXPECT_EQ(Verdict("x = f32[] constant(1.5)" + square), "exact");
  EXPECT_EQ(Verdict("x = f32[] constant(1.1)" + square), "open");
  const std::string sums = "\n y = add(x, bf16[] constant(1))\n z = add(y, y)";
  EXPECT_EQ(Verdict("x = bf16[] constant(100)" + sums), "exact");
  EXPECT_EQ(Verdict("x = bf16[] constant(256)" + sums), "exact");
}

TEST(OracleTest, ReadsAnApproximationOnlyToMoveOrRoundIt) {
  const std::string e = "e = exponential(f32[2] constant({0, 1}))\n";
  EXPECT_EQ(Verdict(e + "r = reverse(e), dimensions={0}"), "approximate");
  EXPECT_EQ(Verdict(e + "r = round-nearest-even(e)"), "exact");
  EXPECT_EQ(Verdict(e + "r = floor(e)"), "open");
  EXPECT_EQ(Verdict(e + "r = compare(e, e), direction=LT"), "open");
}

TEST(OracleTest, KnowsTheBitsOfANanOnlyIfItWasMoved) {
  const std::string nan = "x = f32[] constant(nan)\n";
  EXPECT_EQ(Verdict(nan + "b = u32[] bitcast-convert(copy(x))"), "exact");
  EXPECT_EQ(Verdict(nan + "b = u32[] bitcast-convert(add(x, x))"), "open");
}

TEST(OracleTest, LeavesOpenTheZeroThatStandsForANan) {
  const std::string root = "\n r = sqrt(x)";
  EXPECT_EQ(Verdict("x = f6e2m3fn[] constant(4)" + root), "exact");
  EXPECT_EQ(Verdict("x = f6e2m3fn[] constant(-4)" + root), "open");
}

TEST(ReferenceTest, TellsZerosApartAndKeepsToItsSlack) {
  const auto f32 = [](double x) {
    return Literal::Scalar(PrimitiveType::kF32, x);
  };
  EXPECT_FALSE(generator::Reference::Exact(f32(0)).Check(f32(-0.0)).ok());
  const generator::Reference one = {f32(1), {{.rel = 0x1p-22}}};
  EXPECT_TRUE(one.Check(f32(1 + 0x1p-22)).ok());
  EXPECT_FALSE(one.Check(f32(1 + 0x1p-21)).ok());
}

}  // namespace

}  // namespace xla_lite
