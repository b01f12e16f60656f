#include "service/service.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "service/saved_executable.h"
#include "xla_lite/proto/module_proto.h"

namespace xla_lite {

namespace {

constexpr std::string_view kSquare = R"(
  ENTRY main {
    x = f32[2] parameter(0)
    ROOT y = f32[2] multiply(x, x)
  })";

Literal Pair(float a, float b) {
  return Literal::Array<float>(PrimitiveType::kF32, {2}, {a, b});
}

class ServiceTest : public testing::TestWithParam<Platform> {
 protected:
  absl::StatusOr<std::shared_ptr<const Executable>> Compile(
      std::string_view text, CompileOptions options = {}) {
    options.platform = GetParam();
    return service_->CompileText(text, options);
  }

  std::unique_ptr<Service> service_ =
      std::make_unique<Service>(ServiceOptions{.threads = 2});
};

INSTANTIATE_TEST_SUITE_P(All, ServiceTest,
                         testing::Values(Platform::kCpu, Platform::kInterpreter,
                                         Platform::kGpuSimulator));

TEST_P(ServiceTest, ExecutableOutlivesService) {
  const auto square = Compile(kSquare);
  ASSERT_TRUE(square.ok()) << square.status();
  service_.reset();
  EXPECT_EQ((*square)->Run({Pair(2, -3)})->ToString(), "{4, 9}");
}

TEST_P(ServiceTest, RunsOnCallersBuffers) {
  const float x[2] = {5, 6};
  float y[2] = {};
  ASSERT_TRUE((*Compile(kSquare))->RunOnBuffers({x}, {y}).ok());
  EXPECT_EQ(y[0], 25);
  EXPECT_EQ(y[1], 36);
}

TEST_P(ServiceTest, RefusesWrongBuffers) {
  const auto square = *Compile(kSquare);
  float x[4] = {};
  const auto message = [&](const void* argument, void* result) {
    return std::string(square->RunOnBuffers({argument}, {result}).message());
  };
  EXPECT_EQ(message(nullptr, x), "argument buffer 0 is null");
  EXPECT_EQ(message(x, reinterpret_cast<char*>(x) + 9),
            "result buffer 0 is not aligned to 4 bytes");
  EXPECT_THAT(message(x, x), testing::StartsWith(
                                 "result buffer 0 overlaps argument buffer 0"));
  EXPECT_NE(message(x + 1, x), "");
  EXPECT_EQ(message(x, x + 2), "");
}

// The results swap places with the arguments, and a token comes between.
constexpr std::string_view kDonating = R"(
  HloModule m, input_output_alias={ {0}: (0, {2}), {2}: (1, {}) }
  ENTRY main {
    state = (token[], f32[2], f32[2]) parameter(0)
    y = f32[2] parameter(1)
    t = token[] get-tuple-element(state), index=0
    w = f32[2] get-tuple-element(state), index=1
    x = f32[2] get-tuple-element(state), index=2
    reversed = f32[2] reverse(x), dimensions={0}
    sum = f32[2] add(reversed, w)
    ROOT r = (f32[2], token[], f32[2]) tuple(y, t, sum)
  })";

TEST_P(ServiceTest, UpdatesDonatedBuffersInPlace) {
  const auto step = Compile(kDonating);
  ASSERT_TRUE(step.ok()) << step.status();
  EXPECT_EQ((*step)->donated_buffers(),
            (std::vector<DonatedBuffer>{{1, 0}, {2, 1}}));
  const float w[2] = {100, 200};
  float x[2] = {1, 2}, y[2] = {3, 4};
  ASSERT_EQ((*step)->RunOnBuffers({w, x, y}, {x, y}), absl::OkStatus());
  EXPECT_THAT(x, testing::ElementsAre(3, 4));
  EXPECT_THAT(y, testing::ElementsAre(102, 201));
  EXPECT_FALSE((*step)->RunOnBuffers({w, x, y}, {y, x}).ok());
}

