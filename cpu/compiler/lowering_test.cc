#include "cpu/compiler/lowering.h"

#include "cpu/compiler/hlo_pipeline.h"
#include "gtest/gtest.h"
#include "parser/parser.h"

namespace xla_lite::cpu {
namespace {

Program ProgramOf(std::string_view text) {
  const CpuTarget target;
  const auto module = ParseModule(text).value();
  EXPECT_EQ(OptimizeForCpu(*module, {}, target), absl::OkStatus());
  return Lower(*module, PlanCpuMemory(*module, target, 1, std::nullopt).value(),
               target)
      .value()
      .program;
}

TEST(LoweringTest, EqualIndependentFusionsShareAKernelAndMayOverlap) {
  const Program program = ProgramOf(R"(ENTRY main {
      x = f32[100000] parameter(0)
      y = f32[100000] parameter(1)
      a = f32[100000] sine(x)
      b = f32[100000] sine(y)
      ROOT both = (f32[100000], f32[100000]) tuple(a, b)
    })");
  ASSERT_EQ(program.steps.size(), 2u);
  EXPECT_EQ(program.steps[0].kernel, program.steps[1].kernel);
  EXPECT_TRUE(program.steps[1].is_independent);
  EXPECT_EQ(program.arena_bytes, 0);
}

TEST(LoweringTest, AStepThatReadsTheLastOneWaitsForIt) {
  const Program program = ProgramOf(R"(ENTRY main {
      x = f32[300,300] parameter(0)
      a = f32[300,300] sine(x)
      ROOT b = f32[300,300] dot(a, a), lhs_contracting_dims={0}, rhs_contracting_dims={0}
    })");
  ASSERT_EQ(program.steps.size(), 2u);
  EXPECT_FALSE(program.steps[1].is_independent);
  EXPECT_GE(program.arena_bytes, 300 * 300 * 4);
}

TEST(LoweringTest, EstimatesHowLongARunTakes) {
  const int64_t small = ProgramOf("f32[8] sine(f32[8] x)").nanoseconds;
  EXPECT_GT(small, 0);
  EXPECT_GT(ProgramOf("f32[8000000] sine(f32[8000000] x)").nanoseconds,
            1000 * small);
}

}  // namespace
}  // namespace xla_lite::cpu
