#ifndef XLA_LITE_MATCHING_MATCHERS_H_
#define XLA_LITE_MATCHING_MATCHERS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "gmock/gmock.h"
#include "xla_lite/ir/instruction.h"

// gMock matchers for `const HloInstruction*`, for tests of code that builds or
// rewrites graphs.
//
//   namespace op = xla_lite::matchers;
//
//   EXPECT_THAT(computation->root(),
//               testing::AllOf(op::HasShape("f32[8]"),
//                              op::Add(op::Parameter(0), op::Splat(1))));
//
// An operand may be any matcher, `testing::_`, or a pointer to the very
// instruction. Operands match in order, and giving none accepts any. A failure
// names the innermost instruction that does not fit.
namespace xla_lite::matchers {

using InstructionMatcher = ::testing::Matcher<const HloInstruction*>;

InstructionMatcher Op(HloOpcode opcode,
                      std::vector<InstructionMatcher> operands = {});
InstructionMatcher ParameterNumber(int64_t number);
// See IsSplat in pattern.h.
InstructionMatcher Splat(double value);
// The shape as HLO text spells it, without layouts.
InstructionMatcher HasShape(std::string_view shape);
InstructionMatcher HasType(PrimitiveType type);
InstructionMatcher HasRank(int64_t rank);

// Short for Op. Each opcode has one, under its name without the `k`.
// `Parameter` may take a number.
template <HloOpcode kOpcode>
struct OpcodeMatcher {
  InstructionMatcher operator()(const auto&... operands) const {
    if constexpr (kOpcode == HloOpcode::kParameter &&
                  sizeof...(operands) == 1) {
      return ParameterNumber(operands...);
    } else {
      return Op(kOpcode, {InstructionMatcher(operands)...});
    }
  }
};

#define XLA_LITE_INTERNAL_MATCHER(name) \
  inline constexpr OpcodeMatcher<HloOpcode::k##name> name;
XLA_LITE_FOR_EACH_OPCODE(XLA_LITE_INTERNAL_MATCHER)
#undef XLA_LITE_INTERNAL_MATCHER

}  // namespace xla_lite::matchers

#endif  // XLA_LITE_MATCHING_MATCHERS_H_
