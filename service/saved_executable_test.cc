#include "service/saved_executable.h"

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <new>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "cpu/executable/binary_format.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "service/format/saved_file.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/interpreter/random_inputs.h"
#include "xla_lite/proto/module_proto.h"
#include "xla_lite/support/checksum.h"
#include "xla_lite/support/files.h"
#include "xla_lite/target/cpu_features.h"

namespace {

std::atomic<int64_t> allocations = 0;

}  // namespace

void* operator new(size_t size, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(size);
}
void* operator new(size_t size) { return operator new(size, std::nothrow); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t) noexcept { std::free(block); }

namespace xla_lite {

namespace {

using testing::HasSubstr;

// The file of the current kProgramVersion, whose code runs as it is.
std::string Saved() {
  return ReadFile("testdata/saved/version_" +
                  std::to_string(saved::kProgramVersion) + ".cpu.xlx")
      .value();
}

absl::Status LoadChanged(const std::function<void(cpu::Binary&)>& change) {
  saved::File file = *saved::DecodeFile(Saved());
  auto binary = *cpu::DecodeBinary(file.program);
  change(binary);
  file.program = cpu::EncodeBinary(binary);
  return LoadExecutable(*saved::EncodeFile(file)).status();
}

// If this fails, old code no longer suits the runtime: see
// docs/saved_executables.md.
TEST(SavedExecutableTest, RunsTheCodeThatWasSaved) {
  const auto executable = LoadExecutable(Saved(), {.threads = 2});
  ASSERT_TRUE(executable.ok()) << executable.status();
  const saved::File file = *saved::DecodeFile(Saved());
  const auto arguments = *RandomInputs((*executable)->parameter_shapes());
  EXPECT_EQ(
      CompareLiterals(*Interpret(**ModuleFromProto(file.source), arguments),
                      *(*executable)->Run(arguments)),
      absl::OkStatus());

  std::set<size_t> kinds = {cpu::KernelSpec(cpu::CustomCallPlan()).index(),
                            cpu::KernelSpec(cpu::DirectPlan()).index()};
  const auto binary = *cpu::DecodeBinary(file.program);
  for (const cpu::KernelSpec& kernel : binary.program.kernels)
    kinds.insert(kernel.index());
  EXPECT_EQ(kinds.size(), std::variant_size_v<cpu::KernelSpec>);
}

TEST(SavedExecutableTest, OnlyTheFirstRunAllocates) {
  const auto executable = *LoadExecutable(Saved(), {.threads = 2});
  const auto inputs = *RandomInputs(executable->parameter_shapes());
  std::vector<Literal> outputs =
      Literal::Zeros(executable->result_shape())->Leaves();
  std::vector<const void*> arguments;
  std::vector<void*> results;
  for (const Literal& input : inputs) arguments.push_back(input.data());
  for (Literal& output : outputs) results.push_back(output.mutable_data());
  for (const bool first : {true, false, false}) {
    const int64_t before = allocations;
    const bool ok = executable->RunOnBuffers(arguments, results).ok();
    EXPECT_EQ(allocations > before, first);
    EXPECT_TRUE(ok);
  }
}

TEST(SavedExecutableTest, NoticesEveryCutAndChange) {
  const std::string good = Saved();
  EXPECT_EQ(LoadExecutable("").status(),
            absl::InvalidArgumentError("this is not a saved executable"));
  for (size_t i = 21; i < good.size(); i += 97) {
    std::string changed = good;
    changed[i] ^= 4;
    EXPECT_TRUE(absl::IsDataLoss(LoadExecutable(changed).status())) << i;
    EXPECT_TRUE(absl::IsDataLoss(LoadExecutable(good.substr(0, i)).status()))
        << i;
  }
}

TEST(SavedExecutableTest, RefusesALaterFormat) {
  std::string later(*WithoutChecksum(Saved()));
  later[22] = 100;
  EXPECT_EQ(LoadExecutable(WithChecksum(later)).status(),
            absl::UnimplementedError("the saved executable is of format 100, "
                                     "and this xla_lite reads those up to 1"));
}

TEST(SavedExecutableTest, RefusesCodeForAnotherCpu) {
  const absl::Status status = LoadChanged(
      [](cpu::Binary& binary) { binary.program.cpu_model = "riscv64"; });
  EXPECT_TRUE(absl::IsFailedPrecondition(status));
  EXPECT_THAT(status.message(),
              HasSubstr("compiled for the CPU riscv64, and this one is"));
  EXPECT_EQ(CpuFeatures::WithVectorsOf(256).CheckRuns("x86-64-v4").message(),
            "the code was compiled for the CPU x86-64-v4, and this one is "
            "x86-64-v3; compile it with a smaller vector_bits");
  EXPECT_TRUE(CpuFeatures::WithVectorsOf(512).CheckRuns("x86-64-v3").ok());
}

TEST(SavedExecutableTest, RefusesReferencesToWhatDoesNotExist) {
  const std::function<void(cpu::Binary&)> changes[] = {
      [](cpu::Binary& b) { b.code.functions[0] = std::ssize(b.code.image); },
      [](cpu::Binary& b) {
        b.code.relocations[0].offset = std::ssize(b.code.image) - 7;
      },
      [](cpu::Binary& b) { b.program.control_flow = 1000; },
      [](cpu::Binary& b) { b.program.steps[0].kernel = -1; },
      [](cpu::Binary& b) { b.program.steps[0].buffers[0].base = 1000; },
      [](cpu::Binary& b) { b.program.donated_buffers[0].result = 1; },
      [](cpu::Binary& b) { b.program.arena_bytes = -1; }};
  EXPECT_EQ(LoadChanged([](cpu::Binary&) {}), absl::OkStatus());
  for (const auto& change : changes)
    EXPECT_TRUE(absl::IsDataLoss(LoadChanged(change)));
  EXPECT_THAT(LoadChanged([](cpu::Binary& b) {
                b.code.relocations[0].symbol = "nowhere";
              }).message(),
              HasSubstr("calls `nowhere`"));
}

TEST(SavedExecutableTest, SaysThatTheSimulatorNeedsTheService) {
  EXPECT_THAT(LoadExecutable(*ReadFile("testdata/saved/version_1.gpu-sim.xlx"))
                  .status()
                  .message(),
              HasSubstr("Service::Load"));
}

}  // namespace

}  // namespace xla_lite
