#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "service/service.h"
#include "xla_lite/backend/compile_options.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/runtime/buffer.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/device.h"
#include "xla_lite/runtime/device_memory.h"

namespace xla_lite {
namespace {

using enum PrimitiveType;

const CompileOptions kSimulator = {.platform = Platform::kGpuSimulator,
                                   .quick_compile = true};

TEST(GpuBuffersTest, ALoopThatDonatesMovesNothing) {
  const Service service;
  const auto step = service
                        .CompileText(R"(
    HloModule step, input_output_alias={ {}: (0, {}, may-alias) }
    ENTRY main {
      x = s32[1000] parameter(0)
      y = s32[1000] parameter(1)
      ROOT sum = s32[1000] add(x, y)
    })",
                                     kSimulator)
                        .value();
  const Literal ones =
      Literal::Array<int32_t>(kS32, {1000}, std::vector<int32_t>(1000, 1));
  const Buffer increment =
      Buffer::CopyOf(ones).value().In(step->memory()).value();
  Buffer state = Buffer::CopyOf(ones).value();
  Device device;
  const auto advance = [&](Buffer x) {
    std::vector<Buffer> arguments = {Buffer(), increment};
    arguments[0] = std::move(x);
    return device.Run(step, std::move(arguments)).value().results[0];
  };
  state = advance(std::move(state));
  const std::byte* address = state.Data().value();
  for (int i = 0; i < 20; ++i) state = advance(std::move(state));
  EXPECT_EQ(state.Data().value(), address);
  const DeviceCounters& counters = step->memory()->counters();
  EXPECT_EQ(counters.bytes_to_device, 8000);
  EXPECT_EQ(counters.bytes_to_host + counters.bytes_copied_for_donation, 0);
  EXPECT_EQ(counters.allocations, 2);

  // What is still referred to is not overwritten.
  EXPECT_EQ(advance(state).ToLiteral().value().GetInteger(999), 23);
  EXPECT_EQ(state.ToLiteral().value().GetInteger(999), 22);

  // The CPU is handed a copy.
  const auto negate =
      service.CompileText("s32[1000] negate(s32[1000] x)").value();
  EXPECT_EQ(device.Run(negate, {state})
                .value()
                .results[0]
                .ToLiteral()
                .value()
                .GetInteger(0),
            -22);
}

TEST(GpuBuffersTest, EachRunDrawsOtherNumbers) {
  const auto draw = Service()
                        .CompileText(R"(
    a = f32[] constant(0)
    b = f32[] constant(1)
    r = f32[8] rng(a, b), distribution=rng_uniform)",
                                     kSimulator)
                        .value();
  Device device;
  const auto run = [&] {
    return device.Run(draw, {}).value().results[0].ToLiteral().value();
  };
  const Literal first = run();
  EXPECT_NE(first, run());
}

TEST(GpuBuffersTest, ACallGetsTheDevicesMemoryOnlyIfItAsks) {
  const void* seen = nullptr;
  const auto twice = [&](const CustomCall& call) {
    seen = call.operands[0];
    *static_cast<int32_t*>(call.results[0]) =
        2 * *static_cast<const int32_t*>(seen);
    return absl::OkStatus();
  };
  const Service service({.custom_calls = {{"on_host", twice}},
                         .gpu_custom_calls = {{"on_gpu", twice}}});
  const Buffer x = Buffer::CopyOf(Literal::IntegerScalar(kS32, 21))
                       .value()
                       .In(service.MemoryOf(kSimulator.platform).value())
                       .value();
  for (const std::string target : {"on_host", "on_gpu"}) {
    const std::string text = absl::StrCat(
        "s32[] custom-call(s32[] x), custom_call_target=\"", target, "\"");
    const Buffer result =
        Device()
            .Run(service.CompileText(text, kSimulator).value(), {x})
            .value()
            .results[0];
    EXPECT_EQ(result.ToLiteral().value().GetInteger(0), 42);
    EXPECT_EQ(seen == x.Data().value(), target == "on_gpu");
    EXPECT_EQ(service.CompileText(text).ok(), target == "on_host");
  }
}

}  // namespace
}  // namespace xla_lite
