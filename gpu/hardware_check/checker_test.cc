#include "gpu/hardware_check/checker.h"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "gpu/compiler/compiler.h"
#include "gpu/hardware_check/test_case.h"
#include "gpu/simulator/simulator.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "xla_lite/interpreter/executable.h"
#include "xla_lite/support/files.h"

namespace xla_lite::gpu {

namespace {

// Its loop and conditional make nested commands.
constexpr char kModule[] = R"(
below { s = (s32[], f32[64,64]) parameter(0)
  i = s32[] get-tuple-element(s), index=0
  limit = s32[] constant(100)
  ROOT go = pred[] compare(i, limit), direction=LT }
step { s = (s32[], f32[64,64]) parameter(0)
  i = s32[] get-tuple-element(s), index=0
  x = f32[64,64] get-tuple-element(s), index=1
  stride = s32[] constant(40)
  j = s32[] add(i, stride)
  y = f32[64,64] tanh(x)
  ROOT t = (s32[], f32[64,64]) tuple(j, y) }
square { x = f32[64,64] parameter(0)
  ROOT y = f32[64,64] dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={1} }
ENTRY main {
  x = f32[64,64] parameter(0)
  i = s32[] parameter(1)
  p = pred[] parameter(2)
  y = f32[64,64] conditional(p, x, x), true_computation=square, false_computation=square
  s = (s32[], f32[64,64]) tuple(i, y)
  ROOT w = (s32[], f32[64,64]) while(s), condition=below, body=step
})";

// With a program for sm_80, and the results of `reference`.
TestCase MakeCase(const std::string& module, const std::string& reference,
                  std::vector<double> scales, bool is_workload) {
  TestCase test = {.scales = std::move(scales), .is_workload = is_workload};
  test.expected =
      Evaluate(test,
               *CompileForInterpreter(ParseModule(reference).value()).value())
          .value();
  ThreadPool pool(1);
  test.programs.push_back(
      Compile(ParseModule(module).value(), {.architecture = "sm_80"}, pool)
          .value());
  return test;
}

std::string Save(const std::string& name, const std::string& bytes) {
  const std::string path = absl::StrCat(testing::TempDir(), "/", name, ".case");
  EXPECT_TRUE(WriteFile(path, bytes).ok());
  return path;
}

absl::StatusOr<std::shared_ptr<Device>> Simulator(const Features& = {}) {
  return CreateSimulator(90, nullptr);
}

struct Outcome {
  absl::StatusOr<CheckReport> report;
  std::string log;

