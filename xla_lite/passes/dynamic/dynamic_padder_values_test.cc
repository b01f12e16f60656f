#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/types/span.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "verifier/verifier.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/passes/dynamic/bounded_arrays.h"
#include "xla_lite/passes/dynamic/dynamic_padder.h"

namespace xla_lite {
namespace {

// Each program takes x, of N by 3 elements. It is run with N as 1 to 4 bound by
// 4, and must give what it gives with that N written out.
constexpr const char* kPrograms[] = {
    "ROOT r = s32[3] reduce(x, one), dimensions={0}, to_apply=add",
    "ROOT r = s32[3,3] dot(x, x), lhs_contracting_dims={0}, "
    "rhs_contracting_dims={0}",
    "ROOT r = s32[$N,$N] dot(x, x), lhs_contracting_dims={1}, "
    "rhs_contracting_dims={1}",
    "ROOT r = s32[$N,3] reverse(x), dimensions={0,1}",
    "ROOT r = s32[$N,3] sort(x), dimensions={0}, to_apply=greater",
    "ROOT r = s32[$2N,3] concatenate(x, x), dimensions={0}",
    "ROOT r = s32[$2N,3] pad(x, one), padding=0_1_1x0_0",
    "ROOT r = s32[$3N] reshape(x)",
    "t = s32[3,$N] transpose(x), dimensions={1,0}\n ROOT r = s32[$3N] "
    "reshape(t)",
    "ROOT r = s32[$N,3] reduce-window(x, one), window={size=3x1 pad=1_1x0_0}, "
    "to_apply=add",
    "k = s32[2,3,1] iota(), iota_dimension=0\n b = s32[1,$N,3] reshape(x)\n"
    "ROOT r = s32[1,$N,1] convolution(b, k), window={size=2 pad=0_1}, "
    "dim_labels=b0f_0io->b0f",
    "big = s32[] constant(9)\n ROOT r = s32[1,3] dynamic-slice(x, big, big), "
    "dynamic_slice_sizes={1,3}",
    "z = s32[5,3] iota(), iota_dimension=0\n two = s32[] constant(2)\n ROOT r "
    "= s32[5,3] dynamic-update-slice(z, x, two, one)",
    "ROOT r = s32[$N,3,3] gather(x, x), offset_dims={2}, "
    "collapsed_slice_dims={0}, start_index_map={0}, index_vector_dim=2, "
    "slice_sizes={1,3}",
    "z = s32[8] iota(), iota_dimension=0\n ROOT r = s32[8] scatter(z, x, x), "
    "update_window_dims={}, inserted_window_dims={0}, "
    "scatter_dims_to_operand_dims={0}, index_vector_dim=2, to_apply=add",
    "t = (s32[$N,3], s32[]) tuple(x, one)\n w = (s32[$N,3], s32[]) while(t), "
    "condition=small, body=grow\n"
    "ROOT r = s32[] get-tuple-element(w), index=1",
    "t = (s32[$N,3], s32[]) tuple(x, one)\n c = (s32[$N,3], s32[]) "
    "conditional(one, t, t), branch_computations={grow, grow}\n"
    "ROOT r = s32[$N,3] get-tuple-element(c), index=0",
};

constexpr std::string_view kFrame = R"(
add {
  a = s32[] parameter(0)
  b = s32[] parameter(1)
  ROOT r = s32[] add(a, b)
}
greater {
  a = s32[] parameter(0)
  b = s32[] parameter(1)
  ROOT r = pred[] compare(a, b), direction=GT
}
small {
  s = (s32[$N,3], s32[]) parameter(0)
  total = s32[] get-tuple-element(s), index=1
  limit = s32[] constant(100)
  ROOT r = pred[] compare(total, limit), direction=LT
}
grow {
  s = (s32[$N,3], s32[]) parameter(0)
  x = s32[$N,3] get-tuple-element(s), index=0
  total = s32[] get-tuple-element(s), index=1
  twice = s32[$N,3] add(x, x)
  more = s32[] reduce(x, total), dimensions={0,1}, to_apply=add
  ROOT r = (s32[$N,3], s32[]) tuple(twice, more)
}
ENTRY main {
  x = s32[$N,3] parameter(0)
  one = s32[] constant(1)
  $PROGRAM
})";

std::unique_ptr<HloModule> Instance(std::string_view program,
                                    std::string_view mark, int n) {
  const std::string text =
      absl::StrReplaceAll(absl::StrReplaceAll(kFrame, {{"$PROGRAM", program}}),
                          {{"$N", absl::StrCat(mark, n)},
                           {"$2N", absl::StrCat(mark, 2 * n)},
                           {"$3N", absl::StrCat(mark, 3 * n)}});
  return ParseModule(text).value();
}

TEST(DynamicPadderTest, GivesWhatTheStaticProgramGives) {
  constexpr int32_t kValues[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 7};
  const Literal padded =
      Literal::Array<int32_t>(PrimitiveType::kS32, {4, 3}, kValues);
  for (const std::string_view program : kPrograms) {
    SCOPED_TRACE(program);
    const std::unique_ptr<HloModule> dynamic = Instance(program, "<=", 4);
    const Shape declared = dynamic->entry()->root()->shape();
    ASSERT_EQ(VerifyModule(*dynamic), absl::OkStatus());
    ASSERT_EQ(PadDynamicShapes(*dynamic), absl::StatusOr<bool>(true));
    ASSERT_EQ(VerifyModule(*dynamic), absl::OkStatus());
    for (int n = 1; n <= 4; ++n) {
      const Literal x = Literal::Array<int32_t>(PrimitiveType::kS32, {n, 3},
                                                absl::MakeSpan(kValues, 3 * n));
      const std::vector<Literal> results =
          Interpret(*dynamic,
                    {padded, Literal::IntegerScalar(PrimitiveType::kS32, n)})
              .value()
              .Leaves();
      EXPECT_EQ(CutToSizes({declared}, results).value()[0],
                Interpret(*Instance(program, "", n), {x}).value())
          << n;
    }
  }
}

}  // namespace
}  // namespace xla_lite
