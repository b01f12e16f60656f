// Compiles and runs the C++ of the pages about embedding, as they are now or as
// they were released.

#include EXAMPLES

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace {

using testing::ElementsAre;

TEST(ServicePageTest, RunsAndDonates) {
  float a[] = {1, 2, 3, 4}, product[4];
  ASSERT_EQ(Multiply(a, a, product), absl::OkStatus());
  EXPECT_THAT(product, ElementsAre(1, 4, 9, 16));

  struct {
    void Schedule(const std::function<void()>& work) { work(); }
  } pool;
  ASSERT_EQ(DoubleTenTimes(xla_lite::Service(Borrowing(pool)), a),
            absl::OkStatus());
  EXPECT_THAT(a, ElementsAre(1024, 2048, 3, 4));
}

#ifndef RELEASED
TEST(ServicePageTest, IteratesOnADevice) {
  using xla_lite::Literal;
  const auto step = xla_lite::Service().CompileText("f32[] add(f32[] x, x)");
  ASSERT_EQ(step.status(), absl::OkStatus());
  const auto scalar = [](double x) {
    return Literal::Scalar(xla_lite::PrimitiveType::kF32, x);
  };
  EXPECT_EQ(Iterate(*step, scalar(3), 4).value(), scalar(48));
}

TEST(DevicesPageTest, RunsOnFour) {
  using xla_lite::Literal;
  auto module = xla_lite::LoadModuleFromText(
      "x = s32[4] parameter(0), sharding={devices=[4]<=[4]}\ny = s32[4] "
      "reverse(x), dimensions={0}");
  const Literal x =
      Literal::Array<int32_t>(xla_lite::PrimitiveType::kS32, {4}, {1, 2, 3, 4});
  EXPECT_EQ(RunOnFour(std::move(module).value(), {x}).value().ToString(),
            "{4, 3, 2, 1}");
}
#endif

TEST(ServicePageTest, CallsBack) {
  float length = 0;
  ASSERT_EQ(Circumference(2, &length), absl::OkStatus());
  EXPECT_NEAR(length, 12.566, 0.001);
  EXPECT_FALSE(Circumference(-2, &length).ok());
}

TEST(ServicePageTest, Caches) {
  float state[2] = {};
  for (const int hits : {0, 1}) {
    const xla_lite::Service service(CachingIn(testing::TempDir() + "/cache"));
    ASSERT_EQ(DoubleTenTimes(service, state), absl::OkStatus());
    EXPECT_EQ(service.cache_stats().disk_hits, hits);
  }
}

TEST(SavedExecutablesPageTest, SavesAndLoads) {
  float y = 0;
  ASSERT_EQ(RunSaved(SaveNegation().value(), 3, &y), absl::OkStatus());
  EXPECT_EQ(y, -3);
}

TEST(AheadOfTimePageTest, Classifies) {
  using demo::Mlp;
  std::vector<float> logits;
  ASSERT_EQ(Classify(std::vector<float>(Mlp::kArg0Size, 1),
                     std::vector<float>(Mlp::kArg1Size, 1),
                     std::vector<float>(Mlp::kArg2Size, 2), logits),
            absl::OkStatus());
  EXPECT_THAT(logits, testing::Each(testing::FloatEq(256)));
}

}  // namespace