TEST_P(ServiceTest, KeepsADonatedArgumentThatIsNotItsResult) {
  float w[2] = {100, 200}, x[2] = {1, 2}, y[2] = {3, 4}, a[2], b[2];
  ASSERT_EQ((*Compile(kDonating))->RunOnBuffers({w, x, y}, {a, b}),
            absl::OkStatus());
  EXPECT_THAT(x, testing::ElementsAre(1, 2));
  EXPECT_THAT(y, testing::ElementsAre(3, 4));
  EXPECT_THAT(a, testing::ElementsAre(3, 4));
  EXPECT_THAT(b, testing::ElementsAre(102, 201));
}

TEST_P(ServiceTest, RefusesADonationOfUnlikeArrays) {
  EXPECT_TRUE(absl::IsInvalidArgument(Compile(R"(
    HloModule m, input_output_alias={ {}: (0, {}) }
    ENTRY main {
      x = f32[2] parameter(0)
      y = f32[1] slice(x), slice={[0:1]}
      ROOT r = (f32[1], f32[1]) tuple(y, y)
    })")
                                          .status()));
}

TEST_P(ServiceTest, ReadsProtos) {
  const auto square = service_->CompileProto(
      *ModuleToProto(**LoadModuleFromText(kSquare)), {GetParam()});
  ASSERT_TRUE(square.ok()) << square.status();
  EXPECT_EQ((*square)->Run({Pair(2, -3)})->ToString(), "{4, 9}");
}

TEST_P(ServiceTest, RunningOutOfMemoryIsAStatus) {
  if (GetParam() == Platform::kGpuSimulator)
    GTEST_SKIP() << "No GPU kernel can be that large.";
  const auto huge = Compile(R"(
    less { a = s32[] parameter(0) b = s32[] parameter(1) ROOT c = pred[] compare(a, b), direction=LT }
    ENTRY main {
      x = s32[] parameter(0)
      i = s32[70000000000000] iota(), iota_dimension=0
      sorted = s32[70000000000000] sort(i), dimensions={0}, to_apply=less
      ROOT r = s32[1] dynamic-slice(sorted, x), dynamic_slice_sizes={1}
    })");
  const absl::Status status =
      huge.ok() ? (*huge)
                      ->Run({Literal::IntegerScalar(PrimitiveType::kS32, 1)})
                      .status()
                : huge.status();
  EXPECT_TRUE(absl::IsResourceExhausted(status)) << status;
}

TEST_P(ServiceTest, CodesSayWhoseFaultItIs) {
  EXPECT_TRUE(
      absl::IsInvalidArgument(Compile("f32[3] abs(f32[2] x)").status()));
  EXPECT_TRUE(
      absl::IsInvalidArgument(Compile("f32[3] bitcast(f32[2] x)").status()));
  EXPECT_TRUE(
      absl::IsInvalidArgument(Compile(kSquare, {.vector_bits = 100}).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(service_->Compile(nullptr).status()));
  EXPECT_TRUE(absl::IsUnimplemented(
      Compile("f32[<=2,<=2] cholesky(f32[<=2,<=2] x)").status()));
  EXPECT_TRUE(
      absl::IsFailedPrecondition(Compile("f32[99] constant({...})").status()));
}

TEST_P(ServiceTest, IgnoresWhatTheEntryDoesNotReach) {
  EXPECT_TRUE(Compile(R"(
    unused { ROOT c = f32[99] constant({...}) }
    ENTRY main { ROOT c = f32[] constant(1) })")
                  .ok());
}

TEST(DonationTest, AnUpdateTouchesOnlyWhatItChanges) {
  const auto update = Service().CompileText(R"(
    HloModule m, input_output_alias={ {}: (0, {}) }
    ENTRY main {
      x = f32[100000] parameter(0)
      y = f32[2] parameter(1)
      i = s32[] parameter(2)
      ROOT r = f32[100000] dynamic-update-slice(x, y, i)
    })",
                                            {.profile = true});
  ASSERT_TRUE(update.ok()) << update.status();
  EXPECT_EQ((*update)->temp_bytes(), 0);
  std::vector<float> x(100000);
  const float y[2] = {1, 2};
  const int32_t i = 7;
  EXPECT_EQ(
      (*update)->RunProfiled({x.data(), y, &i}, {x.data()})->kernels.size(),
      1u);
  EXPECT_EQ(x[8], 2);
}

constexpr std::string_view kLarge = "f32[400000] exponential(f32[400000] x)";

