#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "testing/golden_case.h"

namespace xla_lite {
namespace {

using ::testing::HasSubstr;

absl::Status Check(const std::string& before, std::string_view from,
                   std::string_view to, const GoldenCase& golden = {}) {
  const std::string after = absl::StrReplaceAll(before, {{from, to}});
  EXPECT_NE(before, after);
  return CheckMeaning(golden, *ParseModule(before).value(),
                      *ParseModule(after).value(), /*prove=*/false);
}

std::string WithConstant(std::string_view type, std::string_view value,
                         std::string_view root) {
  return absl::StrCat("ENTRY main {\n x = ", type,
                      "[] parameter(0)\n c = ", type, "[] constant(", value,
                      ")\n one = ", type, "[] constant(1)\n ROOT r = ", root,
                      "\n}");
}

TEST(WrongRewritesTest, InputsComeFromTheConstants) {
  for (const std::string_view type : {"s32", "f32", "f64", "u8"}) {
    EXPECT_FALSE(Check(WithConstant(type, "100", "compare(x, c), direction=LT"),
                       "=LT", "=LE")
                     .ok())
        << type;
    EXPECT_FALSE(Check(WithConstant(type, "6", "minimum(x, c)"),
                       "minimum(x, c)", "copy(x)", {.special_values = false})
                     .ok())
        << type;
  }
  EXPECT_FALSE(Check(WithConstant("s32", "2", "divide(x, c)"), "divide(x, c)",
                     "shift-right-arithmetic(x, one)",
                     {.special_values = false})
                   .ok());
  EXPECT_EQ(Check(WithConstant("u32", "2", "divide(x, c)"), "divide(x, c)",
                  "shift-right-logical(x, one)"),
            absl::OkStatus());
}

constexpr char kPromises[] = R"(
less {
  a = s32[] parameter(0)
  b = s32[] parameter(1)
  ROOT r = pred[] compare(a, b), direction=LT
}
add {
  a = s32[] parameter(0)
  b = s32[] parameter(1)
  ROOT r = s32[] add(a, b)
}
ENTRY main {
  x = s32[4] parameter(0)
  m = f32[2,2] parameter(1)
  sorted = s32[4] sort(x), dimensions={0}, is_stable=true, to_apply=less
  counting = s32[4] iota(), iota_dimension=0
  any = s32[4] scatter(x, x, x), to_apply=add, inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, update_window_dims={}
  each = s32[4] scatter(x, counting, x), to_apply=add, inserted_window_dims={0}, scatter_dims_to_operand_dims={0}, index_vector_dim=1, update_window_dims={}
  product = f32[2,2] dot(m, m), lhs_contracting_dims={1}, rhs_contracting_dims={0}, operand_precision={highest,highest}
  ROOT r = (s32[4], s32[4], s32[4], f32[2,2]{1,0}) tuple(sorted, any, each, product)
})";

TEST(WrongRewritesTest, PromisesAreKept) {
  const auto error = [](std::string_view from, std::string_view to) {
    return std::string(Check(kPromises, from, to).message());
  };
  EXPECT_THAT(error(" is_stable=true,", ""),
              HasSubstr("lost the input's is_stable"));
  EXPECT_THAT(error("{highest,highest}", "{highest,default}"),
              HasSubstr("operand_precision"));
  EXPECT_THAT(error("{highest,highest}", "{high,high}"),
              HasSubstr("operand_precision=highest"));
  EXPECT_THAT(error("{1,0}", "{0,1}"), HasSubstr("the layout of the result"));
  for (const std::string claim : {"unique_indices", "indices_are_sorted"}) {
    EXPECT_THAT(error("(x, x, x)", "(x, x, x), " + claim + "=true"),
                HasSubstr("it claims " + claim));
    EXPECT_EQ(error("counting, x)", "counting, x), " + claim + "=true"), "");
  }
}

}  // namespace
}  // namespace xla_lite
