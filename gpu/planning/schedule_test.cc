#include "gpu/planning/schedule.h"

#include "gtest/gtest.h"
#include "testing/fused.h"

namespace xla_lite::gpu {
namespace {

TEST(ScheduleTest, NeighbouringThreadsReadNeighbouringMemory) {
  EXPECT_TRUE(RunsAcrossRows(Fused(SumOf(512, 512, 0)).nest()));
  EXPECT_FALSE(RunsAcrossRows(Fused(SumOf(512, 512, 1)).nest()));
  EXPECT_TRUE(FindTiling(
      Fused("f32[512,512] transpose(f32[512,512] x), dimensions={1,0}")
          .nest()));
  EXPECT_FALSE(FindTiling(Fused("f32[512,512] negate(f32[512,512] x)").nest()));
}

TEST(ScheduleTest, TeamsFillWholeWarps) {
  for (int size = 1; size <= kMaxThreadsPerBlock; size *= 2) {
    for (const int rows : {1, 3, 1000}) {
      const Teams teams = Teams::Fill(size, rows, /*across=*/false);
      EXPECT_EQ(teams.threads() % kWarpSize, 0) << size << " " << rows;
      EXPECT_LE(teams.threads(), kMaxThreadsPerBlock);
    }
  }
}

TEST(MappedBodyTest, VectorsNeedWholeAlignedRows) {
  const auto lanes = [](const Fused& fused) {
    return MappedBody::Vectorize(fused.nest(), RowsAndColumns(fused.nest()))
        ->lanes();
  };
  EXPECT_EQ(lanes(Fused(SumOf(64, 4096, 1))), 4);
  EXPECT_EQ(lanes(Fused(SumOf(64, 4097, 1))), 1);
}

}  // namespace
}  // namespace xla_lite::gpu
