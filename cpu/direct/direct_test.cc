#include <memory>

#include "cpu/compiler/compiler.h"
#include "cpu/executable/binary_format.h"
#include "cpu/executable/loader.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "testing/semantics_cases.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::cpu {
namespace {

absl::StatusOr<Binary> CompileQuickly(std::unique_ptr<HloModule> module) {
  ThreadPool pool(1);
  XL_ASSIGN_OR_RETURN(
      const Binary binary,
      Compile(std::move(module), {.quick_compile = true}, pool));
  return DecodeBinary(EncodeBinary(binary));
}

bool HasCode(std::string_view text) {
  return !CompileQuickly(ParseModule(text).value()).value().code.image.empty();
}

TEST(DirectTest, IsOnlyForSmallProgramsOfExactOperations) {
  EXPECT_FALSE(HasCode("f32[1000] add(f32[1000] x, f32[1000] y)"));
  EXPECT_FALSE(HasCode("s32[4,3] transpose(s32[3,4] x), dimensions={1,0}"));
  EXPECT_TRUE(HasCode("f32[100000] add(f32[100000] x, f32[100000] y)"));
  EXPECT_TRUE(HasCode("f32[10] exponential(f32[10] x)"));
  EXPECT_TRUE(HasCode("bf16[10] add(bf16[10] x, bf16[10] y)"));
}

TEST(DirectTest, ComputesTheSemanticsCases) {
  int without_code = 0;
  const absl::Status status =
      CheckSemanticsCases([&](std::unique_ptr<HloModule> module)
                              -> absl::StatusOr<std::unique_ptr<Executable>> {
        XL_ASSIGN_OR_RETURN(Binary binary, CompileQuickly(std::move(module)));
        without_code += binary.code.image.empty();
        return Load(std::move(binary), Host({.threads = 1, .rng_seed = 0}));
      });
  EXPECT_TRUE(status.ok()) << status.message();
  EXPECT_GT(without_code, 20);
}

}  // namespace
}  // namespace xla_lite::cpu
