#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "gpu/compiler/compiler.h"
#include "gpu/emitters/kernel_builder.h"
#include "gpu/runtime/gpu_executable.h"
#include "gpu/runtime/program.h"
#include "gpu/simulator/simulator.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/runtime/executable.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite::gpu {
namespace {

// With one infinite weight, which must not meet the padding.
constexpr std::string_view kConvolution = R"(
  x = f32[4,48,48,32] parameter(0)
  w = f32[3,3,32,32] parameter(1)
  y = f32[4,48,48,32] convolution(x, w), window={size=3x3 pad=1_1x1_1}, dim_labels=b01f_01io->b01f)";

TEST(CudnnOfferTest, OurKernelRunsWithoutCudnnOrWithAnInfiniteWeight) {
  const auto pool = std::make_shared<ThreadPool>(2);
  const Program program =
      Compile(ParseModule(kConvolution).value(), {.assemble = false}, *pool)
          .value();
  std::vector<Literal> arguments;
  for (const Shape& shape : program.parameter_shapes)
    arguments.push_back(
        Literal::Array<float>(shape.element_type(), shape.dimensions(),
                              std::vector<float>(shape.ElementCount(), 1)));
  for (const auto& [has_cudnn, weight] :
       {std::pair(true, 1.0), {false, 1.0}, {true, HUGE_VAL}}) {
    arguments[1].SetDouble(0, weight);
    const auto executable =
        GpuExecutable::Create(program,
                              CreateSimulator(80, pool, {{.cudnn = has_cudnn}}))
            .value();
    const Literal y = executable->Run(arguments).value();
    EXPECT_EQ(y.GetDouble(0), 4 * 32);
    EXPECT_EQ(y.GetDouble(int64_t{49} * 32), 9 * 32 - 1 + weight);
    const bool has_convolved = std::ranges::any_of(
        executable->kernel_reports(), [&](const KernelReport& kernel) {
          return kernel.name.starts_with("convolution") &&
                 kernel.bytes_requested > y.size_bytes();
        });
    EXPECT_EQ(has_convolved, !has_cudnn || weight != 1);
  }
}

}  // namespace
}  // namespace xla_lite::gpu
