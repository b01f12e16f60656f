#include "tools/soak/properties.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "cpu/compiler/hlo_pipeline.h"
#include "gpu/compiler/hlo_pipeline.h"
#include "gpu/testing/run_on_simulator.h"
#include "parser/parser.h"
#include "service/devices.h"
#include "service/service.h"
#include "tools/soak/fenced_run.h"
#include "tools/soak/random_shardings.h"
#include "verifier/verifier.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/simplifier/simplifier.h"
#include "xla_lite/proto/module_proto.h"
#include "xla_lite/testing/generator/choices.h"

namespace xla_lite::soak {

namespace {

// ptxas takes several times as long as all else together.
constexpr int kAssembleOneIn = 32;

absl::Status In(std::string_view context, const absl::Status& status) {
  if (status.ok()) return status;
  return absl::InternalError(absl::StrCat(context, ": ", status.message()));
}

absl::Status CheckInterpreted(const RandomCase& test, const HloModule& module) {
  XL_RETURN_IF_ERROR(VerifyModule(module, {.runnable = true}));
  XL_ASSIGN_OR_RETURN(const Literal result, Interpret(module, test.arguments));
  return test.expected.Check(result);
}

// They cache nothing, so each request is compiled.
const Service& ServiceWith(int threads) {
  static const Service* const services[] = {
      new Service({.threads = 1, .memory_cache_bytes = 0, .rng_seed = 0}),
      new Service({.threads = 2, .memory_cache_bytes = 0, .rng_seed = 0})};
  return *services[threads - 1];
}

bool Draws(const HloModule& module) {
  return std::ranges::any_of(
      module.entry()->Instructions(), [](const HloInstruction* op) {
        return op->opcode() == HloOpcode::kRng ||
               op->opcode() == HloOpcode::kRngGetAndUpdateState;
      });
}

// The second run starts from what the first left in the arena, but draws other
// numbers.
absl::Status RunTwice(const RandomCase& test, const Executable& executable) {
  XL_RETURN_IF_ERROR(RunFenced(test, executable, {}));
  if (Draws(*test.module)) return absl::OkStatus();
  return In("in place", RunFenced(test, executable,
                                  {.fence_before = true, .in_place = true}));
}

struct CpuSettings {
  explicit CpuSettings(uint64_t seed) {
    threads = 1 + static_cast<int>(seed % 2);
    options.vector_bits = 128 << (seed % kCpuSettings / 2);
    options.quick_compile = seed % 5 == 0;
  }

  absl::StatusOr<std::shared_ptr<const Executable>> Compile(
      const RandomCase& test) const {
    return ServiceWith(threads).Compile(CloneModule(*test.module), options);
  }

  // Runs what was compiled. An error says how to do the same with hlo_runner.
  absl::Status Check(
      const RandomCase& test,
      const absl::StatusOr<std::shared_ptr<const Executable>>& compiled) const {
    std::string flags = absl::StrCat(
        options.quick_compile ? "--quick_compile " : "", "--threads=", threads,
        " --vector_bits=", options.vector_bits);
    if (options.memory_limit)
      absl::StrAppend(&flags, " --memory_limit=", *options.memory_limit);
    if (!options.disabled_rules.empty()) flags += " and all rules disabled";
    return In(flags,
              compiled.ok() ? RunTwice(test, **compiled) : compiled.status());
  }

  int threads;
  CompileOptions options;
};

absl::Status TextRoundTrips(const RandomCase& test, uint64_t seed) {
  const PrintOptions options =
      seed % 2 == 0 ? PrintOptions() : PrintOptions::Terse();
  const std::string text = PrintModule(*test.module, options);
  XL_ASSIGN_OR_RETURN(const auto copy, ParseModule(text));
  if (PrintModule(*copy, options) != text)
    return absl::InternalError("the module prints otherwise once parsed");
  return CheckInterpreted(test, *copy);
}

absl::Status ProtoRoundTrips(const RandomCase& test, uint64_t) {
  XL_ASSIGN_OR_RETURN(const std::string bytes, ModuleToProto(*test.module));
  XL_ASSIGN_OR_RETURN(const auto copy, ModuleFromProto(bytes));
  XL_ASSIGN_OR_RETURN(const std::string again, ModuleToProto(*copy));
  if (again != bytes)
    return absl::InternalError("the module is written otherwise once read");
  return CheckInterpreted(test, *copy);
}

// Checks the module after each pass that changes it.
class PassChecker {
 public:
  explicit PassChecker(const RandomCase& test) : test_(test) {}

  PipelineOptions Options() {
    return {.after_pass = [this](const PassRun& run, const HloModule& module) {
      // The back ends' pipelines start alike.
      if (!run.changed || !checked_.insert(PrintModule(module)).second)
        return absl::OkStatus();
      return In("after " + run.name, CheckInterpreted(test_, module));
    }};
  }

