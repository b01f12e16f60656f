// Tests the CPU back end as a whole. //tools/soak does so on random modules.

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "cpu/compiler/compiler.h"
#include "cpu/executable/loader.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "testing/semantics_cases.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::cpu {
namespace {

absl::StatusOr<std::unique_ptr<Executable>> CompileWith(
    std::unique_ptr<HloModule> module, int vector_bits, int threads) {
  const Host host({.threads = threads, .rng_seed = 0});
  XL_ASSIGN_OR_RETURN(Binary binary, Compile(std::move(module),
                                             {.pipeline = {.verify = true},
                                              .vector_bits = vector_bits},
                                             *host.pool));
  return Load(std::move(binary), host);
}

TEST(BackEndTest, ComputesTheSemanticsCasesAtEveryWidth) {
  for (int bits : {128, 256, 512}) {
    const absl::Status status =
        CheckSemanticsCases([&](std::unique_ptr<HloModule> module) {
          return CompileWith(std::move(module), bits, 2);
        });
    EXPECT_TRUE(status.ok()) << bits << " bits: " << status.message();
  }
}

// Such a result is written around the caches, which takes aligned addresses.
TEST(BackEndTest, WritesAHugeResultAtAnyAlignment) {
  constexpr int kCount = 9000001;
  auto module = ParseModule("ROOT i = s32[9000001] iota(), iota_dimension=0");
  ASSERT_TRUE(module.ok()) << module.status();
  const auto executable = CompileWith(*std::move(module), 0, 2);
  ASSERT_TRUE(executable.ok()) << executable.status();
  for (int offset : {0, 1}) {
    Literal memory =
        Literal::Zeros(Shape(PrimitiveType::kS32, {kCount + 2})).value();
    int32_t* result = memory.mutable_values<int32_t>().data() + offset;
    ASSERT_TRUE((*executable)->RunOnBuffers({}, {result}).ok());
    int right = 0;
    while (right < kCount && result[right] == right) ++right;
    EXPECT_EQ(right, kCount);
    EXPECT_EQ(result[kCount], 0);
  }
}

// The first length has a divisor to make blocks of, and the second is prime.
TEST(BackEndTest, SumsOneLongLineAlikeOnAnyThreads) {
  for (const int count : {1000000, 300007}) {
    const std::string text = absl::Substitute(R"(
        sum {
          ROOT c = f32[] add(f32[] parameter(0), f32[] parameter(1))
        }
        ENTRY main {
          x = f32[$0] parameter(0)
          ROOT s = f32[$0] reduce-window(x, f32[] constant(0)),
              window={size=$0 pad=$1_0}, to_apply=sum
        })",
                                              count, count - 1);
    std::vector<float> x(count), alone(count), shared(count);
    for (int i = 0; i < count; ++i) x[i] = 0.1f * static_cast<float>(1 + i % 7);
    for (auto [threads, result] : {std::pair(1, &alone), {5, &shared}}) {
      const auto executable =
          CompileWith(ParseModule(text).value(), 0, threads);
      ASSERT_TRUE(executable.ok()) << executable.status();
      ASSERT_TRUE(
          (*executable)->RunOnBuffers({x.data()}, {result->data()}).ok());
    }
    EXPECT_TRUE(alone == shared);
    double exact = 0;
    for (int i = 0; i < count; ++i) {
      exact += x[i];
      ASSERT_NEAR(shared[i], exact, 5e-7 * exact) << i << " of " << count;
    }
  }
}

// Each loop makes one trip, and the innermost calls out.
TEST(BackEndTest, DeepLoopsRunAndStopAtAnError) {
  std::string text = R"(
      is_zero {
        x = s32[] parameter(0)
        ROOT y = pred[] compare(x, s32[] constant(0)), direction=EQ
      }
      b0 {
        ROOT y = s32[] custom-call(s32[] parameter(0)), custom_call_target="next"
      })";
  for (int i = 0; i < 40; ++i)
    absl::StrAppend(&text, "\nb", i + 1,
                    " {\nROOT y = s32[] while(s32[] parameter(0)), "
                    "condition=is_zero, body=b",
                    i, "\n}");
  absl::Status outcome;
  const Host host({.custom_calls = {{"next", [&](const CustomCall& call) {
                                       *static_cast<int32_t*>(call.results[0]) =
                                           outcome.ok() ? 7 : 0;
                                       return outcome;
                                     }}}});
  auto binary = Compile(ParseModule(text).value(),
                        {.pipeline = {.verify = true}}, *host.pool);
  ASSERT_TRUE(binary.ok()) << binary.status();
  const auto executable = Load(*std::move(binary), host).value();
  int32_t x = 0, y = 0;
  EXPECT_EQ(executable->RunOnBuffers({&x}, {&y}), absl::OkStatus());
  EXPECT_EQ(y, 7);
  outcome = absl::AbortedError("stop");
  EXPECT_EQ(executable->RunOnBuffers({&x}, {&y}).code(),
            absl::StatusCode::kAborted);
}

TEST(BackEndTest, LoadingNamesATargetThatIsMissing) {
  auto module = ParseModule(
      "x = f32[4] parameter(0)\nROOT y = f32[4] custom-call(x), "
      "custom_call_target=\"mystery\"",
      "a.hlo");
  ASSERT_TRUE(module.ok()) << module.status();
  const absl::Status status = CompileWith(*std::move(module), 0, 1).status();
  EXPECT_EQ(status.code(), absl::StatusCode::kUnimplemented);
  EXPECT_NE(status.message().find("mystery"), std::string::npos) << status;
}

}  // namespace

}  // namespace xla_lite::cpu
