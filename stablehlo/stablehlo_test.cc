#include "stablehlo/stablehlo.h"

#include <string>
#include <vector>

#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/passes/shape_specializer.h"
#include "xla_lite/support/files.h"

namespace xla_lite {
namespace {

using testing::HasSubstr;

std::string Binary(const std::string& name) {
  return ReadFile("testdata/stablehlo/binary/" + name).value();
}
Literal Value(std::string_view text) { return ParseLiteral(text).value(); }
std::string ErrorOf(std::string_view contents) {
  return std::string(ReadStableHlo(contents, "f").status().message());
}

constexpr char kInput[] = "f32[3,2] {{1, -1}, {2, 0}, {-3, 4}}";
constexpr char kResult[] = "f32[3] {5, 7, 21}";

TEST(BytecodeTest, EveryVersionComputesTheSame) {
  for (const char* name : {"plain.mlirbc", "vhlo_0.9.0.mlirbc",
                           "vhlo_1.0.0.mlirbc", "vhlo_1.27.4.mlirbc"}) {
    const auto module = ReadStableHlo(Binary(name));
    ASSERT_TRUE(module.ok()) << module.status();
    EXPECT_EQ(*Interpret(**module, {Value(kInput)}), Value(kResult)) << name;
  }
}

TEST(BytecodeTest, NamesAnUnknownOperationWithItsVersionAndOffset) {
  EXPECT_THAT(
      ErrorOf(absl::StrReplaceAll(
          Binary("vhlo_1.27.4.mlirbc"),
          {{"multiply_v1", "multiply_v7"}, {"v1.27.4", "v1.99.0"}})),
      testing::ContainsRegex("^f: error: at byte [0-9]+: vhlo.multiply_v7: .* "
                             "StableHLO_v1.99.0, and .* up to 1.27.4"));
  EXPECT_TRUE(ReadStableHlo(absl::StrReplaceAll(Binary("vhlo_1.27.4.mlirbc"),
                                                {{"v1.27.4", "v1.99.0"}}))
                  .ok());
}

TEST(BytecodeTest, NoticesEveryCut) {
  const std::string whole = Binary("vhlo_1.27.4.mlirbc");
  for (size_t size = 0; size < whole.size(); ++size)
    EXPECT_THAT(ErrorOf(whole.substr(0, size)), testing::StartsWith("f:"))
        << size;
}

TEST(ExportTest, IsSpecializedToItsArgumentsWithinItsConstraints) {
  const std::vector<Literal> arguments = {Value(kInput), Value("s32[] 0")};
  const auto specialized = [&](const Shape& x) -> absl::StatusOr<Literal> {
    const auto module = ReadStableHlo(Binary("export.bin")).value();
    const absl::Status status =
        SpecializeShapes(*module, {x, arguments[1].shape()});
    return status.ok() ? Interpret(*module, arguments) : status;
  };
  EXPECT_EQ(specialized(arguments[0].shape()).value(), Value(kResult));
  EXPECT_THAT(specialized(*ParseShape("f32[1,2]")).status().message(),
              HasSubstr("n >= 2"));
  EXPECT_THAT(specialized(*ParseShape("f32[3,5]")).status().message(),
              HasSubstr("parameter 0 is f32[?,2], but was given f32[3,5]"));
}

TEST(TextTest, RefusesWhatIsPastTheLimits) {
  EXPECT_THAT(ErrorOf("#a = " + std::string(100000, '[')),
              HasSubstr("nested more than 128"));
  std::string doubling = "!t0 = tensor<f32>\n";
  for (int i = 1; i < 60; ++i)
    doubling += absl::StrReplaceAll(
        "!tB = tuple<!tA, !tA>\n",
        {{"A", std::to_string(i - 1)}, {"B", std::to_string(i)}});
  EXPECT_THAT(ErrorOf(doubling + "func.func @main(%x: !t59) { return }"),
              HasSubstr("a tuple of over 131072"));
  EXPECT_THAT(
      ErrorOf(
          "func.func @main(%x: tensor<4000000000x4000000000xf32>) { return }"),
      HasSubstr("2^59"));
  EXPECT_THAT(ErrorOf("#a = dense<[1]> : tensor<4000000000xf32>"),
              HasSubstr("too few elements"));
}

TEST(TextTest, StopsAtAnEscapeThatRunsIntoTheNext) {
  EXPECT_THAT(ReadStableHlo(R"(module attributes {a = "\x\\"} {})", "f")
                  .status()
                  .message(),
              ::testing::HasSubstr("unknown escape"));
}

TEST(TextTest, IsToldFromHlo) {
  EXPECT_TRUE(IsStableHlo("\xef\xbb\xbf// a comment\r\nmodule @m {}"));
  EXPECT_TRUE(IsStableHlo("#loc = loc(unknown)"));
  EXPECT_FALSE(IsStableHlo("HloModule m"));
  EXPECT_FALSE(IsStableHlo("module { ROOT x = f32[] parameter(0) }"));
}

}  // namespace
}  // namespace xla_lite
