#include "xla_lite/pass/pipeline.h"

#include <memory>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/support/files.h"

namespace xla_lite {

namespace {

using ::testing::HasSubstr;

std::unique_ptr<HloModule> Negation() {
  return *ParseModule(R"(HloModule m, is_scheduled=true
      ENTRY main { x = f32[] parameter(0)  ROOT n = f32[] negate(x) })");
}

// A pass that reports a change on each of its first `changes` runs.
PipelineStep Changing(const std::string& name, int changes) {
  return {name, [changes](HloModule&, const PassOptions&) mutable {
            return changes-- > 0;
          }};
}

std::string Trace(const PipelineStep& step) {
  std::vector<PassRun> runs;
  EXPECT_TRUE(RunPipeline({step}, *Negation(), {.runs = &runs}).ok());
  std::string trace;
  for (const PassRun& run : runs) trace += run.name;
  return trace;
}

std::string Message(const absl::Status& status) {
  return std::string(status.message());
}

TEST(CheckPassOrder, GivesTheReasonOfTheOrderThatIsBroken) {
  const PipelineStep steps[] = {"a", FixedPoint({"b", "c"}), "b"};
  EXPECT_TRUE(CheckPassOrder(steps, {{"a", "c"}, {"c", "b"}}).ok());
  EXPECT_EQ(CheckPassOrder(steps, {{"b", "c", "why"}}).message(),
            "the pipeline must run 'b' and then 'c': why");
  EXPECT_FALSE(CheckPassOrder(steps, {{"missing", "c"}}).ok());
  EXPECT_FALSE(CheckPassOrder(steps, {{"a", "missing"}}).ok());
}

TEST(FixedPoint, RunsOnlyWhatMayHaveSomethingToDo) {
  const auto three = [](int a, int b, int c) {
    return FixedPoint({Changing("a", a), Changing("b", b), Changing("c", c)});
  };
  EXPECT_EQ(Trace(three(0, 0, 0)), "abc");
  EXPECT_EQ(Trace(three(1, 0, 0)), "abc");
  EXPECT_EQ(Trace(three(0, 1, 0)), "abca");
  EXPECT_EQ(Trace(three(2, 0, 1)), "abcabc");
  EXPECT_EQ(Trace(FixedPoint({Changing("a", 2)})), "aaa");
  EXPECT_EQ(Trace(FixedPoint({Changing("a", 9), Changing("b", 9)}, 2)), "abab");
}

absl::StatusOr<bool> InsertCopy(HloModule& module) {
  HloInstruction* root = module.entry()->root();
  root->SetOperand(0, module.entry()->AddInstruction(
                          HloOpcode::kCopy, root->shape(), root->operands()));
  return true;
}

absl::StatusOr<bool> Corrupt(HloModule& module) {
  module.entry()->root()->set_shape(Shape::Token());
  return true;
}

XLA_LITE_REGISTER_PASS("insert-copy", "", InsertCopy);
XLA_LITE_REGISTER_PASS("twin", "", InsertCopy);
XLA_LITE_REGISTER_PASS("twin", "", Corrupt);

TEST(Pipeline, KeepsAScheduleValid) {
  const std::unique_ptr<HloModule> module = Negation();
  ASSERT_TRUE(RunPipeline({"insert-copy"}, *module, {.verify = true}).ok());
  EXPECT_EQ(module->entry()->Instructions()[1]->opcode(), HloOpcode::kCopy);
}

TEST(Pipeline, BlamesThePassThatBreaksTheModule) {
  const PipelineStep steps[] = {"insert-copy", {"corrupt", Corrupt}};
  EXPECT_THAT(
      Message(RunPipeline(steps, *Negation(), {.verify = true}).status()),
      HasSubstr("until the pass 'corrupt' ran"));
}

TEST(Pipeline, ChecksNamesBeforeItChangesAnything) {
  const std::unique_ptr<HloModule> module = Negation();
  const PipelineStep steps[] = {"insert-copy", FixedPoint({"insert_copy"})};
  EXPECT_THAT(Message(RunPipeline(steps, *module).status()),
              HasSubstr("did you mean 'insert-copy'"));
  EXPECT_EQ(module->InstructionCount(), 2);
  EXPECT_THAT(Message(FindPass("twin").status()), HasSubstr("twice"));
}

TEST(Pipeline, RefusesMalformedLists) {
  EXPECT_EQ(ParsePipeline("fixed-point(insert-copy) , insert-copy")->size(),
            2u);
  for (const char* text : {",", "insert-copy,", "insert-copy)", "fixed-point",
                           "fixed-point()", "fixed-point(insert-copy"}) {
    EXPECT_FALSE(ParsePipeline(text).ok()) << text;
  }
}

TEST(Pipeline, NamesCannotSteerDumps) {
  EXPECT_EQ(SafeFileName("../../etc/x"), "______etc_x");
  EXPECT_EQ(SafeFileName("-rf"), "_-rf");
  EXPECT_EQ(SafeFileName(""), "_");
  EXPECT_EQ(SafeFileName(std::string(1000, 'a')).size(), 80u);
}

}  // namespace

}  // namespace xla_lite