  // What follows the name of a case that failed.
  bool Failed(const std::string& name, const std::string& cause) const {
    const size_t at = log.find("FAILED " + name + " ");
    return at != std::string::npos && log.find(cause, at) < log.find('\n', at);
  }
};

Outcome Check(const std::vector<std::string>& paths,
              const CheckOptions& options,
              const DeviceFactory& create_device = Simulator) {
  const std::string path = testing::TempDir() + "/log";
  FILE* log = std::fopen(path.c_str(), "w");
  absl::StatusOr<CheckReport> report =
      CheckCases(paths, create_device, options, log);
  std::fclose(log);
  return {std::move(report), ReadFile(path).value()};
}

TEST(CheckerTest, GoesOnAfterFailuresAndTimesWhatPassed) {
  TestCase test = MakeCase(kModule, kModule, {0.1, 50, 1}, false);
  const std::string good = Encode(test);
  std::string damaged = good;
  damaged[damaged.size() / 2] ^= 1;
  test.expected[1].SetDouble(4095, test.expected[1].GetDouble(4095) + 1e-3);
  const std::string wrong = Encode(test);
  test.programs[0].commands.push_back({Fill{{.offset = 1 << 30, .size = 4}}});
  TestCase workload = MakeCase(kModule, kModule, {0.1, 50, 1}, true);
  workload.name = "workloads.loop";
  const Outcome outcome =
      Check({Save("good", good), Save("wrong", wrong), Save("damaged", damaged),
             Save("cut", good.substr(0, 5)), Save("malformed", Encode(test)),
             Save("workload", Encode(workload))},
            {});
  SCOPED_TRACE(outcome.log);
  EXPECT_TRUE(outcome.log.ends_with("\n2 passed, 4 failed\n"));
  EXPECT_TRUE(outcome.Failed("wrong", "result 1: 1 of 4096 elements"));
  EXPECT_TRUE(outcome.Failed("damaged", "the file is damaged"));
  EXPECT_TRUE(outcome.Failed("cut", "the file is damaged"));
  EXPECT_TRUE(outcome.Failed("malformed", "malformed GPU program"));
  ASSERT_EQ(outcome.report.value().times.size(), 1u);
  EXPECT_EQ(outcome.report->times[0].name, "workload");
  EXPECT_FALSE(outcome.report->kernels.empty());

  EXPECT_TRUE(Check({Save("good", good)}, {.compute_capability = 90})
                  .Failed("good", "not compiled for this architecture"));
}

TEST(CheckerTest, TheWorkloadsDoWithoutAFeatureThatFails) {
  const std::string good =
      Encode(MakeCase(kModule, kModule, {0.1, 50, 1}, false));
  const std::string path = testing::TempDir() + "/stages";
  FILE* log = std::fopen(path.c_str(), "w");
  const auto report = CheckInStages(
      {Save("features.cudnn", good), Save("features.graphs", ""),
       Save("kernels.a", good), Save("workloads.a", good)},
      [](const Features& features) {
        return features.graphs && features.cudnn
                   ? absl::InternalError("graphs are on")
                   : Simulator();
      },
      {}, log);
  std::fclose(log);
  ASSERT_TRUE(report.ok()) << report.status();
  EXPECT_EQ(std::pair(report->passed, report->failed),
            std::pair(int64_t{3}, int64_t{1}));
  EXPECT_NE(ReadFile(path).value().find("== workloads, without graphs\n"),
            std::string::npos);
}

TEST(CheckerTest, SummariesTellRoundingFromFaults) {
  // Changes one of 50,000 elements, or scales them all.
  const auto module = [](const std::string& type, const std::string& change) {
    return absl::StrCat("ENTRY main { x = ", type, "[50000] parameter(0)\n",
                        change, "}");
  };
  const auto scale = [](const std::string& factor) {
    return "c = f32[] constant(" + factor +
           ")\nb = f32[50000] broadcast(c), dimensions={}\n"
           "y = f32[50000] multiply(x, b)";
  };
  const auto put = [](const std::string& type, const std::string& value) {
    return absl::StrCat("v = ", type, "[1] constant({", value,
                        "})\ni = s32[] constant(31337)\n", "y = ", type,
                        "[50000] dynamic-update-slice(x, v, i)");
  };
  std::vector<std::string> paths;
  const auto add = [&](const char* name, const char* type,
                       const std::string& change) {
    paths.push_back(Save(name, Encode(MakeCase(module(type, change),
                                               module(type, ""), {3}, true))));
  };
  add("rounded", "f32", scale("1.001"));
  add("scaled", "f32", scale("1.003"));
  add("one_float", "f32", put("f32", "20"));
  add("one_nan", "f32", put("f32", "nan"));
  add("one_integer", "s32", put("s32", "3"));
  const Outcome outcome = Check(paths, {.time_workloads = false});
  SCOPED_TRACE(outcome.log);
  EXPECT_TRUE(outcome.log.ends_with("\n1 passed, 4 failed\n"));
  EXPECT_TRUE(outcome.Failed("scaled", "relative error is 0.00"));
  EXPECT_TRUE(outcome.Failed("one_float", "relative error"));
  EXPECT_TRUE(outcome.Failed("one_nan", "relative error is nan"));
  EXPECT_TRUE(outcome.Failed("one_integer", "in 1 of its 1024 parts"));
}

TEST(CheckerTest, SaysWhyThereIsNoDevice) {
  using Result = absl::StatusOr<std::shared_ptr<Device>>;
  const auto error = [](const DeviceFactory& create_device) {
    return std::string(
        Check({"unread"}, {}, create_device).report.status().message());
  };
  EXPECT_EQ(error([](const Features&) -> Result {
              return absl::UnavailableError("no driver");
            }),
            "no driver");
  EXPECT_EQ(error([](const Features&) -> Result { _exit(9); }),
            "the process exited with 9");
  EXPECT_EQ(error([](const Features&) -> Result {
              std::raise(SIGALRM);
              _exit(0);
            }),
            "the process timed out");
}

}  // namespace

}  // namespace xla_lite::gpu
