#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "service/service.h"
#include "xla_lite/interpreter/random_inputs.h"

namespace xla_lite {
namespace {

TEST(CoreTest, HasOnlyTheBackEndsThatAreLinked) {
  constexpr char kText[] = "f32[] negate(f32[] x)";
  EXPECT_TRUE(Service().CompileText(kText).ok());
  const absl::Status status =
      Service().CompileText(kText, {Platform::kGpuSimulator}).status();
  EXPECT_TRUE(absl::IsUnimplemented(status));
  EXPECT_THAT(status.message(), testing::HasSubstr("//gpu:backend"));
}

int64_t ResidentBytes() {
  int64_t size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * 4096;
}

TEST(CoreTest, AThousandExecutablesShareOneWorkspace) {
  const Service service(
      {.threads = 2,
       .custom_calls = {{"touch", [](const CustomCall& call) {
                           auto* bytes = static_cast<char*>(call.results[0]);
                           for (int64_t i = 0;
                                i < call.result_shapes[0].ByteSize(); i += 4096)
                             bytes[i] = 1;
                           return absl::OkStatus();
                         }}}});
  std::vector<std::shared_ptr<const Executable>> live;
  int64_t peak = 0;
  for (int i = 0; i < 1000; ++i) {
    live.push_back(service
                       .CompileText(R"(ENTRY main {
        large = s8[50000000] custom-call(), custom_call_target="touch"
        ROOT first = s8[1] slice(large), slice={[0:1]}
      })")
                       .value());
    ASSERT_GE(live.back()->temp_bytes(), 50'000'000);
    ASSERT_TRUE(live.back()->Run({}).ok());
    peak = std::max(peak, ResidentBytes());
    ASSERT_LT(peak, 300'000'000);
  }
  RecordProperty("peak_resident_bytes", peak);
}

TEST(CoreTest, EveryWorkloadGivesTheSameBitsOnAnyNumberOfThreads) {
  int count = 0;
  for (const auto& file :
       std::filesystem::directory_iterator("tools/bench/workloads")) {
    if (file.path().extension() != ".hlo") continue;
    SCOPED_TRACE(file.path());
    std::vector<Literal> arguments, results;
    for (const int threads : {1, 2, 24}) {
      const auto executable = Service({.threads = threads})
                                  .Compile(LoadModule(file.path()).value())
                                  .value();
      if (arguments.empty())
        arguments = *RandomInputs(executable->parameter_shapes());
      results.push_back(executable->Run(arguments).value());
      EXPECT_TRUE(results.back() == results[0]) << threads;
    }
    ++count;
  }
  EXPECT_EQ(count, 23);
}

}  // namespace
}  // namespace xla_lite
