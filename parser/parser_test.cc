#include "parser/parser.h"

#include <cstddef>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/layout_details.h"
#include "xla_lite/ir/opcode_table.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/support/files.h"

namespace xla_lite {

namespace {

std::vector<std::string> CanonicalTexts() {
  std::vector<std::string> texts;
  for (const auto& file :
       std::filesystem::directory_iterator("testdata/parser/canonical")) {
    texts.push_back(ReadFile(file.path()).value());
  }
  EXPECT_FALSE(texts.empty());
  return texts;
}

std::vector<std::string> CasesOf(std::string_view file) {
  return absl::StrSplit(
      ReadFile(absl::StrCat("testdata/parser/", file)).value(), "// -----\n");
}

template <typename T>
std::string FirstLineOfError(const absl::StatusOr<T>& result) {
  const std::string_view message = result.status().message();
  return std::string(message.substr(0, message.find('\n')));
}

// The module as it prints, or the error.
std::string Reprint(std::string_view text,
                    const PrintOptions& options = PrintOptions::Terse()) {
  const absl::StatusOr<std::unique_ptr<HloModule>> module =
      ParseModule(text, "f");
  return module.ok() ? PrintModule(**module, options)
                     : FirstLineOfError(module);
}

std::string Repeat(std::string_view text, int count) {
  std::string out;
  for (int i = 0; i < count; ++i) out += text;
  return out;
}

TEST(ParserTest, CanonicalTextSurvivesBothStyles) {
  for (const std::string& text : CanonicalTexts()) {
    EXPECT_EQ(Reprint(text), text);
    EXPECT_EQ(Reprint(Reprint(text, {})), text);
  }
}

// The protos' test relies on this too.
TEST(ParserTest, CanonicalTextHasEveryAttribute) {
  // Reading folds `order` into the comparison's type.
  std::set<const AttributeId*> seen = {&attr::kComparisonOrder};
  const auto note = [&](const AttributeMap& attributes) {
    for (const AttributeMap::Entry& entry : attributes.entries())
      seen.insert(entry.id);
  };
  for (const std::string& text : CanonicalTexts()) {
    const std::unique_ptr<HloModule> module = ParseModule(text).value();
    note(module->attributes());
    for (const HloComputation* computation : module->Computations()) {
      note(computation->attributes());
      for (const HloInstruction* instruction : computation->Instructions())
        note(instruction->attributes());
    }
  }
  std::vector tables = {ModuleAttributes(), ComputationAttributes(),
                        CommonAttributes()};
  for (int i = 0; i < kOpcodeCount; ++i)
    tables.push_back(GetOpcodeInfo(static_cast<HloOpcode>(i)).attributes);
  for (const auto& table : tables) {
    for (const AttributeSpec& spec : table)
      EXPECT_TRUE(seen.contains(spec.id)) << spec.id->name;
  }
}

TEST(ParserTest, OtherSpellings) {
  for (const std::string& test : CasesOf("spellings.hlo")) {
    const std::pair<std::string, std::string> parts =
        absl::StrSplit(test, "// expected:\n");
    EXPECT_EQ(Reprint(parts.first), parts.second) << parts.first;
    EXPECT_EQ(Reprint(parts.second), parts.second);
  }
}

TEST(ParserTest, Errors) {
  for (const std::string& test : CasesOf("errors.hlo")) {
    std::string text;
    std::string expected;
    int lines = 0;
    for (const std::string_view line :
         absl::StrSplit(test, '\n', absl::SkipEmpty())) {
      if (const size_t caret = line.find("^ error: ");
          caret != std::string_view::npos) {
        expected = absl::StrCat("f:", lines, ":", caret + 1, ":",
                                line.substr(caret + 1));
      } else {
        absl::StrAppend(&text, line, "\n");
        ++lines;
      }
    }
    EXPECT_EQ(Reprint(text), expected) << test;
  }
}

TEST(ParserTest, EncodingsChangeNothing) {
  for (const std::string& text : CanonicalTexts()) {
    const std::string windows =
        absl::StrReplaceAll(text, {{"\n", "\r\n"}, {"  ", "\t"}});
    EXPECT_EQ(Reprint("\xef\xbb\xbf// A comment.\r\n" + windows), text);
    EXPECT_EQ(
        Reprint(absl::StrReplaceAll("// A comment.\n" + text, {{"\n", "\r"}})),
        text);
  }
  std::string little = "\xff\xfe";
  std::string big = "\xfe\xff";
  for (const char16_t unit :
       std::u16string_view(u"abs(f32[]), metadata={op_name=\"é€😀\"}")) {
    little += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  }
  EXPECT_TRUE(absl::StrContains(Reprint(little),
                                R"("\303\251\342\202\254\360\237\230\200")"));
  EXPECT_EQ(Reprint(big), Reprint(little));
}

TEST(ParserTest, NamesOtherFormats) {
  EXPECT_TRUE(
      Reprint("module @jit_f {\n  func.func public @main() {}\n}")
          .starts_with("f:1:1: error: this is StableHLO, not HLO; LoadModule"));
  EXPECT_TRUE(Reprint("\n\x01m\x12\x04main")
                  .starts_with("f:1:1: error: this is binary data"));
  EXPECT_EQ(Reprint("// Nothing.\n"),
            "f:1:1: error: there is no HLO here: the text is empty");
}

TEST(ParserTest, KeepsTheSourceAndLocations) {
  const std::string text =
      "\nmain {\n  x = f32[] parameter(0)\n  ROOT y = abs(negate(x))\n}";
  const std::unique_ptr<HloModule> module = ParseModule(text, "f").value();
  EXPECT_EQ(module->source()->name, "f");
  EXPECT_EQ(module->source()->text, text);
  const auto place = [](const auto* item) {
    return std::pair(item->location().line, item->location().column);
  };
  EXPECT_EQ(place(module->entry()), std::pair(2, 1));
  EXPECT_EQ(place(module->entry()->root()), std::pair(4, 8));
  EXPECT_EQ(place(module->entry()->root()->operand(0)), std::pair(4, 16));
}

TEST(ParserTest, BoundsNestingAndSizes) {
  constexpr int kDepth = 100000;
  for (const std::string& text :
       {"x = " + Repeat("(", kDepth), "x = " + Repeat("abs(", kDepth),
        Repeat("x = call(), to_apply={", kDepth),
        "x = " + Repeat("f32[]{:P(", kDepth),
        "abs(f32[]), origin={" + Repeat("(", kDepth),
        "custom-call(), literal=" + Repeat("(", kDepth)}) {
    EXPECT_TRUE(Reprint(text).ends_with("error: nested more than 128 deep"))
        << text.substr(0, 30);
  }
  EXPECT_EQ(
      Reprint("x = f32[" + Repeat("1,", kDepth) + "1] parameter(0)"),
      "f:1:5: error: a shape may have 256 dimensions, but this has 100001");
  std::string doubling = "t0 = f32[] parameter(0)";
  for (int i = 0; i < 60; ++i)
    absl::StrAppend(&doubling, " t", i + 1, " = tuple(t", i, ", t", i, ")");
  EXPECT_TRUE(
      Reprint(doubling).ends_with("may be 64 deep and have 131072 parts"));
}

TEST(ParserTest, LongChain) {
  std::string text = "ENTRY main {\n  x0 = f32[] parameter(0)\n";
  for (int i = 1; i <= 100000; ++i) {
    absl::StrAppend(&text, i < 100000 ? "  x" : "  ROOT x", i, " = f32[] abs(x",
                    i - 1, ")\n");
  }
  text += "}\n";
  EXPECT_TRUE(Reprint(text) == text);
}

TEST(ParserTest, DamagedTextIsRefusedOrPrintsStably) {
  for (const std::string& text : CanonicalTexts()) {
    for (size_t i = 0; i < text.size(); i += 3) {
      for (const std::string& damaged :
           {text.substr(0, i), std::string(text).erase(i, 1)}) {
        const std::string printed = Reprint(damaged);
        if (!printed.starts_with("f:")) {
          ASSERT_EQ(Reprint(printed), printed) << damaged;
        }
      }
    }
  }
}

TEST(ParserTest, SingleValues) {
  EXPECT_EQ(ParseShape("(f32[2,<=3]{0,1}, token[])")->ToString(),
            "(f32[2,<=3]{0,1}, token[])");
  EXPECT_EQ(FirstLineOfError(ParseShape("f32[] x")),
            "<string>:1:7: error: expected the end of the text, found 'x'");
  EXPECT_EQ(ParseLayout("{1,0:S(2)}")->details->memory_space, 2);
  EXPECT_EQ(ParseLiteral("(s32[2] {1, 0}, s32[2]{0} {3, 4})")->ToString(),
            "({1, 0}, {3, 4})");
  EXPECT_EQ(ParseLiteral("-0", Shape::Scalar(PrimitiveType::kF32))->GetBits(0),
            0x80000000);
  EXPECT_FALSE(ParseLiteral("{...}", Shape(PrimitiveType::kF32, {20})).ok());
  EXPECT_EQ(ParseWindow("size=3 pad=1_2").value(),
            (Window{{.size = 3, .padding_low = 1, .padding_high = 2}}));
  EXPECT_EQ(ParseWindow("{size=3x4}")->size(), 2);
  EXPECT_EQ(ParsePadding("1_2x-3_4_5").value(),
            (Padding{{1, 2, 0}, {-3, 4, 5}}));
  EXPECT_EQ(ParseDimLabels("b10f_01io->bf01")->input_spatial, (IntList{2, 1}));
  EXPECT_EQ(ParseSharding("{maximal device=3}")->device, 3);
  const ReplicaGroups groups =
      ParseReplicaGroups("mesh['x'=2,'y'=6] {'y':(1)3}").value();
  EXPECT_EQ(groups.GroupCount(), 4);
  EXPECT_EQ(groups.GroupSize(), 3);
}

TEST(PrinterTest, Options) {
  constexpr std::string_view kText = R"(main {
    x = f32[3]{0} parameter(0), metadata={op_name="x"}
    y = add(x, f32[3] constant({1, 2, 3}))
  })";
  EXPECT_EQ(Reprint(kText, {}), R"(HloModule module_main

ENTRY %main (x: f32[3]) -> f32[3] {
  %x = f32[3]{0} parameter(0), metadata={op_name="x"}
  %constant.anon = f32[3] constant({1, 2, 3})
  ROOT %y = f32[3]{0} add(%x, %constant.anon)
}
)");
  const std::unique_ptr<HloModule> module = ParseModule(kText).value();
  const HloInstruction& root = *module->entry()->root();
  EXPECT_EQ(PrintInstruction(*root.operand(0), {.provenance = false}),
            "%x = f32[3]{0} parameter(0)");
  EXPECT_EQ(PrintInstruction(*root.operand(1), {.max_constant_elements = 2}),
            "%constant.anon = f32[3] constant({...})");
  EXPECT_EQ(PrintComputation(*module->entry(), PrintOptions::Terse()),
            Reprint(kText));
}

}  // namespace

}  // namespace xla_lite
