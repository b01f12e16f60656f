#include "xla_lite/passes/simplifier/simplifier.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "verifier/verifier.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/matching/matchers.h"
#include "xla_lite/support/files.h"
#include "xla_lite/testing/generator/generator.h"

namespace xla_lite {

namespace {

namespace op = matchers;
using Names = std::set<std::string>;

// Simplifies, and returns the names of the rules that fired.
Names Fired(HloModule& module, PassOptions options = {}) {
  Names fired;
  options.allow_rewrite = [&](std::string_view rule, const HloInstruction&) {
    fired.emplace(rule);
    return true;
  };
  const absl::StatusOr<bool> changed = SimplifyAlgebra(module, options);
  EXPECT_EQ(changed, absl::StatusOr<bool>(!fired.empty()));
  return fired;
}

// What follows `prefix` in `text`, up to a full stop or white space.
std::string WordAfter(std::string_view text, std::string_view prefix) {
  const size_t start = text.find(prefix);
  if (start == std::string_view::npos) return "";
  text.remove_prefix(start + prefix.size());
  return std::string(text.substr(0, text.find_first_of(". \n")));
}

// A golden case names its rule in a comment: `// Fires NAME.` or
// `// Must not fire NAME.`
void CheckGoldenCase(std::string_view text, Names& fires, Names& spares) {
  const std::string firing = WordAfter(text, "// Fires ");
  const std::string spared = WordAfter(text, "// Must not fire ");
  if (firing.empty() && spared.empty()) return;
  const std::string_view input = text.substr(0, text.find("// expected:"));
  SCOPED_TRACE(input);
  const std::unique_ptr<HloModule> module = ParseModule(input).value();
  PassOptions options = {
      .fast_math = absl::StrContains(input, "--fast_math"),
      .disabled_rules = absl::StrSplit(WordAfter(input, "--disable_rules="),
                                       ',', absl::SkipEmpty())};
  const Names fired = Fired(*CloneModule(*module), options);
  if (!spared.empty()) {
    EXPECT_FALSE(fired.contains(spared));
    spares.insert(spared);
    return;
  }
  EXPECT_TRUE(fired.contains(firing));
  fires.insert(firing);

  // A veto leaves nothing behind of what the rule built.
  const std::string before = PrintModule(*module);
  options.allow_rewrite = [](std::string_view, const HloInstruction&) {
    return false;
  };
  EXPECT_FALSE(SimplifyAlgebra(*module, options).value());
  EXPECT_EQ(PrintModule(*module), before);

  options.disabled_rules.push_back(firing);
  EXPECT_FALSE(Fired(*module, options).contains(firing));
}

TEST(SimplifierTest, EveryRuleHasACaseThatFiresAndOneThatMustNot) {
  Names families;
  Names rules;
  for (const SimplifierRuleInfo& rule : SimplifierRules()) {
    families.emplace(rule.family);
    EXPECT_TRUE(rules.emplace(rule.name).second)
        << "two rules are named " << rule.name;
  }
  Names fires;
  Names spares;
  for (const std::string& family : families) {
    const std::string file =
        ReadFile(absl::StrCat("testdata/algsimp/", family, ".hlo")).value();
    for (std::string_view text : absl::StrSplit(file, "// -----\n"))
      CheckGoldenCase(text, fires, spares);
  }
  EXPECT_THAT(fires, ::testing::ContainerEq(rules));
  EXPECT_THAT(spares, ::testing::ContainerEq(rules));
}

// algsimp_test proves each case that does not opt out in one of these ways.
bool HasProvedCase(const SimplifierRuleInfo& rule) {
  const std::string file =
      ReadFile(absl::StrCat("testdata/algsimp/", rule.family, ".hlo")).value();
  const std::vector<std::string_view> cases =
      absl::StrSplit(file, "// -----\n");
  return std::ranges::any_of(cases, [&](std::string_view text) {
    return WordAfter(text, "// Fires ") == rule.name &&
           std::ranges::none_of(
               std::array{"// no-proof:", "// no-run:", "// no-special-values:",
                          "// tolerance:", "--fast_math"},
               [&](const char* mark) { return absl::StrContains(text, mark); });
  });
}

TEST(SimplifierTest, TheManualListsEveryRule) {
  const std::string manual = ReadFile("docs/simplifier.md").value();
  for (const SimplifierRuleInfo& rule : SimplifierRules()) {
    const char* status = rule.needs_fast_math  ? "fast math"
                         : HasProvedCase(rule) ? "proved"
                                               : "tested";
    const std::string row = absl::StrCat("| `", rule.name, "` | ", rule.summary,
                                         " | ", status, " |");
    EXPECT_TRUE(absl::StrContains(manual, row)) << "missing: " << row;
  }
}

// XLA_LITE_RANDOM_PROGRAMS sets how many.
TEST(SimplifierTest, RandomProgramsKeepTheirValues) {
  const char* const wanted = std::getenv("XLA_LITE_RANDOM_PROGRAMS");
  const int count = wanted != nullptr ? std::atoi(wanted) : 3000;
  using enum OperationFamily;
  for (int seed = 0; seed < count; ++seed) {
    const RandomCase test =
        GenerateCase(seed, {.max_elements = 60,
                            .families = {kElementwise, kMovement, kIndexing,
                                         kReduction, kProduct}})
            .value();
    const HloModule* before = test.module.get();
    SCOPED_TRACE(absl::StrCat("seed ", seed, "\n", PrintModule(*before)));
    // Half of the runs lack a rule that would fire.
    PassOptions options;
    if (const Names fired = Fired(*CloneModule(*before));
        seed % 2 == 1 && !fired.empty()) {
      options.disabled_rules.push_back(
          *std::next(fired.begin(), seed / 2 % std::ssize(fired)));
    }
    const std::unique_ptr<HloModule> after = CloneModule(*before);
    const bool changed = !Fired(*after, options).empty();
    ASSERT_EQ(VerifyModule(*after), absl::OkStatus());
    if (changed) {
      ASSERT_EQ(test.expected.Check(Interpret(*after, test.arguments).value()),
                absl::OkStatus());
    }
    ASSERT_EQ(Fired(*after, options), Names());
    options.fast_math = true;
    Fired(*after, options);
    ASSERT_EQ(VerifyModule(*after), absl::OkStatus());
    ASSERT_FALSE(HasFailure());
  }
}

class BuiltModuleTest : public ::testing::Test {
 public:
  HloModule module{"test"};
  HloComputation* main = module.AddComputation("main");
  Builder b{main};

