#include "tools/common/run_flags.h"

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

namespace xla_lite {

void RunFlags::AddTo(FlagParser& flags) {
  const std::vector<std::string> platforms = {"cpu", "interpreter", "gpu",
                                              "gpu-sim"};
  CompileOptions& compile = options_.compile;
  flags.AddChoice("platform", platforms, &platform_,
                  "Where to run; cpu by default.",
                  {{"host", "cpu"}, {"cuda", "gpu"}});
  flags.Add("input", "F.npz|A.npy,B.npy", &options_.inputs,
            "The parameters' arrays, in order; random by default.");
  flags.Add("seed", "N", &seed_,
            "Chooses the random inputs, and what `rng` draws.");
  flags.AddChoice(
      "reference_platform", platforms, &reference_platform_,
      "Also runs there, and compares the results.",
      {{"", ""}, {"host", "cpu"}, {"cuda", "gpu"}, {"default", "interpreter"}});
  flags.Add("abs_error_bound", "X", &options_.bounds.abs,
            "The absolute error that a comparison allows.");
  flags.Add("rel_error_bound", "X", &options_.bounds.rel,
            "The relative error that a comparison allows.");
  flags.Add("threads", "N", &threads_,
            "By default, one per CPU that the process may use.");
  flags.Add("memory_limit", "BYTES", &compile.memory_limit,
            "The most temporary memory that the program may need.");
  flags.Add("fast_math", &compile.fast_math,
            "Allows rewrites that may change IEEE results.");
  flags.Add("quick_compile", &compile.quick_compile,
            "Lets a small program run on precompiled loops, as under JAX.");
  flags.AddChoice("vector_bits", {"128", "256", "512"}, &vector_bits_,
                  "The width of vectors; by default the widest that suits "
                  "this CPU.");
  flags.AddChoice("gpu_arch", {"sm_80", "sm_90"}, &compile.gpu_arch,
                  "The GPU to compile for; by default this machine's, and "
                  "sm_80 on gpu-sim.");
  flags.Add("disable_rules", "A,B", &compile.disabled_rules,
            "Simplifier rules that must not fire.");
}

absl::Status RunFlags::Finish() {
  constexpr int64_t kMaxThreads = 1024;
  if (threads_ && (*threads_ < 1 || *threads_ > kMaxThreads)) {
    return absl::InvalidArgumentError(
        absl::StrCat("--threads must be from 1 to ", kMaxThreads));
  }
  if (options_.compile.memory_limit.value_or(0) < 0) {
    return absl::InvalidArgumentError("--memory_limit must be at least 0");
  }
  const ErrorBounds& bounds = options_.bounds;
  if (!(bounds.abs.value_or(0) >= 0 && bounds.rel.value_or(0) >= 0)) {
    return absl::InvalidArgumentError(
        "--abs_error_bound and --rel_error_bound must be at least 0");
  }
  options_.service.threads = static_cast<int>(threads_.value_or(0));
  options_.seed = seed_.value_or(0);
  // Even without a seed, two platforms that are compared must draw alike.
  options_.service.rng_seed = seed_ ? *seed_ : std::random_device()();
  // A tool meets each module once.
  options_.service.memory_cache_bytes = 0;
  options_.compile.platform =
      PlatformFromName(platform_).value_or(Platform::kCpu);
  options_.compile.vector_bits = std::stoi(vector_bits_);
  options_.reference_platform = PlatformFromName(reference_platform_);
  return absl::OkStatus();
}

}  // namespace xla_lite
