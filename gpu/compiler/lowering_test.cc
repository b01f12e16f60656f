#include "gpu/compiler/lowering.h"

#include "gpu/compiler/hlo_pipeline.h"
#include "gtest/gtest.h"
#include "parser/parser.h"

namespace xla_lite::gpu {
namespace {

LoweredModule Lowered(std::string_view text) {
  const GpuTarget target = *GpuTargetFor("");
  const auto module = ParseModule(text).value();
  EXPECT_EQ(OptimizeForGpu(*module, {}, target), absl::OkStatus());
  return Lower(*module, PlanGpuMemory(*module, target, std::nullopt).value(),
               target, 1)
      .value();
}

TEST(LoweringTest, EqualFusionsAreLaunchesOfOneKernel) {
  const LoweredModule lowered = Lowered(R"(ENTRY main {
      x = f32[1000000] parameter(0)
      y = f32[1000000] parameter(1)
      a = f32[1000000] sine(x)
      b = f32[1000000] sine(y)
      ROOT both = (f32[1000000], f32[1000000]) tuple(a, b)
    })");
  EXPECT_EQ(lowered.program.commands.size(), 2u);
  EXPECT_EQ(lowered.kernels.at(0).size(), 1u);
}

TEST(LoweringTest, ALargeDotIsLeftToTheLibrary) {
  const Program program =
      Lowered(
          "f32[256,128] dot(f32[256,64] a, f32[64,128] b), "
          "lhs_contracting_dims={1}, rhs_contracting_dims={0}")
          .program;
  ASSERT_EQ(program.commands.size(), 1u);
  EXPECT_EQ(std::get<Gemm>(program.commands[0].action).k, 64);
}

}  // namespace
}  // namespace xla_lite::gpu
