// Runs whole programs through GpuExecutable and the CUDA device, down to a fake
// of NVIDIA's libraries.

#include "gpu/runtime/cuda/cuda_device.h"

#include <dlfcn.h>

#include <complex>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "gpu/runtime/cuda/fake_cuda.h"
#include "gpu/runtime/gpu_executable.h"
#include "gpu/runtime/toolkit.h"
#include "gtest/gtest.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {

namespace {

using enum PrimitiveType;
using Values = std::vector<uint64_t>;

constexpr char kFake[] = "gpu/runtime/cuda/libfake_cuda.so";

Slice Arena(int64_t offset, int64_t size) {
  return {Slice::Kind::kArena, 0, offset, size};
}
Slice Argument(int64_t index, int64_t size = 4) {
  return {Slice::Kind::kArgument, index, 0, size};
}
Slice Result(int64_t size = 4) { return {Slice::Kind::kResult, 0, 0, size}; }
constexpr Slice kConstant = {Slice::Kind::kConstant, 0, 0, 4};

Command Add(Slice value, int64_t amount) {
  return {Launch{.kernel = 0, .buffers = {value}, .scalars = {amount}}};
}
Command Less(Slice a, Slice b, Slice out) {
  return {Launch{.kernel = 1, .buffers = {a, b, out}}};
}

// From an s32 to an s32, with the constant 100.
Program ScalarProgram(CommandList commands) {
  return {.parameter_shapes = {Shape::Scalar(kS32)},
          .result_shape = Shape::Scalar(kS32),
          .arena_bytes = 128,
          .constants = {Literal::IntegerScalar(kS32, 100)},
          .modules = {{.kernels = {{"add"}, {"less"}},
                       .cubin = "sm_80",
                       .ptx = "ptx"}},
          .commands = std::move(commands)};
}

// Adds 7 to the argument until it is at least 100.
Program Loop() {
  return ScalarProgram({{Copy{Argument(0), Arena(64, 4)}},
                        {While{{Less(Arena(64, 4), kConstant, Arena(0, 1))},
                               Arena(0, 1),
                               {Add(Arena(64, 4), 7)}}},
                        {Copy{Arena(64, 4), Result()}}});
}

// Two products of 2x4 by 4x3.
Program Product(PrimitiveType in, PrimitiveType out,
                bool lhs_transposed = false, bool rhs_transposed = false) {
  const Shape lhs(in, {16}), rhs(in, {24}), result(out, {12});
  const Gemm gemm = {.input_type = in,
                     .output_type = out,
                     .batch = 2,
                     .m = 2,
                     .n = 3,
                     .k = 4,
                     .lhs = {Argument(0, lhs.ByteSize()), lhs_transposed,
                             lhs_transposed ? 2 : 4, 8},
                     .rhs = {Argument(1, rhs.ByteSize()), rhs_transposed,
                             rhs_transposed ? 4 : 3, 12},
                     .out = {Result(result.ByteSize()), false, 3, 6},
                     .alpha = 2};
  return {.parameter_shapes = {lhs, rhs},
          .result_shape = result,
          .commands = {{gemm}}};
}

Gemm& GemmOf(Program& program) {
  return std::get<Gemm>(program.commands[0].action);
}

std::vector<Literal> Counting(const std::vector<Shape>& shapes) {
  std::vector<Literal> arguments;
  for (const Shape& shape : shapes) {
    Literal& argument = arguments.emplace_back(Literal::Zeros(shape).value());
    for (int i = 0; i < shape.ElementCount(); ++i)
      argument.SetComplex(
          i, {i + 1.0, IsComplex(shape.element_type()) ? 3.0 - i : 0});
  }
  return arguments;
}

#define EXPECT_ERROR(result, text)                                   \
  do {                                                               \
    const std::string message = (result).status().ToString();        \
    EXPECT_TRUE(message.find(text) != std::string::npos) << message; \
  } while (false)

class CudaTest : public testing::Test {
 protected:
  CudaTest() { Reset(); }
  ~CudaTest() override { ExpectClean(); }

  void Reset() {
    const auto s32 = [](uint64_t at) { return reinterpret_cast<int32_t*>(at); };
    fake_ = {};
    fake_.kernels["add"] = {
        2, [=](const Values& v) { *s32(v[0]) += static_cast<int32_t>(v[1]); },
        1024};
    fake_.kernels["less"] = {3, [=](const Values& v) {
                               *reinterpret_cast<bool*>(v[2]) =
                                   *s32(v[0]) < *s32(v[1]);
                             }};
  }

