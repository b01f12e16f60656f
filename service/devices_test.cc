#include "service/devices.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "service/load.h"
#include "service/module_file.h"
#include "service/saved_executable.h"
#include "service/service.h"
#include "xla_lite/backend/compile_options.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/spmd/spread.h"
#include "xla_lite/runtime/communicator.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/executable.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/split_input.h"

namespace xla_lite {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

absl::StatusOr<std::shared_ptr<const Executable>> OnDevices(
    const Service& service, std::string_view text,
    const DeviceOptions& devices = {}, const CompileOptions& options = {}) {
  XL_ASSIGN_OR_RETURN(auto module, LoadModuleFromText(text));
  XL_RETURN_IF_ERROR(PrepareForDevices(*module, devices).status());
  XL_ASSIGN_OR_RETURN(Spread spread, SpreadOf(*module));
  XL_ASSIGN_OR_RETURN(auto one, service.Compile(std::move(module), options));
  return OnAllDevices(std::move(one), std::move(spread));
}

// All elements of the result, or the error.
std::string Outcome(
    const absl::StatusOr<std::shared_ptr<const Executable>>& executable,
    const std::vector<Literal>& arguments = {}) {
  const absl::StatusOr<Literal> result =
      executable.ok() ? (*executable)->Run(arguments) : executable.status();
  if (!result.ok()) return result.status().ToString();
  std::vector<double> all;
  for (const Literal& leaf : result->Leaves()) {
    for (int64_t i = 0; i < leaf.shape().ElementCount(); ++i)
      all.push_back(leaf.GetDouble(i));
  }
  return absl::StrJoin(all, " ");
}

TEST(DevicesTest, EveryCollectiveGivesWhatItShould) {
  const Service service;
  const std::string cases =
      ReadFile("testdata/devices/collectives.hlo").value();
  for (const InputPart& part : SplitInput(cases)) {
    std::string_view expected = part.text.substr(part.text.find("gives: ") + 7);
    expected = expected.substr(0, expected.find('\n'));
    for (const Platform platform : {Platform::kInterpreter, Platform::kCpu})
      EXPECT_EQ(Outcome(OnDevices(service, part.AtItsLine(), {},
                                  {.platform = platform})),
                expected)
          << PlatformName(platform) << part.text;
  }
}

constexpr std::string_view kSharded = R"(
  less {
    a = s32[] parameter(0)
    b = s32[] parameter(1)
    ROOT c = pred[] compare(a, b), direction=LT
  }
  ENTRY main {
    x = s32[5] parameter(0), sharding={devices=[3]2,0,1}
    n = s32[5] negate(x)
    ROOT s = s32[5] sort(n), dimensions={0}, to_apply=less, sharding={devices=[3]0,1,2}
  })";

TEST(DevicesTest, ASavedExecutableKeepsItsPartitioning) {
  const Service service;
  auto module = LoadModuleFromText(kSharded).value();
  EXPECT_THAT(PrepareForDevices(*module, {.partitions = 3}).value(),
              ::testing::ElementsAre("sort 's' gathers s32[5]"));
  const std::string saved = service.Save(std::move(module)).value();

  const Spread spread =
      SpreadOf(*ParseModuleFile(saved, "saved.xlx").value()).value();
  EXPECT_EQ(spread.parameters[0].shard.ToString(), "s32[2]");
  EXPECT_EQ(spread.parameters[0].starts, (std::vector<IntList>{{2}, {4}, {0}}));
  const Literal x =
      Literal::Array<int32_t>(PrimitiveType::kS32, {5}, {3, 1, 4, 5, 2});
  EXPECT_EQ(Outcome(OnAllDevices(service.Load(saved).value(), spread), {x}),
            "-5 -4 -3 -2 -1");
  EXPECT_EQ(Outcome(OnAllDevices(LoadExecutable(saved).value(), spread), {x}),
            "-5 -4 -3 -2 -1");
}

TEST(DevicesTest, NamesAShardingForAnotherCount) {
  EXPECT_THAT(Outcome(OnDevices(Service(), kSharded, {.partitions = 2})),
              HasSubstr("is for 3 devices, but num_partitions is 2"));
}

constexpr std::string_view kChecked = R"(
  HloModule m, replica_count=3
  ENTRY main {
    id = u32[] replica-id()
    x = u32[1] custom-call(id), custom_call_target="check"
    ROOT y = u32[3] all-gather(x), dimensions={0}
  })";

TEST(DevicesTest, OneDevicesErrorIsThatOfTheRun) {
  const Service service({.custom_calls = {{"check", [](const CustomCall& call) {
                                             return call.context->replica == 1
                                                        ? absl::DataLossError(
                                                              "no disk")
                                                        : absl::OkStatus();
                                           }}}});
  EXPECT_THAT(Outcome(OnDevices(service, kChecked)),
              AllOf(HasSubstr("DATA_LOSS"), HasSubstr("no disk")));
}

TEST(DevicesTest, ARunTakesTheCommunicatorThatItIsGiven) {
  class Loud : public Communicator {
    absl::Status Send(absl::Span<const int32_t>, const Label&,
                      absl::Span<const absl::Span<const std::byte>>) override {
      return absl::OkStatus();
    }
    absl::Status Receive(
        int32_t device, const Label&,
        absl::Span<const absl::Span<std::byte>> pieces) override {
      const uint32_t value = 100 + device;
      std::memcpy(pieces[0].data(), &value, pieces[0].size());
      return absl::OkStatus();
    }
  } loud;
  const Service service({.custom_calls = {{"check", [](const CustomCall&) {
                                             return absl::OkStatus();
                                           }}}});
  const auto one = service.CompileText(kChecked).value();
  EXPECT_EQ(one->Run({}, {.communicator = &loud}).value().ToString(),
            "{100, 101, 102}");
  EXPECT_THAT(one->Run({}).status().message(),
              AllOf(HasSubstr("all-gather 'y'"), HasSubstr("no communicator")));
}

}  // namespace
}  // namespace xla_lite