int64_t ThreadCount() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/task"),
                       {});
}

TEST(ThreadsTest, OneThreadMeansTheCallers) {
  const int64_t before = ThreadCount();
  const Service service({.threads = 1});
  const auto large = *service.CompileText(kLarge);
  EXPECT_EQ(
      large->Run({*Literal::Zeros(large->result_shape())})->GetDouble(399999),
      1);
  EXPECT_LE(ThreadCount(), before);
}

TEST(ThreadsTest, BorrowsTheCallersPoolWithoutWaitingForIt) {
  std::vector<std::function<void()>> never_in_time;
  {
    const Service service({.pool = std::make_shared<ThreadPool>(
                               3, [&](std::function<void()> work) {
                                 never_in_time.push_back(std::move(work));
                               })});
    const auto large = *service.CompileText(kLarge);
    const size_t scheduled = never_in_time.size();
    EXPECT_EQ(
        large->Run({*Literal::Zeros(large->result_shape())})->GetDouble(399999),
        1);
    EXPECT_EQ(never_in_time.size(), scheduled + 2);
  }
  for (const auto& work : never_in_time) work();
}

TEST(RngTest, EachRunDrawsAnewAndASeedRepeatsTheSequence) {
  const std::string text =
      "u32[4] rng(u32[] constant(0), u32[] constant(4000000000)), "
      "distribution=rng_uniform";
  const auto two_runs = [&](const ServiceOptions& options, Platform platform) {
    const auto draw = Service(options).CompileText(text, {platform}).value();
    return std::vector{*draw->Run({}), *draw->Run({})};
  };
  const std::vector<Literal> seeded =
      two_runs({.rng_seed = 5}, Platform::kInterpreter);
  EXPECT_FALSE(seeded[0] == seeded[1]);
  for (const Platform platform :
       {Platform::kCpu, Platform::kInterpreter, Platform::kGpuSimulator}) {
    EXPECT_TRUE(two_runs({.rng_seed = 5}, platform) == seeded);
    EXPECT_FALSE(two_runs({.rng_seed = 6}, platform)[0] == seeded[0]);
    EXPECT_FALSE(two_runs({}, platform)[0] == two_runs({}, platform)[0]);
  }
  const std::string saved = *Service().Save(*LoadModuleFromText(text));
  EXPECT_TRUE(*LoadExecutable(saved, {.rng_seed = 5}).value()->Run({}) ==
              seeded[0]);
}

TEST(ServiceTest, RefusesAnArrayWrittenAsOneNumberUnlessThatIsZero) {
  const Service service;
  const absl::Status status =
      service.CompileText("f32[3] negate(f32[3] constant(1))").status();
  EXPECT_TRUE(absl::IsInvalidArgument(status));
  EXPECT_THAT(status.message(), testing::HasSubstr("broadcast"));
  EXPECT_EQ(
      service.CompileText("f32[3] constant(0)").value()->Run({})->ToString(),
      "{0, 0, 0}");
}

// What jax.checkpoint writes: the barrier keeps the last product from being the
// first.
TEST(ServiceTest, ABarrierSavesTheMemoryOfWhatIsComputedAgain) {
  const auto temp_bytes = [](const std::string& again) {
    const std::string text = R"(
        x = f32[256,1] parameter(0)
        w = f32[1,256] parameter(1)
        a = f32[256,256] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
        b = f32[256,256] dot(a, a), lhs_contracting_dims={0}, rhs_contracting_dims={0}
        c = f32[256,256] dot(b, b), lhs_contracting_dims={0}, rhs_contracting_dims={0}
        d = f32[256,1] dot(c, x), lhs_contracting_dims={0}, rhs_contracting_dims={0}
        t = )" + again + R"((tuple(x, d))
        again = f32[256,256] dot(t#0, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
        ROOT r = f32[256,1] dot(again, t#1), lhs_contracting_dims={0}, rhs_contracting_dims={0})";
    return Service({.threads = 1}).CompileText(text).value()->temp_bytes();
  };
  EXPECT_LE(temp_bytes("opt-barrier") + 200'000, temp_bytes("copy"));
}

}  // namespace

}  // namespace xla_lite
