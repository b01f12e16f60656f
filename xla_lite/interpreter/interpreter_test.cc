#include "xla_lite/interpreter/interpreter.h"

#include <cmath>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "testing/semantics_cases.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/interpreter/elementwise.h"
#include "xla_lite/interpreter/executable.h"
#include "xla_lite/interpreter/random_inputs.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/semantics/supported.h"

namespace xla_lite {

namespace {

using ::testing::HasSubstr;

std::unique_ptr<HloModule> Parse(std::string_view text) {
  return ParseModule(text).value();
}
Literal Value(std::string_view text) { return ParseLiteral(text).value(); }
std::string Message(const absl::Status& status) {
  return std::string(status.message());
}

absl::StatusOr<std::unique_ptr<Executable>> Compile(
    std::unique_ptr<HloModule> module) {
  return CompileForInterpreter(std::move(module));
}

TEST(Interpreter, PassesTheSemanticsCases) {
  const absl::Status status = CheckSemanticsCases(Compile);
  EXPECT_TRUE(status.ok()) << status.message();
}

TEST(SemanticsCases, ReportAWrongValueWithItsLine) {
  const SourceFile file = {"a.hlo", R"(x = f32[] constant(1)  // = 1
    // -----
    x = f32[] parameter(0)  // = 0
    y = f32[] negate(x)     // = 0)"};
  EXPECT_THAT(
      Message(CheckSemanticsFile(file, Compile)),
      ::testing::AllOf(HasSubstr("a.hlo:4:"), HasSubstr("expected 0, got -0")));
}

TEST(Interpreter, RefusesByNameBeforeRunning) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"f32[4] all-gather(f32[2] x), dimensions={0}", "cannot run all-gather"},
      {"f32[2] custom-call(f32[2] x), custom_call_target=\"qr\"",
       "\"qr\" is unknown"},
      {"f32[4] custom-call(f32[2] x), "
       "custom_call_target=\"SPMDShardToFullShape\"",
       "is unknown"},
      {"f32[2] custom-call(f32[2] x), "
       "custom_call_target=\"lapack_sgetrf_ffi\"",
       "expected matrices, got f32[2]"},
      {"f32[<=2] negate(f32[<=2] x)", "the dynamic shape"},
      {"bf16[] stochastic-convert(f32[] x, u32[] r)",
       "not defined from f32 to bf16"},
      {"(u32[4], u32[]) rng-bit-generator(u32[4] s), algorithm=rng_philox",
       "two or more u64s"},
  };
  for (const auto& [text, message] : cases) {
    const absl::Status status =
        Interpret(*Parse("y = " + std::string(text)), {}).status();
    EXPECT_EQ(status.code(), absl::StatusCode::kUnimplemented) << text;
    EXPECT_THAT(Message(status), HasSubstr(message));
  }
}

TEST(Interpreter, SaysHowToExportAnElidedConstant) {
  const absl::Status status =
      Interpret(*Parse("y = f32[64] constant({...})"), {}).status();
  EXPECT_EQ(status.code(), absl::StatusCode::kFailedPrecondition);
  EXPECT_THAT(Message(status), HasSubstr("--xla_dump_large_constants"));
}

TEST(Interpreter, ChecksItsArguments) {
  const auto module = Parse("y = f32[2] negate(f32[2] x)");
  EXPECT_THAT(Message(Interpret(*module, {}).status()), HasSubstr("but got 0"));
  EXPECT_THAT(Message(Interpret(*module, {Value("s32[2] {1, 2}")}).status()),
              HasSubstr("is f32[2], but got s32[2]"));
  EXPECT_EQ(
      InterpretInstruction(*module->entry()->root(), {Value("f32[2] {1, 2}")})
          .value(),
      Value("f32[2] {-1, -2}"));
}

TEST(Interpreter, LeavesItsArgumentsAlone) {
  const auto module =
      Parse("y = s32[2] dynamic-update-slice(s32[2] x, s32[1] u, s32[] i)");
  const std::vector<Literal> arguments = {
      Value("s32[2] {1, 2}"), Value("s32[1] {9}"), Value("s32[] 0")};
  EXPECT_EQ(Interpret(*module, arguments).value(), Value("s32[2] {9, 2}"));
  EXPECT_EQ(arguments[0], Value("s32[2] {1, 2}"));
}

// The roundings of equal terms add up: in doubles this sum is 4e-14 off.
TEST(Interpreter, IsAReferenceForTheVarianceOfDoubles) {
  const auto module = ParseModule(R"(
    i = s32[1,10000] iota(), iota_dimension=1
    three = s32[1,10000] broadcast(s32[] constant(3)), dimensions={}
    x = f64[1,10000] convert(remainder(i, three))
    one = f64[1] constant({1})
    y = batch-norm-training(x, one, one), epsilon=1.5, feature_index=0)");
  ASSERT_TRUE(module.ok()) << module.status();
  EXPECT_NEAR(Interpret(**module, {}).value().Leaves()[2].GetDouble(0),
              0.66669999, 1e-15);
}

TEST(Interpreter, StopsAtTheStepBudget) {
  const auto loop = Parse(R"(
    same { ROOT p = pred[] parameter(0) }
    ENTRY main {
      x = pred[] parameter(0)
      ROOT w = pred[] while(x), condition=same, body=same
    })");
  EXPECT_TRUE(
      Interpret(*loop, {Value("pred[] false")}, {.step_budget = 100}).ok());
  EXPECT_THAT(
      Message(Interpret(*loop, {Value("pred[] true")}, {.step_budget = 100})
                  .status()),
      HasSubstr("step budget"));
  // The budget comes before the memory.
  const auto huge =
      Parse("x = s32[1000000,1000000,1000] iota(), iota_dimension=0");
  EXPECT_THAT(Message(Interpret(*huge, {}, {.step_budget = 100}).status()),
              HasSubstr("step budget"));
  EXPECT_THAT(Message(Interpret(*huge, {}).status()),
              HasSubstr("out of memory"));
}

