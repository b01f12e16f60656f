#include "pjrt/adapt_module.h"

#include <memory>
#include <string_view>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "verifier/verifier.h"
#include "xla_lite/ir/carried_attributes.h"

namespace xla_lite::pjrt {
namespace {

std::unique_ptr<HloModule> Adapted(std::string_view text) {
  std::unique_ptr<HloModule> module = ParseModule(text).value();
  EXPECT_EQ(AdaptCalls(*module), absl::OkStatus());
  EXPECT_EQ(AdaptPorts(*module), absl::OkStatus());
  EXPECT_EQ(VerifyModule(*module), absl::OkStatus());
  return module;
}

TEST(AdaptModuleTest, AnotherLayoutBecomesTheShapeOfItsMemory) {
  const auto module = Adapted(R"(
      HloModule m, entry_computation_layout={(f32[2,3]{0,1})->f32[2,3]{1,0}}
      ENTRY main {
        x = f32[2,3] parameter(0)
        ROOT y = f32[2,3] negate(x)
      })");
  EXPECT_THAT(module->entry()->parameter(0)->shape().dimensions(),
              testing::ElementsAre(3, 2));
  EXPECT_THAT(module->entry()->root()->shape().dimensions(),
              testing::ElementsAre(2, 3));
}

TEST(AdaptModuleTest, ADonorGoesToTheFirstFreeResultOfItsShape) {
  const auto module = Adapted(R"(
      HloModule m, buffer_donor={ (0, {}), (1, {}) }
      ENTRY main {
        x = f32[2] parameter(0)
        unfit = f32[3] parameter(1)
        i = s32[2] convert(x)
        y = f32[2] negate(x)
        ROOT t = (s32[2], f32[2], f32[2]) tuple(i, y, y)
      })");
  const auto& aliases = module->attributes().Get(attr::kInputOutputAlias);
  ASSERT_EQ(aliases.size(), 1);
  EXPECT_EQ(aliases[0].parameter, 0);
  EXPECT_THAT(aliases[0].output_index, testing::ElementsAre(1));
}

TEST(AdaptModuleTest, HintsGoAndOtherCallsStay) {
  const auto module = Adapted(R"(
      ENTRY main {
        x = f32[2] parameter(0)
        hint = () custom-call(x, x), custom_call_target="control_dep", custom_call_has_side_effect=true
        seen = f32[2] custom-call(x), custom_call_target="InspectSharding"
        ROOT y = f32[2] custom-call(seen), custom_call_target="mine"
      })");
  EXPECT_EQ(module->entry()->root()->operand(0), module->entry()->parameter(0));
  EXPECT_EQ(module->entry()->parameter(0)->SoleUser(), module->entry()->root());
}

}  // namespace
}  // namespace xla_lite::pjrt
