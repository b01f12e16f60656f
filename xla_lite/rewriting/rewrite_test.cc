#include "xla_lite/rewriting/rewrite.h"

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>

#include "absl/status/status.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "verifier/verifier.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/matching/matchers.h"
#include "xla_lite/matching/pattern.h"
#include "xla_lite/pass/pass.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/fusion/form_fusion.h"

namespace xla_lite {
namespace {

namespace m = match;
namespace op = matchers;
using ::testing::HasSubstr;

class PassAuthorTest : public ::testing::Test {
 public:
  HloInstruction* Named(std::string_view name) const {
    return module->entry()->FindInstruction(name);
  }

  // The error of a pass that does `edit`.
  std::string ErrorOf(const std::function<void(HloComputation&)>& edit) const {
    const PipelineStep step("mine", [&](HloModule& edited, const PassOptions&) {
      edit(*edited.entry());
      return true;
    });
    return std::string(RunPipeline({step}, *module).status().message());
  }

  std::unique_ptr<HloModule> module = ParseModule(R"(
ENTRY main {
  x = f32[2] parameter(0)
  a = f32[2] negate(x)
  b = f32[2] sine(a), sharding={replicated}, frontend_attributes={mine="1"}
  ROOT c = f32[2] add(b, a)
})")
                                          .value();
};

TEST_F(PassAuthorTest, AReplacementKeepsAnnotations) {
  ASSERT_TRUE(ExpandOpcode(*module, HloOpcode::kSine,
                           [](HloInstruction& sine, Builder& b) {
                             return b.Unary(HloOpcode::kCosine,
                                            sine.operand(0));
                           })
                  .value());
  HloInstruction* cosine;
  ASSERT_TRUE(
      Match(*Named("c"),
            m::Add(m::Negate(), m::AllOf(m::Cosine(&cosine, m::Any()),
                                         m::OfType(IsFloat), m::OfRank(1)))));
  EXPECT_THAT(cosine, testing::AllOf(op::Cosine(op::Negate(op::Parameter(0))),
                                     op::HasType(PrimitiveType::kF32)));
  EXPECT_FALSE(Match(*cosine, m::OfShape(Shape::Scalar(PrimitiveType::kF32))));
  EXPECT_TRUE(cosine->Has(attr::kSharding));
  EXPECT_EQ(*cosine->FindFrontendAttribute("mine"), "1");
}

TEST_F(PassAuthorTest, WrongRewritesAreErrors) {
  EXPECT_THAT(ExpandOpcode(*module, HloOpcode::kSine,
                           [](HloInstruction& sine, Builder& b) {
                             return b.Reshape(sine.operand(0), {2, 1});
                           })
                  .status()
                  .message(),
              HasSubstr("a rewrite made f32[2,1] of 'b'"));
  EXPECT_THAT(RewriteInstructions(*module,
                                  [](HloInstruction& add, Builder& b) {
                                    return add.opcode() == HloOpcode::kAdd
                                               ? b.Add(add.operand(1),
                                                       add.operand(0))
                                               : nullptr;
                                  })
                  .status()
                  .message(),
              HasSubstr("rewriting does not end"));
}

TEST_F(PassAuthorTest, ANullReplacementIsNamed) {
  EXPECT_THAT(
      ErrorOf([&](HloComputation& main) {
        main.ReplaceInstruction(Named("b"), nullptr);
      }),
      HasSubstr(
          "the pass 'mine' slipped: null was given as the replacement of 'b'"));
}

TEST_F(PassAuthorTest, ARemovedOperandIsNamed) {
  EXPECT_THAT(
      ErrorOf(
          [&](HloComputation& main) { main.RemoveInstruction(Named("b")); }),
      HasSubstr("'b' was removed from 'main', but is an operand of 'c'"));
}

TEST_F(PassAuthorTest, AFusionMakesNoCycle) {
  EXPECT_THAT(FormFusion(FusionKind::kLoop, {Named("c"), Named("a")})
                  .status()
                  .message(),
              HasSubstr("cycle"));
  ASSERT_TRUE(FormFusion(FusionKind::kLoop, {Named("b"), Named("a")}).ok());
  EXPECT_EQ(VerifyModule(*module), absl::OkStatus());
  EXPECT_THAT(Named("c"),
              op::Add(op::GetTupleElement(op::Fusion(op::Parameter())),
                      op::GetTupleElement()));
}

TEST_F(PassAuthorTest, GoogleTestPrintsText) {
  EXPECT_EQ(testing::PrintToString(std::tuple(
                Named("b")->shape(), Named("b")->opcode(), PrimitiveType::kS8,
                Literal::Scalar(PrimitiveType::kF32, 2))),
            "(f32[2], sine, s8, f32[] 2)");
}

TEST_F(PassAuthorTest, AnUnlinkedPassNamesItsTarget) {
  EXPECT_THAT(FindPass("dot-merger").status().message(),
              HasSubstr("//xla_lite/passes/motion:dot_merger"));
}

}  // namespace
}  // namespace xla_lite
