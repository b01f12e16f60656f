#include "cpu/executable/waves.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace xla_lite::cpu {
namespace {

using testing::ElementsAre;

Program ThreeSteps(int64_t tasks, int64_t nanoseconds) {
  Program program;
  program.kernels = {GeneratedPlan{.rows = tasks, .tasks = tasks}};
  program.steps = {{.nanoseconds = nanoseconds},
                   {.nanoseconds = nanoseconds, .is_independent = true},
                   {.nanoseconds = nanoseconds}};
  return program;
}

TEST(WavesTest, IndependentSerialStepsRunSideBySide) {
  EXPECT_THAT(FindWaves(ThreeSteps(1, 50000), 4), ElementsAre(2, 1, 1));
}

TEST(WavesTest, NotIfTheyAreShortOrHaveTasksEnoughOrThereIsOneThread) {
  EXPECT_THAT(FindWaves(ThreeSteps(1, 100), 4), ElementsAre(1, 1, 1));
  EXPECT_THAT(FindWaves(ThreeSteps(4, 50000), 4), ElementsAre(1, 1, 1));
  EXPECT_THAT(FindWaves(ThreeSteps(1, 50000), 1), ElementsAre(1, 1, 1));
}

}  // namespace
}  // namespace xla_lite::cpu
