// Tests the tester, with passes that break each part of a pass's contract.

#include "testing/golden_file.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {

namespace {

using ::testing::HasSubstr;

// x + 0 => x, which is wrong for x = -0 alone.
absl::StatusOr<bool> DropAddition(HloModule& module) {
  HloInstruction* root = module.entry()->root();
  if (root->opcode() != HloOpcode::kAdd) return false;
  module.entry()->ReplaceInstruction(root, root->operand(0));
  return true;
}

absl::StatusOr<bool> CopyRoot(HloModule& module) {
  HloInstruction* root = module.entry()->root();
  module.entry()->set_root(
      module.entry()->AddInstruction(HloOpcode::kCopy, root->shape(), {root}));
  return true;
}

absl::StatusOr<bool> Hide(HloModule& module) { return !*CopyRoot(module); }
absl::StatusOr<bool> Boast(HloModule&) { return true; }
absl::StatusOr<bool> Refuse(HloModule&) { return absl::AbortedError("no way"); }

absl::StatusOr<bool> Corrupt(HloModule& module) {
  module.entry()->root()->set_shape(Shape::Token());
  return true;
}

XLA_LITE_REGISTER_PASS("drop-addition", "", DropAddition);
XLA_LITE_REGISTER_PASS("copy-root", "", CopyRoot);
XLA_LITE_REGISTER_PASS("hide", "", Hide);
XLA_LITE_REGISTER_PASS("boast", "", Boast);
XLA_LITE_REGISTER_PASS("refuse", "", Refuse);
XLA_LITE_REGISTER_PASS("corrupt", "", Corrupt);

std::string Addition(const std::string& type, const std::string& addend = "0") {
  return "ENTRY main {\n  x = " + type + "[] parameter(0)\n  c = " + type +
         "[] constant(" + addend + ")\n  ROOT sum = add(x, c)\n}\n";
}

GoldenFileResult Golden(const std::string& text) {
  return RunGoldenFile(text, "t.hlo");
}

std::string Errors(const std::string& directives,
                   const std::string& module = Addition("f32")) {
  return Golden(directives + "\n" + module).errors;
}

TEST(GoldenFile, ShowsADiffAndUpdatesOnlyWhatIsOutdated) {
  const std::string good = "// passes: drop-addition\n" + Addition("s32");
  const std::string blessed = Golden(good).updated_text;
  EXPECT_THAT(blessed, HasSubstr("// expected:\n"));
  std::string stale = blessed;
  stale.replace(stale.rfind("ROOT x"), 6, "ROOT y");

  const GoldenFileResult result = Golden(blessed + "// -----\n" + stale);
  EXPECT_EQ(result.passed, 1);
  EXPECT_EQ(result.outdated, 1);
  EXPECT_THAT(result.diffs, HasSubstr("-  ROOT y = s32[] parameter(0)\n"
                                      "+  ROOT x = s32[] parameter(0)\n"));
  EXPECT_EQ(result.updated_text, blessed + "// -----\n" + blessed);
}

TEST(GoldenFile, AnAcceptedMiscompileStillFails) {
  std::string text =
      Golden("// passes: drop-addition\n// no-run: x\n" + Addition("f32"))
          .updated_text;
  EXPECT_EQ(Golden(text).passed, 1);
  text.erase(text.find("// no-run"), 13);
  const GoldenFileResult result = Golden(text);
  EXPECT_EQ(result.broken, 1);
  EXPECT_THAT(result.errors, HasSubstr("parameter 0: -0\n"));
  EXPECT_EQ(result.updated_text, text);
}

TEST(GoldenFile, ComparesAsLooselyAsItIsTold) {
  const std::string pass = "// passes: drop-addition\n";
  EXPECT_EQ(Errors(pass + "// no-special-values: x"), "");
  EXPECT_EQ(Errors(pass + "// flags: --fast_math"), "");
  EXPECT_EQ(Errors(pass + "// tolerance: 1e-6"), "");
  EXPECT_NE(Errors(pass + "// tolerance: 1e-6", Addition("f32", "1e-3")), "");
  EXPECT_NE(Errors(pass + "// flags: --fast_math", Addition("f32", "1")), "");
}

TEST(GoldenFile, HoldsPassesToTheirContract) {
  EXPECT_THAT(Errors("// passes: hide"), HasSubstr("reported no change"));
  EXPECT_THAT(Errors("// passes: boast"), HasSubstr("but made none"));
  EXPECT_THAT(Errors("// passes: corrupt"), HasSubstr("invalid module"));
  EXPECT_THAT(Errors("// passes: copy-root"), HasSubstr("second run"));
  EXPECT_EQ(Errors("// passes: copy-root\n// no-second-run: x"), "");
}

TEST(GoldenFile, AcceptsOnlyErrorsThatAreAskedFor) {
  const std::string expecting = Addition("s32") + "// expected: error\n";
  EXPECT_THAT(Errors("// passes: refuse"), HasSubstr("no way"));
  EXPECT_THAT(Golden("// passes: refuse\n" + expecting).updated_text,
              HasSubstr("// expected: error\nno way\n"));
  EXPECT_THAT(Errors("// passes: drop-addition", expecting),
              HasSubstr("there was none"));
  EXPECT_THAT(Errors("// passes: corrupt", expecting), HasSubstr("invalid"));
  EXPECT_NE(Errors("// passes: refuse", "slip " + expecting), "");
}

TEST(GoldenFile, SkipsNothingSilently) {
  EXPECT_THAT(Errors("// passes: drop-addition", Addition("f32", "{...}")),
              HasSubstr("no-run: REASON"));
  EXPECT_THAT(Errors("// passes: hide\n// no-run:"), HasSubstr("a reason"));
  EXPECT_THAT(Errors("// pases: hide"), HasSubstr("did you mean 'passes'"));
  EXPECT_THAT(Errors("// Only a remark."), HasSubstr("needs a `// passes:`"));
  EXPECT_THAT(Errors("// Only a remark.", ""), HasSubstr("holds no case"));
}

}  // namespace

}  // namespace xla_lite