TEST(Interpreter, DrawsFromTheRightDistributions) {
  const Literal drawn = Interpret(*Parse(R"(
    a = f32[] constant(2)
    b = f32[] constant(3)
    uniform = f32[20000] rng(a, b), distribution=rng_uniform
    normal = f32[20000] rng(a, b), distribution=rng_normal
    ROOT both = (f32[20000], f32[20000]) tuple(uniform, normal))"),
                                  {})
                            .value();
  const double means[] = {2.5, 2};
  const double deviations[] = {std::sqrt(1.0 / 12), 3};
  for (int i = 0; i < 2; ++i) {
    double sum = 0;
    double squares = 0;
    for (float x : drawn.tuple_elements()[i].values<float>()) {
      sum += x;
      squares += (x - means[i]) * (x - means[i]);
    }
    EXPECT_NEAR(sum / 20000, means[i], 0.03 * deviations[i]);
    EXPECT_NEAR(std::sqrt(squares / 20000), deviations[i],
                0.03 * deviations[i]);
  }
}

TEST(CompareLiterals, AppliesItsBounds) {
  const Literal x = Value("f32[4] {100, nan, -inf, 0}");
  EXPECT_TRUE(
      CompareLiterals(x, Value("f32[4] {100.001, -nan, -inf, 0.001}")).ok());
  EXPECT_FALSE(CompareLiterals(x, Value("f32[4] {100.01, nan, -inf, 0}")).ok());
  EXPECT_TRUE(
      CompareLiterals(x, Value("f32[4] {101, nan, -inf, 0}"), {.rel = 0.02})
          .ok());
  EXPECT_FALSE(
      CompareLiterals(x, Value("f32[4] {100, nan, -inf, 0.001}"), {.abs = 0})
          .ok());
  EXPECT_FALSE(
      CompareLiterals(x, Value("f32[4] {100, 1, -inf, 0}"), {.abs = HUGE_VAL})
          .ok());
  EXPECT_FALSE(
      CompareLiterals(x, Value("f32[4] {100, nan, 1, 0}"), {.abs = HUGE_VAL})
          .ok());
  EXPECT_TRUE(CompareLiterals(x, Value("f32[4] {100, nan, -inf, -0}")).ok());
  EXPECT_FALSE(CompareLiterals(x, Value("f32[4] {100, nan, -inf, -0}"),
                               ErrorBounds::Exact())
                   .ok());
  EXPECT_THAT(Message(CompareLiterals(x, Value("f32[] 1"))),
              HasSubstr("shapes differ"));
}

TEST(CompareLiterals, ShowsCountIndexAndValues) {
  EXPECT_EQ(Message(CompareLiterals(
                Value("(s32[] 1, s32[2,2] {{1, 2}, {3, 4}})"),
                Value("(s32[] 1, s32[2,2] {{1, 2}, {5, 4}})"), {.abs = 9})),
            "1 of 4 elements of s32[2,2] at tuple index {1} differ\n"
            "  [1,0]: expected 3, got 5");
}

TEST(RandomInputs, DependOnlyOnTheSeed) {
  const std::vector<Shape> shapes = {
      ParseShape("(s32[6], f32[2], token[])").value()};
  const Literal first = RandomInputs(shapes, {.seed = 1}).value()[0];
  EXPECT_EQ(first.tuple_elements()[0].ToString(), "{6, 6, 0, 1, 1, 4}");
  EXPECT_EQ(first.tuple_elements()[1].ToString(), "{-0.066067375, -0.9313379}");
  EXPECT_NE(first, RandomInputs(shapes, {.seed = 2}).value()[0]);
}

TEST(RandomInputs, AreTameUnlessAskedOtherwise) {
  const std::vector<Shape> shapes = {Shape(PrimitiveType::kF32, {300, 8}),
                                     Shape(PrimitiveType::kS8, {300})};
  const std::vector<Literal> tame = RandomInputs(shapes).value();
  for (float x : tame[0].values<float>()) ASSERT_LE(std::abs(x), 0.1f);
  for (int8_t x : tame[1].values<int8_t>()) ASSERT_TRUE(x >= 0 && x < 8);
  const std::vector<Literal> special =
      RandomInputs(shapes, {.special_values = true}).value();
  for (const char* value : {"nan", "-inf", "-0,"})
    EXPECT_THAT(special[0].ToString(), HasSubstr(value));
  for (const char* value : {"-128", "127"})
    EXPECT_THAT(special[1].ToString(), HasSubstr(value));
}

TEST(InterpreterTest, DefinesJustTheElementwiseOperationsThatAreSupported) {
  using enum PrimitiveType;
  HloModule module("m");
  HloComputation* computation = module.AddComputation("c");
  int checked = 0;
  for (int i = 0; i < kOpcodeCount; ++i) {
    const auto opcode = static_cast<HloOpcode>(i);
    if (!IsElementwise(opcode)) continue;
    for (PrimitiveType type : {kPred, kS32, kU32, kF32, kC64}) {
      HloInstruction* x = computation->AddParameter(Shape::Scalar(type));
      for (const HloInstruction* op :
           {Builder(computation).Unary(opcode, x),
            Builder(computation).Binary(opcode, x, x)}) {
        if (op == nullptr) continue;
        EXPECT_EQ(CheckSupported(*op).ok(), ElementOperation::Supports(*op))
            << OpcodeName(opcode) << " of " << PrimitiveTypeName(type);
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, 100);
}

}  // namespace

}  // namespace xla_lite
