// Keeps the table in docs/operations.md true.

#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "gtest/gtest.h"
#include "service/service.h"
#include "testing/semantics_cases.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/split_input.h"

namespace xla_lite {
namespace {

using Names = std::set<std::string>;

Names OpcodesIn(const HloModule& module) {
  Names names;
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* instruction : computation->Instructions())
      names.emplace(OpcodeName(instruction->opcode()));
  }
  return names;
}

// The operations whose row has `answer` in that column.
Names Documented(int column, const std::string& answer) {
  Names names;
  const std::string page = ReadFile("docs/operations.md").value();
  for (const std::string_view line : absl::StrSplit(page, '\n')) {
    const std::vector<std::string> cells =
        absl::StrSplit(line, absl::ByAnyChar("|` "), absl::SkipEmpty());
    if (line.starts_with("| `") && cells[column] == answer)
      names.insert(cells[0]);
  }
  return names;
}

// Lends the service's executable to a caller that wants to own one.
class Borrowed : public Executable {
 public:
  explicit Borrowed(std::shared_ptr<const Executable> inner)
      : Executable(inner->parameter_shapes(), inner->result_shape()),
        inner_(std::move(inner)) {}
  int64_t temp_bytes() const override { return inner_->temp_bytes(); }

 private:
  absl::Status Execute(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results,
                       const RunContext&) const override {
    return inner_->RunOnBuffers(arguments, results);
  }

  std::shared_ptr<const Executable> inner_;
};

// These are not among the semantics cases, which also run with no service.
void CheckDynamicShapes(const Service& service, Platform platform, Names& ran) {
  auto module = LoadModuleFromText(R"(
    add {
      a = s32[] parameter(0)
      b = s32[] parameter(1)
      ROOT sum = s32[] add(a, b)
    }
    ENTRY main {
      x = s32[3,2] constant({{1, 2}, {3, 4}, {5, 6}})
      zero = s32[] constant(0)
      two = s32[] constant(2)
      four = s32[] constant(4)
      rows = s32[<=3,2] set-dimension-size(x, two), dimensions={0}
      flat = s32[<=6] dynamic-reshape(rows, four)
      ROOT sum = s32[] reduce(flat, zero), dimensions={0}, to_apply=add
    })");
  ASSERT_TRUE(module.ok()) << module.status();
  ran.merge(OpcodesIn(**module));
  const auto executable =
      service.Compile(*std::move(module), {.platform = platform});
  ASSERT_TRUE(executable.ok()) << executable.status();
  int32_t sum = 0;
  ASSERT_TRUE((*executable)->RunOnBuffers({}, {&sum}).ok());
  EXPECT_EQ(sum, 10);
}

void CheckColumn(int column, Platform platform) {
  const Service service({.rng_seed = 0});
  Names ran;
  const absl::Status status =
      CheckSemanticsCases([&](std::unique_ptr<HloModule> module)
                              -> absl::StatusOr<std::unique_ptr<Executable>> {
        ran.merge(OpcodesIn(*module));
        XL_ASSIGN_OR_RETURN(
            auto executable,
            service.Compile(std::move(module), {.platform = platform}));
        return std::make_unique<Borrowed>(std::move(executable));
      });
  ASSERT_TRUE(status.ok()) << status.message();
  CheckDynamicShapes(service, platform, ran);
  // devices_test runs these.
  const std::string among_several =
      ReadFile("testdata/devices/collectives.hlo").value();
  for (const InputPart& part : SplitInput(among_several)) {
    if (platform != Platform::kGpuSimulator)
      ran.merge(OpcodesIn(*LoadModuleFromText(part.AtItsLine()).value()));
  }
  Names runs = Documented(column, "yes");
  runs.merge(Documented(column, "several"));
  runs.merge(Documented(column, "alone"));
  EXPECT_EQ(ran, runs);

  Names refused;
  const std::string cases =
      ReadFile("testdata/unsupported/operations.hlo").value();
  for (const InputPart& part : SplitInput(cases)) {
    auto module = LoadModuleFromText(part.AtItsLine());
    ASSERT_TRUE(module.ok()) << module.status();
    Names obstacles = OpcodesIn(**module);
    std::erase_if(obstacles,
                  [&](const std::string& name) { return ran.contains(name); });
    EXPECT_EQ(service.Compile(*std::move(module), {.platform = platform})
                  .status()
                  .code(),
              absl::StatusCode::kUnimplemented)
        << part.text;
    refused.merge(obstacles);
  }
  EXPECT_EQ(refused, Documented(column, "no"));
  EXPECT_EQ(ran.size() + refused.size(), size_t{kOpcodeCount});
}

TEST(OperationsTest, TheInterpretersColumnIsTrue) {
  CheckColumn(1, Platform::kInterpreter);
}
TEST(OperationsTest, TheCpusColumnIsTrue) { CheckColumn(2, Platform::kCpu); }
TEST(OperationsTest, TheGpuSimulatorsColumnIsTrue) {
  CheckColumn(3, Platform::kGpuSimulator);
}

}  // namespace

}  // namespace xla_lite
