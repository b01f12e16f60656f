// Service::Save and Service::Load. saved_executable_test.cc is for what works
// without LLVM.

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "cpu/executable/binary_format.h"
#include "gmock/gmock.h"
#include "gpu/runtime/program_format.h"
#include "gtest/gtest.h"
#include "service/format/saved_file.h"
#include "service/saved_executable.h"
#include "service/service.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/interpreter/random_inputs.h"
#include "xla_lite/support/files.h"

namespace xla_lite {

namespace {

std::unique_ptr<HloModule> AllKernels() {
  return LoadModule("testdata/saved/all_kernels.hlo").value();
}

void ExpectRightResults(
    const absl::StatusOr<std::shared_ptr<const Executable>>& executable) {
  ASSERT_TRUE(executable.ok()) << executable.status();
  const auto arguments = *RandomInputs((*executable)->parameter_shapes());
  static const auto* const expected =
      new Literal(*Interpret(*AllKernels(), arguments));
  const absl::StatusOr<Literal> actual = (*executable)->Run(arguments);
  ASSERT_TRUE(actual.ok()) << actual.status();
  EXPECT_EQ(CompareLiterals(*expected, *actual), absl::OkStatus());
}

TEST(SaveTest, LoadsWithoutCompilingOnAnyNumberOfThreads) {
  const auto saved = Service({.threads = 2}).Save(AllKernels());
  ASSERT_TRUE(saved.ok()) << saved.status();
  const Service service({.threads = 1});
  ExpectRightResults(service.Load(*saved));
  EXPECT_EQ(service.cache_stats().compilations, 0);
  ExpectRightResults(LoadExecutable(*saved, {.threads = 3}));
  EXPECT_TRUE(
      *saved ==
      *Service({.threads = 2, .memory_cache_bytes = 0}).Save(AllKernels()));
}

TEST(SaveTest, SavesForAGpuThatIsNotThere) {
  const auto saved = Service().Save(
      AllKernels(), {.platform = Platform::kGpu, .gpu_arch = "sm_90"});
  ASSERT_TRUE(saved.ok()) << saved.status();
  saved::File file = *saved::DecodeFile(*saved);
  const auto program = *gpu::DecodeProgram(file.program);
  EXPECT_EQ(program.compute_capability, 90);
  EXPECT_THAT(program.modules[0].cubin, testing::StartsWith("\177ELF"));
  EXPECT_TRUE(gpu::EncodeProgram(program) == file.program);
}

// This is a promise to users: no file is ever removed or replaced.
TEST(SaveTest, OpensWhatEveryReleaseSaved) {
  int count = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator("testdata/saved")) {
    if (entry.path().extension() != ".xlx") continue;
    SCOPED_TRACE(entry.path());
    ExpectRightResults(Service().Load(*ReadFile(entry.path())));
    ++count;
  }
  EXPECT_GE(count, 2);
}

TEST(SaveTest, CompilesAgainWhatIsForAnotherRuntimeOrCpu) {
  const saved::File good =
      *saved::DecodeFile(*ReadFile("testdata/saved/version_1.cpu.xlx"));
  saved::File other_runtime = good;
  other_runtime.program_version = 1000;
  other_runtime.program = "anything";
  saved::File other_cpu = *saved::DecodeFile(*Service().Save(AllKernels()));
  auto binary = *cpu::DecodeBinary(other_cpu.program);
  binary.program.cpu_model = "riscv64";
  other_cpu.program = cpu::EncodeBinary(binary);
  for (const saved::File& file : {other_runtime, other_cpu}) {
    const std::string bytes = *saved::EncodeFile(file);
    EXPECT_TRUE(absl::IsFailedPrecondition(LoadExecutable(bytes).status()));
    const Service service;
    ExpectRightResults(service.Load(bytes));
    EXPECT_EQ(service.cache_stats().compilations, 1);
  }
}

TEST(SaveTest, KeepsToTheSavedMemoryLimitOnMoreThreads) {
  const Service one({.threads = 1});
  const int64_t limit = one.Compile(AllKernels()).value()->temp_bytes();
  const std::string saved = *one.Save(AllKernels(), {.memory_limit = limit});
  ExpectRightResults(LoadExecutable(saved, {.threads = 1}));
  EXPECT_TRUE(absl::IsResourceExhausted(
      LoadExecutable(saved, {.threads = 32}).status()));
}

TEST(SaveTest, RunsTheFirstReleasesCodeWithoutACompiler) {
  ExpectRightResults(
      LoadExecutable(*ReadFile("testdata/saved/version_1.cpu.xlx")));
}

// Service::Load would compile it again, but LoadExecutable runs it on a GPU.
TEST(SaveTest, RunsTheFirstReleasesGpuCommands) {
  saved::File file =
      *saved::DecodeFile(*ReadFile("testdata/saved/version_1.gpu-sim.xlx"));
  file.program_version = saved::kProgramVersion;
  const Service service;
  ExpectRightResults(service.Load(*saved::EncodeFile(file)));
  EXPECT_EQ(service.cache_stats().compilations, 0);
}

TEST(SaveTest, RefusesWhatHasNoCodeToSave) {
  EXPECT_TRUE(absl::IsInvalidArgument(
      Service().Save(AllKernels(), {Platform::kInterpreter}).status()));
  EXPECT_TRUE(absl::IsInvalidArgument(Service().Save(nullptr).status()));
}

}  // namespace

}  // namespace xla_lite
