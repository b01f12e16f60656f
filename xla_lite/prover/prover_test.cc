#include "xla_lite/prover/prover.h"

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/prover/proof.h"
#include "xla_lite/testing/generator/generator.h"

namespace xla_lite {
namespace {

using Verdict = Proof::Verdict;
using ::testing::HasSubstr;

// Each side is the end of a computation on x and y, of the shape `shape`.
Proof Try(std::string_view shape, std::string_view before,
          std::string_view after, const ProofOptions& options = {}) {
  const auto parse = [&](std::string_view rest) {
    return ParseModule(absl::StrCat("ENTRY main {\n x = ", shape,
                                    " parameter(0)\n y = ", shape,
                                    " parameter(1)\n", rest, "\n}"))
        .value();
  };
  return ProveEquivalent(*parse(before), *parse(after), options);
}

TEST(ProverTest, FindsTheOneInputThatDiffers) {
  const Proof proof =
      Try("u32[]",
          "k = u32[] constant(2654435761)\n m = multiply(x, k)\n c = u32[] "
          "constant(77)\n ROOT r = compare(m, c), direction=EQ",
          "ROOT r = pred[] constant(false)");
  ASSERT_EQ(proof.verdict, Verdict::kRefuted) << proof.ToString();
  EXPECT_EQ(
      static_cast<uint32_t>(proof.counterexample[0].GetBits(0) * 2654435761),
      77);
}

TEST(ProverTest, KnowsZerosAndNans) {
  EXPECT_EQ(
      Try("f32[3]", "c = f32[3] constant({-0, -0, -0})\n ROOT r = add(x, c)",
          "ROOT r = copy(x)")
          .ToString(),
      "proved");
  EXPECT_THAT(
      Try("f32[3]", "c = f32[3] constant({-0, -0, 0})\n ROOT r = add(x, c)",
          "ROOT r = copy(x)")
          .ToString(),
      HasSubstr("expected 0, got -0"));
  EXPECT_EQ(Try("f16[]", "ROOT r = compare(x, x), direction=EQ",
                "ROOT r = pred[] constant(true)")
                .verdict,
            Verdict::kRefuted);
}

TEST(ProverTest, ClampsIndices) {
  const std::string table =
      "t = s32[3] constant({0, 1, 2})\n s = s32[1] dynamic-slice(t, x), "
      "dynamic_slice_sizes={1}\n ROOT r = s32[] reshape(s)";
  EXPECT_EQ(Try("s32[]", table,
                "a = s32[] constant(0)\n b = s32[] constant(2)\n ROOT r = "
                "clamp(a, x, b)")
                .ToString(),
            "proved");
  EXPECT_EQ(
      Try("s32[]", table, "b = s32[] constant(2)\n ROOT r = minimum(x, b)")
          .verdict,
      Verdict::kRefuted);
}

TEST(ProverTest, WhatItCannotTellIsUnknown) {
  EXPECT_EQ(Try("f32[]", "s = add(x, y)\n ROOT r = sine(s)",
                "s = add(y, x)\n ROOT r = sine(s)")
                .ToString(),
            "proved");
  EXPECT_THAT(
      Try("f32[]", "n = negate(x)\n ROOT r = cosine(n)", "ROOT r = cosine(x)")
          .ToString(),
      HasSubstr("unknown: the interpreter does not confirm"));
  EXPECT_EQ(
      Try("u64[]",
          "q = divide(x, y)\n p = multiply(q, y)\n ROOT r = subtract(x, p)",
          "ROOT r = remainder(x, y)", {.effort = 10'000})
          .ToString(),
      "unknown: the solver ran out of effort");
  EXPECT_THAT(
      Try("f32[1000000]", "ROOT r = copy(x)", "ROOT r = copy(y)").ToString(),
      HasSubstr("unknown: the parameters have more"));
}

// The model must agree with the interpreter. Each module's parameters are made
// symbolic copies of fixed values, which no folding sees through.
TEST(ProverTest, ItsModelAgreesWithTheInterpreter) {
  using enum OperationFamily;
  int proved = 0;
  constexpr int kSeeds = 300;
  for (int seed = 0; seed < kSeeds; ++seed) {
    const RandomCase test =
        GenerateCase(seed, {.max_elements = 6,
                            .families = {kElementwise, kMovement, kIndexing,
                                         kReduction, kProduct}})
            .value();
    const auto wrapped = [&](bool computes) {
      auto module = std::make_unique<HloModule>("wrapped");
      Builder b(module->AddComputation("main"));
      HloInstruction* p = b.Parameter(Shape::Scalar(PrimitiveType::kPred));
      std::vector<HloInstruction*> arguments;
      for (const Literal& value : test.arguments)
        arguments.push_back(
            value.shape().IsArray()
                ? b.Select(p, b.Constant(value), b.Constant(value))
                : b.Constant(value));
      b.computation()->set_root(
          computes
              ? b.Call(CloneContext(module.get())
                           .CloneComputation(*test.module->entry()),
                       arguments)
              : b.Constant(Interpret(*test.module, test.arguments).value()));
      module->set_entry(b.computation());
      return module;
    };
    const Proof proof =
        ProveEquivalent(*wrapped(true), *wrapped(false), {.effort = 2'000'000});
    ASSERT_NE(proof.verdict, Verdict::kRefuted) << seed;
    proved += proof.verdict == Verdict::kProved;
  }
  // The others have functions or types that are uninterpreted.
  EXPECT_GE(proved, kSeeds * 6 / 10);
}

}  // namespace
}  // namespace xla_lite
