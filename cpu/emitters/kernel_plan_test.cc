#include "cpu/emitters/kernel_plan.h"

#include "gtest/gtest.h"
#include "testing/fused.h"

namespace xla_lite::cpu {
namespace {

const CpuTarget kAvx2 = {CpuFeatures::WithVectorsOf(256), 256};

KernelPlan PlanOf(const Fused& fused) {
  return PlanKernel(fused.nest(), kAvx2, std::nullopt);
}

TEST(KernelPlanTest, LargeWorkHasRowsForHundredsOfThreads) {
  EXPECT_GE(PlanOf(Fused("f32[16777216] exponential(f32[16777216] x)")).rows,
            256);
}

TEST(KernelPlanTest, VectorsRunAlongMemory) {
  for (const int dimension : {0, 1}) {
    const Fused sum(SumOf(512, 512, dimension));
    const Piece piece = PlanOf(sum).pieces.at(0);
    EXPECT_EQ(piece.lanes, 8);
    EXPECT_EQ(piece.loops.at(piece.vector_loop).reduced, dimension == 1);
  }
}

TEST(KernelPlanTest, OnlyLongSumsRunInBlocks) {
  EXPECT_EQ(PlanOf(Fused(SumOf(8, 64, 1))).pieces.at(0).blocked_loop, -1);
  EXPECT_GE(PlanOf(Fused(SumOf(8, 1 << 20, 1))).pieces.at(0).blocked_loop, 0);
}

TEST(KernelPlanTest, OnlyLargeTransposesAreTiled) {
  EXPECT_EQ(PlanOf(Fused("f32[2,3] transpose(f32[3,2] x), dimensions={1,0}"))
                .ScratchBytes(),
            0);
  EXPECT_GT(
      PlanOf(Fused("f32[512,512] transpose(f32[512,512] x), dimensions={1,0}"))
          .ScratchBytes(),
      0);
}

}  // namespace
}  // namespace xla_lite::cpu