  void ExpectClean() {
    for (const std::string& violation : fake_.violations)
      ADD_FAILURE() << violation;
    EXPECT_EQ(fake_.allocations.size() + fake_.modules + fake_.streams.size() +
                  fake_.objects + fake_.context_references,
              0u)
        << "something leaked";
  }

  absl::StatusOr<std::unique_ptr<GpuExecutable>> Load(Program program) {
    XL_ASSIGN_OR_RETURN(std::shared_ptr<Device> device,
                        CreateCudaDevice(options_));
    return GpuExecutable::Create(std::move(program), std::move(device));
  }
  absl::StatusOr<Literal> Run(Program program,
                              const std::vector<Literal>& arguments) {
    XL_ASSIGN_OR_RETURN(const auto executable, Load(std::move(program)));
    return executable->Run(arguments);
  }
  absl::StatusOr<Literal> Run(const Program& program) {
    return Run(program, Counting(program.parameter_shapes));
  }
  int64_t RunOn(const Program& program, int64_t argument) {
    const Literal scalar = Literal::IntegerScalar(
        program.parameter_shapes[0].element_type(), argument);
    return Run(program, {scalar}).value().GetInteger(0);
  }

  CudaOptions options_ = {kFake, kFake, kFake};
  FakeCuda& fake_ = *reinterpret_cast<decltype(&GetFakeCuda)>(
      dlsym(dlopen(kFake, RTLD_NOW), "GetFakeCuda"))();
};

TEST_F(CudaTest, RunsALoopFromTheHost) {
  EXPECT_EQ(RunOn(Loop(), 3), 101);
  EXPECT_EQ(RunOn(Loop(), 200), 200);
}

TEST_F(CudaTest, ACountedLoopWaitsOnlyAtTheEnd) {
  const auto executable =
      Load(ScalarProgram(
               {{Fill{Result(), 0}},
                {While{.body = {Add(Result(), 2)}, .trip_count = 50}}}))
          .value();
  EXPECT_EQ(executable->temp_bytes(), 128);
  EXPECT_EQ(executable->Run({Literal::IntegerScalar(kS32, 0)})->GetInteger(0),
            100);
  fake_.waits = 0;
  Leases leases(*executable->memory());
  std::byte* result = AddressOf(leases.Add(4).value());
  for (int run = 0; run < 3; ++run)
    EXPECT_TRUE(executable->RunOnDevice({nullptr}, {result}).ok());
  EXPECT_EQ(fake_.waits, 3);
  EXPECT_EQ(*reinterpret_cast<int32_t*>(result), 100);
  // The first run on these addresses has no graph.
  EXPECT_EQ(fake_.graph_launches, 2);
  EXPECT_EQ(executable->memory()->counters().launches, 4 * 51);

  CommandTimes times;
  EXPECT_TRUE(executable->RunOnDevice({nullptr}, {result}, {}, &times).ok());
  EXPECT_EQ(times, (CommandTimes{{"add", 25}, {"copies and fills", 0.5}}));
}

TEST_F(CudaTest, TheBodyOfALongLoopIsAGraph) {
  const CommandList body = {Add(Result(), 1), Add(Result(), 2),
                            Add(Result(), 3)};
  const Program program = ScalarProgram(
      {{Fill{Result(), 0}}, {While{.body = body, .trip_count = 1000}}});
  EXPECT_EQ(RunOn(program, 0), 6000);
  EXPECT_EQ(fake_.graph_launches, 999);
  options_.features = Features::Without("graphs").value();
  EXPECT_EQ(RunOn(program, 0), 6000);
  EXPECT_EQ(fake_.graph_launches, 999);
}

TEST_F(CudaTest, LargeArraysCrossInPieces) {
  const Shape shape(kS32, {(5 << 18) + 3});
  const Program program = {.parameter_shapes = {shape},
                           .result_shape = shape,
                           .commands = {{Copy{Argument(0, shape.ByteSize()),
                                              Result(shape.ByteSize())}}}};
  EXPECT_TRUE(Run(program).value() == Counting({shape})[0]);
}

TEST_F(CudaTest, ADonatedArgumentIsUpdatedWhereItIs) {
  for (const bool updates_in_place : {true, false}) {
    // A program of the first release writes its result while it reads the
    // argument.
    Program program = ScalarProgram(
        updates_in_place ? CommandList{Add(Result(), 1)}
                         : CommandList{{Fill{Result(), 0}},
                                       {Copy{Argument(0), Result()}},
                                       Add(Result(), 1)});
    program.donated_buffers = {{0, 0}};
    program.updates_in_place = updates_in_place;
    EXPECT_EQ(RunOn(program, 41), 42);
    const auto executable = Load(program).value();
    Leases leases(*executable->memory());
    auto* both = reinterpret_cast<int32_t*>(leases.Add(8)->address);
    both[0] = 7;
    EXPECT_TRUE(executable->RunOnDevice({both}, {both}).ok());
    EXPECT_TRUE(executable->RunOnDevice({both}, {both + 1}).ok());
    EXPECT_EQ(std::pair(both[0], both[1]), std::pair(8, 9));
    EXPECT_EQ(executable->memory()->counters().bytes_copied_for_donation, 4);
  }
}

TEST_F(CudaTest, ThePoolGivesUpIdleBlocksWhenMemoryRunsOut) {
  const auto pool = MemoryPool::Of(CreateCudaDevice(options_).value());
  std::byte* first = pool->Lease(1000).value();
  pool->GiveBack(first, 1000);
  EXPECT_EQ(pool->Lease(1020).value(), first);
  pool->GiveBack(first, 1020);
  fake_.failing_call = fake_.calls;
  pool->GiveBack(pool->Lease(5000).value(), 5000);
  EXPECT_EQ(fake_.allocations.size(), 1U);
}

TEST_F(CudaTest, AddsABiasAndARelu) {
  Program program = Product(kF32, kF32);
  const Literal plain = Run(program).value();
  program.constants = {Literal::Array<float>(kF32, {3}, {1, -1e6, 3})};
  GemmOf(program).bias = {Slice::Kind::kConstant, 0, 0, 12};
  GemmOf(program).relu = true;
  const Literal out = Run(program).value();
  for (int e = 0; e < 12; ++e)
    EXPECT_EQ(out.GetDouble(e),
              e % 3 == 1 ? 0 : plain.GetDouble(e) + e % 3 + 1);

  fake_.has_no_kernel = true;
  EXPECT_TRUE(Run(Product(kF32, kF32)).value() == plain);
  EXPECT_ERROR(Run(program), "needs cuBLASLt");
}

// Its result is whether the convolution was left to the kernels after it.
Program Convolving() {
  const ConvolutionGeometry geometry = {kF32,   true,   false,  2,      4,
                                        6,      2,      {8, 9}, {3, 2}, {4, 7},
                                        {1, 0}, {2, 1}, {1, 2}};
  return {.result_shape = Shape::Scalar(kPred),
          .arena_bytes = 1 << 14,
          .commands = {{Convolution{geometry, Arena(0, 2304), Arena(4096, 288),
                                    Arena(8192, 1344), Result(1)}}}};
}

TEST_F(CudaTest, OffersAConvolutionToCudnn) {
  EXPECT_EQ(Run(Convolving()).value().GetInteger(0), 0);
  EXPECT_EQ(fake_.last_convolution, (std::vector<int>{1, 3, 1, 0, 2, 1, 1, 2}));
  fake_.has_no_kernel = true;
  EXPECT_EQ(Run(Convolving()).value().GetInteger(0), 1);
  fake_.has_no_kernel = false;
  options_.dnn_path = "gpu/runtime/cuda/absent.so";
  EXPECT_EQ(Run(Convolving()).value().GetInteger(0), 1);
}

TEST_F(CudaTest, ACustomCallGetsTheStreamOrCopiesOnTheHost) {
  const Shape scalar = Shape::Scalar(kS32);
  const Host host(
      {.threads = 1,
       .custom_calls = {{"double",
                         [](const CustomCall& call) {
                           *static_cast<int32_t*>(call.results[0]) =
                               2 *
                               *static_cast<const int32_t*>(call.operands[0]);
                           return absl::OkStatus();
                         }}},
       .gpu_custom_calls = {{"negate", [&](const CustomCall& call) {
                               fake_.streams
                                   .at(static_cast<CUstream>(call.stream))
                                   .pending.push_back([from = call.operands[0],
                                                       to = call.results[0]] {
                                     *static_cast<int32_t*>(to) =
                                         -*static_cast<const int32_t*>(from);
                                   });
                               return absl::OkStatus();
                             }}}});
  const Program program = ScalarProgram(
      {{Call{"negate", "", {scalar}, {scalar}, {Argument(0)}, {Arena(0, 4)}}},
       {Call{"double", "", {scalar}, {scalar}, {Arena(0, 4)}, {Result()}}}});
  const auto executable =
      GpuExecutable::Create(program, CreateCudaDevice(options_).value(), &host)
          .value();
  EXPECT_EQ(
      executable->Run({Literal::IntegerScalar(kS32, 21)}).value().GetInteger(0),
      -42);
  EXPECT_ERROR(Load(program), "has no target");
}

TEST_F(CudaTest, PicksABranch) {
  const auto branch = [](uint8_t byte) {
    return CommandList{{Fill{Result(1), byte}}};
  };
  Program program = ScalarProgram(
      {{Fill{Result(), 0}},
       {Conditional{Argument(0), {branch(10), branch(11), branch(12)}}}});
  for (const auto& [index, expected] :
       {std::pair(0, 10), {1, 11}, {3, 12}, {256, 12}, {-1, 12}})
    EXPECT_EQ(RunOn(program, index), expected);
  program.parameter_shapes = {Shape::Scalar(kPred)};
  program.commands[1] = {Conditional{Argument(0, 1), {branch(10), branch(11)}}};
  EXPECT_EQ(RunOn(program, 1), 10);
  EXPECT_EQ(RunOn(program, 0), 11);
}

TEST_F(CudaTest, EmptyArraysAndTokensNeedNoMemory) {
  const Shape shape =
      Shape::Tuple({Shape::Token(), Shape(kF32, {0}), Shape::Scalar(kS32)});
  const Slice result = {Slice::Kind::kResult, 1, 0, 4};
  const Literal five = Literal::IntegerScalar(kS32, 5);
  const Literal argument =
      Literal::Tuple({Literal::Zeros(Shape::Token()).value(),
                      Literal::Zeros(Shape(kF32, {0})).value(), five});
  EXPECT_TRUE(Run({.parameter_shapes = {shape},
                   .result_shape = shape,
                   .commands = {{Copy{Argument(0, 0), Result(0)}},
                                {Copy{Argument(1), result}},
                                {Copy{result, result}}}},
                  {argument})
                  .value() == argument);
}

TEST_F(CudaTest, ThreadsShareAnExecutable) {
  const auto executable = Load(Loop()).value();
  std::vector<std::thread> threads;
  for (int start = 0; start < 4; ++start) {
    threads.emplace_back([&, start] {
      for (int i = 0; i < 100; ++i) {
        EXPECT_EQ(executable->Run({Literal::IntegerScalar(kS32, start + 2)})
                      .value()
                      .GetInteger(0),
                  100 + start);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

TEST_F(CudaTest, MultipliesRowMajorMatrices) {
  for (const PrimitiveType type : {kF32, kF64, kC64, kC128}) {
    for (int transposed = 0; transposed < 4; ++transposed) {
      const bool lhs_t = (transposed & 1) != 0, rhs_t = (transposed & 2) != 0;
      Program program = Product(type, type, lhs_t, rhs_t);
      // A second product adds to half of the first.
      program.commands.push_back(program.commands[0]);
      std::get<Gemm>(program.commands[1].action).beta = 0.5;
      const std::vector<Literal> in = Counting(program.parameter_shapes);
      const Literal out = Run(program, in).value();
      for (int e = 0; e < 12; ++e) {
        const int b = e / 6, i = e / 3 % 2, j = e % 3;
        std::complex<double> sum;
        for (int p = 0; p < 4; ++p) {
          sum += in[0].GetComplex(b * 8 + (lhs_t ? p * 2 + i : i * 4 + p)) *
                 in[1].GetComplex(b * 12 + (rhs_t ? j * 4 + p : p * 3 + j));
        }
        ASSERT_EQ(out.GetComplex(e), 3.0 * sum)
            << PrimitiveTypeName(type) << transposed;
      }
    }
  }
}

TEST_F(CudaTest, UsesTf32OnlyWhereAllowed) {
  using enum cublas::ComputeType;
  const struct {
    PrimitiveType in, out;
    bool allow_tf32;
    cublas::ComputeType expected;
  } cases[] = {{kF32, kF32, false, k32F},
               {kF32, kF32, true, k32FFastTf32},
               {kF64, kF64, true, k64F},
               {kF16, kF16, true, k32F},
               {kBF16, kF32, false, k32F}};
  for (const auto& [in, out, allow_tf32, expected] : cases) {
    Program program = Product(in, out);
    GemmOf(program).allow_tf32 = allow_tf32;
    EXPECT_TRUE(Run(program).ok());
    EXPECT_TRUE(fake_.last_compute_type == expected) << PrimitiveTypeName(in);
  }
}

TEST_F(CudaTest, RefusesProductsThatBreakTheContract) {
  const std::pair<void (*)(Gemm&), const char*> cases[] = {
      {[](Gemm& g) { g.output_type = kF16; }, "none from f32 to f16"},
      {[](Gemm& g) { g.k = int64_t{1} << 31; }, "must be from 1 to 2^31 - 1"},
      {[](Gemm& g) { g.lhs.row_stride = 3; }, "leading dimension of B is 3"},
      {[](Gemm& g) { g.rhs.batch_stride = 13; }, "A does not fit"},
      {[](Gemm& g) { g.lhs.slice.offset = 2, g.lhs.slice.size -= 2; },
       "B is misaligned"},
      {[](Gemm& g) { g.out.batch_stride = 5; }, "overlap each other"},
      {[](Gemm& g) { g.lhs = {g.out.slice, false, 4, 0}; },
       "overlaps an input"},
  };
  for (const auto& [spoil, text] : cases) {
    Program program = Product(kF32, kF32);
    spoil(GemmOf(program));
    EXPECT_ERROR(Run(program), text);
  }
}

TEST_F(CudaTest, LaunchesWithinTheLimitsOnly) {
  const auto launch = [&](const LaunchDimensions& dimensions,
                          size_t scalars = 1) {
    return Run(
        ScalarProgram({{Launch{.dimensions = dimensions,
                               .buffers = {Result()},
                               .scalars = std::vector<int64_t>(scalars)}}}));
  };
  EXPECT_TRUE(launch({{INT32_MAX, 65535, 3}, {32, 4, 2}, 47 * 1024}).ok());
  EXPECT_EQ(fake_.last_launch,
            (std::vector<unsigned>{INT32_MAX, 65535, 3, 32, 4, 2, 47 * 1024}));
  // The kernel has 1 KiB of its own, and 72 registers.
  EXPECT_TRUE(launch({.dynamic_shared_bytes = 47 * 1024 + 1}).ok());
  EXPECT_TRUE(launch({.dynamic_shared_bytes = 162 * 1024}).ok());
  EXPECT_TRUE(launch({.block = {896}}).ok());
  EXPECT_ERROR(launch({.dynamic_shared_bytes = 162 * 1024 + 1}),
               "dynamic shared");
  EXPECT_ERROR(launch({.block = {897}}), "registers per block");
  EXPECT_ERROR(launch({.grid = {0}}),
               "kernel add: cannot launch with a grid of 0x1x1");
  EXPECT_ERROR(launch({.grid = {1, 65536}}), "a grid of");
  EXPECT_ERROR(launch({.block = {1, 1, 65}}), "a block of");
  EXPECT_ERROR(launch({.block = {64, 32}}), "2048 threads");
  EXPECT_ERROR(launch({}, 512), "4104 bytes of parameters");
}

TEST_F(CudaTest, LoadsPtxWhereTheCubinDoesNotFit) {
  for (const int capability : {86, 120}) {
    fake_.compute_capability = capability;
    EXPECT_EQ(RunOn(Loop(), 3), 101);
  }
  EXPECT_EQ(fake_.loaded_images, (std::vector<std::string>{"sm_80", "ptx"}));
  Program program = Loop();
  program.modules[0].ptx = "nonsense";
  EXPECT_ERROR(Load(program), "CUDA error 218\nline 1: syntax error");
}

TEST_F(CudaTest, SaysWhatIsMissing) {
  Program program = Loop();
  program.compute_capability = 90;
  EXPECT_ERROR(Load(program), "compiled for sm_90, but Fake GPU is sm_80");
  program = Loop();
  program.modules[0].kernels[1].name = "other";
  EXPECT_ERROR(Load(program), "kernel other: cuModuleGetFunction failed");

  options_.blas_path = "gpu/runtime/cuda/absent.so";
  EXPECT_EQ(RunOn(Loop(), 3), 101);
  EXPECT_ERROR(Run(Product(kF32, kF32)), "cuBLAS was not found");
  fake_.compute_capability = 75;
  EXPECT_ERROR(Load(Loop()), "UNAVAILABLE: Fake GPU is sm_75");
  options_.driver_path = "libm.so.6";
  EXPECT_ERROR(Load(Loop()), "cuInit is missing");
  options_.driver_path = options_.blas_path;
  EXPECT_ERROR(Load(Loop()), "UNAVAILABLE: the NVIDIA driver was not found");
}

TEST_F(CudaTest, RefusesMalformedPrograms) {
  const std::pair<Command, const char*> cases[] = {
      {{Launch{.kernel = 2}}, "a kernel that does not exist"},
      {Add(Arena(126, 4), 1), "no 4 bytes at offset 126 of arena"},
      {{While{.body = {Add(Argument(1), 1)}, .trip_count = 0}},
       "of argument 1"},
      {{Fill{kConstant}}, "writes to an argument or a constant"},
      {{Copy{Arena(0, 8), Arena(4, 8)}}, "overlap"},
      {{Copy{Arena(0, 8), Result()}}, "differ in size"},
      {{While{.predicate = Arena(0, 4)}}, "not one byte"},
      {{Conditional{Arena(0, 1), {{}}}}, "does not suit its branches"},
  };
  for (const auto& [command, text] : cases)
    EXPECT_ERROR(Load(ScalarProgram({command})), text);
}

TEST_F(CudaTest, AnyFailingCallIsReportedAndLeaksNothing) {
  Program shared = ScalarProgram({{Fill{Result(), 0}}, Add(Result(), 1)});
  std::get<Launch>(shared.commands[1].action).dimensions.dynamic_shared_bytes =
      65536;
  const Program graph =
      ScalarProgram({{While{.body = {{Fill{Result(), 0}},
                                     Add(Result(), 1),
                                     Add(Result(), 1),
                                     {Conditional{Result(), {{}}}}},
                            .trip_count = 3}}});
  for (const Program& program :
       {Loop(), Product(kF32, kF32), Product(kF64, kF64), Convolving(), shared,
        graph}) {
    const std::vector<Literal> arguments = Counting(program.parameter_shapes);
    Reset();
    int64_t count = 0;
    {
      const auto executable = Load(program).value();
      ASSERT_TRUE(executable->Run(arguments).ok());
      count = fake_.calls;
    }
    for (int64_t i = 0; i < count; ++i) {
      Reset();
      fake_.failing_call = i;
      const absl::StatusOr<Literal> result = Run(program, arguments);
      const std::string& function = fake_.failed_function;
      if (function == "cuModuleLoadDataEx") {
        EXPECT_TRUE(result.ok()) << "the PTX is the fallback";
      } else {
        EXPECT_ERROR(result, function.substr(0, function.find('_')));
        EXPECT_ERROR(result, function.starts_with("cublas") ? "ALLOC_FAILED"
                                                            : "OUT_OF_MEMORY");
      }
      ExpectClean();
    }
  }
}

TEST(ToolkitTest, TheVariableOverridesTheBuildsEnvironment) {
  const std::string ptxas = FindPtxas().value();
  const std::string root = ptxas.substr(0, ptxas.rfind("/bin/"));
  setenv("XLA_LITE_CUDA_DIR", (root + "/.").c_str(), 1);
  EXPECT_EQ(FindLibdevice().value(),
            root + "/./nvvm/libdevice/libdevice.10.bc");
  setenv("XLA_LITE_CUDA_DIR", "gpu", 1);
  EXPECT_ERROR(FindPtxas(),
               "XLA_LITE_CUDA_DIR is gpu, which has no usable bin/ptxas");
  unsetenv("XLA_LITE_CUDA_DIR");
}

}  // namespace

}  // namespace xla_lite::gpu
