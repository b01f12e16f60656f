// Measures the checks of golden cases: it spoils the simplifier's expected
// modules in small ways, and counts how many of those are refused.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gtest/gtest.h"
#include "parser/parser.h"
#include "testing/golden_case.h"
#include "verifier/verifier.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/prover/proof.h"
#include "xla_lite/prover/prover.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/split_input.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

// Each changes a copy of an instruction's parts, and says whether it applies.
struct Parts {
  HloOpcode opcode;
  std::vector<HloInstruction*> operands;
  AttributeMap attributes;
};

bool ChangeOpcode(Parts& parts) {
  constexpr std::pair<HloOpcode, HloOpcode> kNear[] = {
      {kAdd, kSubtract}, {kMaximum, kMinimum},
      {kAnd, kOr},       {kMultiply, kDivide},
      {kNegate, kAbs},   {kShiftRightLogical, kShiftRightArithmetic},
      {kFloor, kCeil},   {kXor, kOr}};
  for (const auto& [a, b] : kNear) {
    if (parts.opcode != a && parts.opcode != b) continue;
    parts.opcode = parts.opcode == a ? b : a;
    return true;
  }
  return false;
}

bool ExchangeOperands(Parts& parts) {
  const size_t count = parts.operands.size();
  if (count < 2 || IsCommutative(parts.opcode) ||
      parts.operands[count - 2] == parts.operands[count - 1])
    return false;
  std::swap(parts.operands[count - 2], parts.operands[count - 1]);
  return true;
}

bool Bypass(Parts& parts) {
  if (parts.operands.empty() || parts.opcode == kCopy) return false;
  parts = {kCopy, {parts.operands[0]}};
  return true;
}

bool NudgeConstant(Parts& parts) {
  Literal value = parts.attributes.Get(attr::kLiteral);
  if (!value.shape().IsArray() || value.shape().ElementCount() == 0 ||
      IsComplex(value.shape().element_type()))
    return false;
  value.SetBits(0, value.GetBits(0) + 1);
  parts.attributes.Set(attr::kLiteral, value);
  return true;
}

bool NudgeAttribute(Parts& parts) {
  using enum ComparisonDirection;
  AttributeMap& attributes = parts.attributes;
  if (parts.opcode == kCompare) {
    constexpr ComparisonDirection kNear[] = {kGe, kGt, kGt, kGe, kLt, kLe};
    attributes.Set(attr::kDirection,
                   kNear[static_cast<int>(attributes.Get(attr::kDirection))]);
  } else if (SliceRanges ranges = attributes.Get(attr::kSlice);
             !ranges.empty()) {
    const int64_t step = ranges[0].start > 0 ? -1 : 1;
    ranges[0] = {ranges[0].start + step, ranges[0].limit + step,
                 ranges[0].stride};
    attributes.Set(attr::kSlice, ranges);
  } else if (Padding padding = attributes.Get(attr::kPadding);
             !padding.empty()) {
    padding[0] = {padding[0].low + 1, padding[0].high - 1, padding[0].interior};
    attributes.Set(attr::kPadding, padding);
  } else {
    return false;
  }
  return true;
}

struct Score {
  int caught = 0;
  int missed = 0;
  int harmless = 0;
};

// A mutant counts as changing the meaning unless the prover shows that it does
// not.
void TryMutants(const GoldenCase& golden, Score& score) {
  const std::string_view expected =
      absl::StripPrefix(golden.expected, "// expected:");
  if (!expected.starts_with('\n') || !golden.run || !golden.proof ||
      golden.tolerance || golden.pass_options.fast_math)
    return;
  const std::unique_ptr<HloModule> input =
      ParseModule(golden.input.text).value();
  const std::unique_ptr<HloModule> output = ParseModule(expected).value();
  for (int64_t i = 0; i < output->entry()->instruction_count(); ++i) {
    for (const auto mutate : {ChangeOpcode, ExchangeOperands, Bypass,
                              NudgeConstant, NudgeAttribute}) {
      const std::unique_ptr<HloModule> mutant = CloneModule(*output);
      HloInstruction* old = mutant->entry()->Instructions()[i];
      Parts parts = {old->opcode(), old->operands(), old->attributes()};
      if (!mutate(parts)) continue;
      mutant->entry()->ReplaceInstruction(
          old, mutant->entry()->AddInstruction(
                   parts.opcode, old->shape(), parts.operands, parts.attributes,
                   parts.opcode == old->opcode() ? old->called_computations()
                                                 : ComputationSpan()));
      if (!VerifyModule(*mutant, {.runnable = true}).ok()) continue;
      if (!CheckMeaning(golden, *input, *mutant, /*prove=*/false).ok()) {
        ++score.caught;
      } else if (const Proof proof = ProveEquivalent(*input, *mutant);
                 proof.verdict == Proof::Verdict::kProved) {
        ++score.harmless;
      } else {
        ++score.missed;
        std::cout << "Missed:\n"
                  << PrintModule(*mutant, PrintOptions::Terse())
                  << proof.ToString() << "\n";
      }
    }
  }
}

TEST(MutationTest, TheDefaultChecksCatchNearlyAll) {
  Score score;
  for (const auto& file :
       std::filesystem::directory_iterator("testdata/algsimp")) {
    const std::string text = ReadFile(file.path()).value();
    for (const InputPart& part : SplitInput(text)) {
      if (!part.IsBlank()) TryMutants(ParseGoldenCase(part).value(), score);
    }
  }
  std::cout << score.caught << " caught, " << score.missed << " missed, "
            << score.harmless << " harmless\n";
  EXPECT_GE(score.caught, 200);
  EXPECT_GE(score.caught, 49 * score.missed);
}

}  // namespace
}  // namespace xla_lite