  void Finish(HloInstruction* root) {
    main->set_root(b.Finish(root).value());
    module.set_entry(main);
  }

  int CountRewrites() {
    int rewrites = 0;
    const PassOptions options = {
        .allow_rewrite = [&](std::string_view, const HloInstruction&) {
          return ++rewrites > 0;
        }};
    EXPECT_EQ(SimplifyAlgebra(module, options).status(), absl::OkStatus());
    return rewrites;
  }
};

TEST_F(BuiltModuleTest, ALongChainTakesAFewRewritesForEachLink) {
  constexpr int kLinks = 25'000;
  HloInstruction* x = b.Parameter(Shape(PrimitiveType::kF32, {2, 3}));
  HloInstruction* chain = x;
  for (int i = 0; i < kLinks; ++i) {
    chain = b.Unary(HloOpcode::kNegate, b.Reshape(chain, {2, 1, 3}));
    chain = b.Reshape(b.Transpose(chain, {1, 0, 2}), {2, 3});
  }
  Finish(chain);
  EXPECT_LE(CountRewrites(), 8 * kLinks);
  EXPECT_THAT(main->root(), op::Parameter(0));
  EXPECT_EQ(main->instruction_count(), 1);
}

TEST_F(BuiltModuleTest, SlicesDoNotEachWalkAChainOfConcatenations) {
  constexpr int kLinks = 5'000;
  HloInstruction* row = b.Parameter(Shape(PrimitiveType::kF32, {2}));
  HloInstruction* chain = row;
  std::vector<HloInstruction*> results;
  for (int i = 0; i < kLinks; ++i) {
    chain = b.Concatenate({chain, row}, 0);
    results.push_back(b.Slice(chain, {{0, 1, 1}}));
  }
  Finish(b.Tuple(results));
  EXPECT_LE(CountRewrites(), 8 * kLinks);
}

TEST_F(BuiltModuleTest, CubesAreWithinTwoUlps) {
  // Steps through every binade of f32, so that some overflow and some
  // underflow.
  std::vector<float> values;
  for (float value = 1e-37f; value < 1e37f; value *= 1.0037f)
    values.push_back(values.size() % 2 == 0 ? value : -value);
  const Literal input =
      Literal::Array<float>(PrimitiveType::kF32, {std::ssize(values)}, values);
  HloInstruction* x = b.Parameter(input.shape());
  Finish(b.Binary(HloOpcode::kPower, x, b.SplatLike(x, 3)));
  ASSERT_EQ(Fired(module), Names{"power-three"});
  const Literal cubes = Interpret(module, {input}).value();
  for (size_t i = 0; i < values.size(); ++i) {
    const float expected = static_cast<float>(std::pow(double{values[i]}, 3));
    ASSERT_LE(std::abs(int64_t{std::bit_cast<int32_t>(expected)} -
                       cubes.values<int32_t>()[i]),
              2)
        << values[i];
  }
}

}  // namespace

}  // namespace xla_lite
