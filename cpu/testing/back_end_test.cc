// Tests the CPU back end as a whole. //tools/soak does so on random modules.

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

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