 private:
  const RandomCase& test_;
  std::set<std::string> checked_;
};

absl::Status PipelinesKeepValues(const RandomCase& test, uint64_t seed) {
  const int bits = CpuSettings(seed).options.vector_bits;
  PassChecker checker(test);
  XL_RETURN_IF_ERROR(
      In("for cpu",
         cpu::OptimizeForCpu(*CloneModule(*test.module), checker.Options(),
                             {CpuFeatures::WithVectorsOf(bits), bits})));
  return In("for gpu",
            gpu::OptimizeForGpu(*CloneModule(*test.module), checker.Options(),
                                *gpu::GpuTargetFor("")));
}

// Users may run passes in any order, on modules that nothing has normalized.
absl::Status ShuffledPassesKeepValues(const RandomCase& test, uint64_t seed) {
  generator::Choices choose(~seed);
  std::vector<const Pass*> passes = RegisteredPasses();
  // It is meant to change results.
  std::erase_if(passes, [](const Pass* pass) {
    return pass->name == "simplify-fp-conversions";
  });
  std::vector<std::string> names(12);
  for (std::string& name : names)
    name = choose.OneIn(8) ? "algsimp" : choose.OneOf(passes)->name;
  PassChecker checker(test);
  const absl::Status status =
      RunPipeline(std::vector<PipelineStep>(names.begin(), names.end()),
                  *CloneModule(*test.module), checker.Options())
          .status();
  // A pass may refuse a module that another pass should have prepared.
  if (absl::IsUnimplemented(status)) return absl::OkStatus();
  return In("--passes=" + absl::StrJoin(names, ","), status);
}

absl::Status CpuAgrees(const RandomCase& test, uint64_t seed) {
  const CpuSettings settings(seed);
  return settings.Check(test, settings.Compile(test));
}

// With the other count of threads, first without a limit, and then with the
// lowest of a few that can be met.
absl::Status CpuAgreesWithinALimit(const RandomCase& test, uint64_t seed) {
  CpuSettings settings(seed);
  settings.threads = 3 - settings.threads;
  // The back end must not count on the simplifier.
  if (generator::Choices(seed + 1).OneIn(3)) {
    for (const SimplifierRuleInfo& rule : SimplifierRules())
      settings.options.disabled_rules.emplace_back(rule.name);
  }
  settings.options.quick_compile = false;  // A limit turns it off.
  auto compiled = settings.Compile(test);
  XL_RETURN_IF_ERROR(settings.Check(test, compiled));
  const int64_t usual = (*compiled)->temp_bytes();
  for (const int64_t limit : {usual * 2 / 3, usual - 1, usual}) {
    settings.options.memory_limit = std::max<int64_t>(limit, 0);
    compiled = settings.Compile(test);
    if (!absl::IsResourceExhausted(compiled.status())) break;
  }
  return settings.Check(test, compiled);
}

absl::Status CompilesToTheSameCode(const RandomCase& test, uint64_t seed) {
  const CpuSettings settings(seed);
  const Service& service = ServiceWith(settings.threads);
  std::string saved[2];
  for (std::string& bytes : saved) {
    XL_ASSIGN_OR_RETURN(
        bytes, service.Save(CloneModule(*test.module), settings.options));
  }
  if (saved[0] != saved[1])
    return absl::InternalError("two compilations gave different bytes");
  return settings.Check(test, service.Load(saved[0]));
}

absl::Status GpuSimulatorAgrees(const RandomCase& test, uint64_t seed) {
  generator::Choices choose(~seed);
  std::shared_ptr<const Executable> executable;
  if (choose.OneIn(kAssembleOneIn)) {
    XL_ASSIGN_OR_RETURN(
        executable,
        ServiceWith(1).Compile(CloneModule(*test.module),
                               {.platform = Platform::kGpuSimulator,
                                .gpu_arch = choose.OneOf({"sm_80", "sm_90"})}));
  } else {
    XL_ASSIGN_OR_RETURN(executable,
                        gpu::CompileForSimulator(CloneModule(*test.module)));
  }
  return RunFenced(test, *executable, {.in_place = choose.OneIn(2)});
}

absl::Status PartitionsAgree(const RandomCase& test, uint64_t seed) {
  std::unique_ptr<HloModule> module = CloneModule(*test.module);
  for (const HloComputation* computation : module->Computations()) {
    // It is 0 on one device alone.
    for (const HloInstruction* op : computation->Instructions()) {
      if (op->opcode() == HloOpcode::kPartitionId) return absl::OkStatus();
    }
  }
  DrawShardings(*module, seed);
  const std::string sharded = PrintModule(*module, PrintOptions::Terse());
  const Platform platform =
      seed % 3 == 0 ? Platform::kCpu : Platform::kInterpreter;
  const auto check = [&]() -> absl::Status {
    XL_RETURN_IF_ERROR(
        PrepareForDevices(*module, {.partition = true}).status());
    XL_ASSIGN_OR_RETURN(Spread spread, SpreadOf(*module));
    XL_ASSIGN_OR_RETURN(
        auto one,
        ServiceWith(1).Compile(std::move(module), {.platform = platform}));
    XL_ASSIGN_OR_RETURN(const auto all,
                        OnAllDevices(std::move(one), std::move(spread)));
    XL_ASSIGN_OR_RETURN(const Literal result, all->Run(test.arguments));
    return test.expected.Check(result);
  };
  // Each device's executable draws for itself.
  if (Draws(*test.module)) return absl::OkStatus();
  return In(absl::StrCat("--use_spmd_partitioning --platform=",
                         PlatformName(platform), " on\n", sharded),
            check());
}

constexpr Property kProperties[] = {
    {"text", TextRoundTrips},
    {"proto", ProtoRoundTrips},
    {"pipelines", PipelinesKeepValues},
    {"shuffled", ShuffledPassesKeepValues},
    {"cpu", CpuAgrees},
    {"cpu-limit", CpuAgreesWithinALimit},
    {"same-code", CompilesToTheSameCode},
    {"gpu-sim", GpuSimulatorAgrees},
    {"sharded", PartitionsAgree},
};

}  // namespace

absl::Span<const Property> Properties() { return kProperties; }

}  // namespace xla_lite::soak
