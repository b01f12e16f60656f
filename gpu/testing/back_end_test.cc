// Tests the GPU back end as a whole, on the simulator, against the interpreter.
// //tools/soak does so on random modules.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "gpu/compiler/compiler.h"
#include "gpu/testing/run_on_simulator.h"
#include "gtest/gtest.h"
#include "parser/parser.h"
#include "testing/semantics_cases.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/split_input.h"

namespace xla_lite::gpu {

namespace {

void ExpectEqualResults(const std::string& text) {
  const auto module = ParseModule(text);
  ASSERT_TRUE(module.ok()) << module.status();
  EXPECT_EQ(CheckOnSimulator(**module, {}, {.abs = 0, .rel = 0}).status(),
            absl::OkStatus());
}

absl::StatusOr<Program> CompileText(const std::string& text,
                                    const CompilerOptions& options) {
  auto module = ParseModule(text, "a.hlo");
  ThreadPool pool(1);
  return module.ok() ? Compile(*std::move(module), options, pool)
                     : module.status();
}

// The line of a case that lists the kinds of these kernels.
template <typename Kernel>
std::string KernelsLine(const std::vector<Kernel>& kernels) {
  std::multiset<std::string> kinds;
  for (const Kernel& kernel : kernels)
    kinds.insert(kernel.name.substr(0, kernel.name.rfind('_')));
  return "// kernels: " + absl::StrJoin(kinds, " ") + "\n";
}

// The first part of the file says what a case holds.
TEST(BackEndTest, EmitsEachKindOfKernel) {
  const absl::StatusOr<std::string> file =
      ReadFile("testdata/gpu_kernels/kernels.hlo");
  ASSERT_TRUE(file.ok()) << file.status();
  const std::vector<InputPart> parts = SplitInput(*file);
  ASSERT_GT(parts.size(), 1);
  for (const InputPart& part : absl::MakeSpan(parts).subspan(1)) {
    SCOPED_TRACE(absl::StrCat("kernels.hlo:", part.first_line));
    const auto says = [&](const std::string& line) {
      return absl::StrContains(part.text, line);
    };
    const std::string text =
        absl::StrCat(parts[0].text, "\nENTRY main {\n", part.text, "\n}");
    if (says("// too large to run\n")) {
      const absl::StatusOr<Program> program =
          CompileText(text, {.assemble = false});
      ASSERT_TRUE(program.ok()) << program.status();
      EXPECT_PRED1(says, KernelsLine(program->modules[0].kernels));
      continue;
    }
    const auto module = ParseModule(text);
    ASSERT_TRUE(module.ok()) << module.status();
    const auto kernels = CheckOnSimulator(
        **module, {.special_values = says("// special values\n")},
        says("// exact\n") ? ErrorBounds::Exact() : ErrorBounds{.rel = 1e-3});
    EXPECT_TRUE(kernels.ok()) << kernels.status();
    if (!kernels.ok()) continue;
    EXPECT_PRED1(says, KernelsLine(*kernels));
    for (const KernelReport& kernel : *kernels) {
      EXPECT_TRUE(!says("// coalesced\n") ||
                  kernel.bytes_requested * 10 >= kernel.bytes_transferred * 9)
          << kernel.name << ": " << kernel.bytes_requested << " of "
          << kernel.bytes_transferred;
    }
  }
}

TEST(BackEndTest, ComputesTheSemanticsCases) {
  const absl::Status status = CheckSemanticsCases(CompileForSimulator);
  EXPECT_TRUE(status.ok()) << status.message();
}

TEST(BackEndTest, ComputesIndicesBeyond32Bits) {
  const absl::Status status = CheckSemanticsFile({"far.hlo", R"(
    start = s64[] parameter(0)  // = 9000299998
    rows = s32[100000,100000] iota(), iota_dimension=0
    flat = s32[10000000000] reshape(rows)
    part = s32[3] dynamic-slice(flat, start), dynamic_slice_sizes={3}
    // = {90002, 90002, 90003}
// -----
    add {
      a = u32[] parameter(0)
      b = u32[] parameter(1)
      ROOT sum = u32[] add(a, b)
    }
    ENTRY main {
      positions = s64[4400000000] iota(), iota_dimension=0
      twenty = s64[] constant(20)
      shifts = s64[4400000000] broadcast(twenty), dimensions={}
      shifted = s64[4400000000] shift-right-logical(positions, shifts)
      terms = u32[4400000000] convert(shifted)
      zero = u32[] constant(0)
      total = u32[] reduce(terms, zero), dimensions={0}, to_apply=add
      // = 3777703936
    }
  )"},
                                                 CompileForSimulator);
  EXPECT_TRUE(status.ok()) << status.message();
}

TEST(BackEndTest, TakesMoreArraysThanAKernelHasArguments) {
  std::string parameters;
  std::string sums = "s0 = s32[2] negate(p0)\n";
  std::vector<std::string> names;
  for (int i = 0; i < 520; ++i) {
    absl::StrAppend(&parameters, names.emplace_back(absl::StrCat("p", i)),
                    " = s32[2] parameter(", i, ")\n");
    absl::StrAppend(&sums, "s", i + 1, " = s32[2] subtract(p", i, ", s", i,
                    ")\n");
  }
  ExpectEqualResults(parameters + sums);
  ExpectEqualResults(absl::StrCat(parameters, "c = s32[1040] concatenate(",
                                  absl::StrJoin(names, ","),
                                  "), dimensions={0}"));
}

TEST(BackEndTest, AssemblesVectorAccessesAndLibdevice) {
  for (const std::string architecture : {"sm_80", "sm_90"}) {
    const absl::StatusOr<Program> program =
        CompileText("x = f32[4096] parameter(0)\ny = f32[4096] sine(x)",
                    {.architecture = architecture});
    ASSERT_TRUE(program.ok()) << program.status();
    const Module& module = program->modules[0];
    for (const std::string& text :
         {".target " + architecture, std::string("ld.global.nc.v4"),
          std::string("__nv_sinf")})
      EXPECT_TRUE(absl::StrContains(module.ptx, text)) << text;
    EXPECT_TRUE(module.cubin.starts_with("\177ELF"));
    EXPECT_GT(module.kernels[0].registers, 0);
    EXPECT_EQ(module.kernels[0].spill_bytes, 0);
  }
}

TEST(BackEndTest, RefusesClearly) {
  EXPECT_TRUE(absl::StrContains(
      CompileText("x = f32[] parameter(0)", {.architecture = "sm_35"})
          .status()
          .message(),
      "sm_80 or sm_90"));
  const absl::Status status =
      CompileText(
          "x = s8[] parameter(0)\ny = s8[4194304,4194304] broadcast(x), "
          "dimensions={}",
          {})
          .status();
  EXPECT_EQ(status.code(), absl::StatusCode::kUnimplemented);
  EXPECT_TRUE(absl::StrContains(status.message(), "a.hlo:2:")) << status;
}

}  // namespace

}  // namespace xla_lite::gpu
