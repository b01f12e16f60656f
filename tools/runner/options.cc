#include "tools/runner/options.h"

#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "tools/common/xla_flags.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

namespace {

constexpr const char* kUsage =
    "Usage: hlo_runner [FLAG]... MODULE...\n"
    "\n"
    "Compiles and runs HLO modules, and prints their results and timings.\n"
    "MODULE is HLO text, a proto (.pb, .binpb or .pbtxt), a saved executable\n"
    "(.xlx), or - for standard input.\n"
    "Exits with 1 for refused input or a mismatch, and 2 for bad usage.\n"
    "\n";

void AddFlags(FlagParser& flags, RunnerOptions& options) {
  flags.Add("random_elided_constants", &options.random_elided_constants,
            "Gives random values to constants that were elided as {...}.");
  flags.Add("output", "F.npz", &options.output,
            "Writes the result's arrays there instead of printing them.");
  flags.Add("print_literals", &options.print_literals,
            "Prints all of every input and result.");
  flags.Add("expect", "F.npz|A.npy,B.npy", &options.expected,
            "Compares the result with these arrays.");
  flags.Add("iterations", "N", &options.iterations,
            "Runs N times, and times each run.");
  flags.Add("report", "F.json", &options.report,
            "Writes compile_ms, run_ms, temp_bytes and GPU kernels there.");
  flags.Add("profile", &options.print_profile,
            "Prints each kernel's time, GFLOP/s, GB/s and source lines.");
  flags.Add("trace", "F.json", &options.trace,
            "Writes the kernels' calls as a trace that Perfetto opens.");
  flags.Add("save", "F.xlx", &options.save,
            "Saves the executable there instead of running it.");
  flags.Add("cache_dir", "DIR", &options.service.cache_directory,
            "Keeps compiled programs there, and reuses them.");
  flags.Add("dump_to", "DIR", &options.compile.dump_to,
            "Writes the module there after each stage of compilation.");
}

void AddDeviceFlags(FlagParser& flags, RunnerOptions& options) {
  flags.Add("num_replicas", "N", &options.devices.replicas,
            "Runs N replicas. Arrays get a first dimension over them.");
  flags.Add("num_partitions", "N", &options.devices.partitions,
            "Divides the module among N devices, by its shardings.");
  flags.Add("use_spmd_partitioning", &options.devices.partition,
            "If false, the module is already that of one partition.");
  flags.Add("timeout", "SECONDS", &options.timeout_seconds,
            "How long a device waits for another.");
}

// The flags of XLA's run_hlo_module that only one value of can apply.
struct FixedFlags {
  bool run_test_passes = true;
  bool run_reference_passes = true;
  bool different_seeds = true;
  bool isolate = false;
};

void AddRunHloModuleFlags(FlagParser& flags, RunnerOptions& options,
                          FixedFlags& fixed) {
  flags.Add("input_literals_file", "F.pb|F.pbtxt", &options.input_literals,
            "Takes the arguments from a RunHloModuleLiterals.");
  flags.Add("output_literals_file", "F.pb|F.pbtxt", &options.output_literals,
            "Writes the arguments and results there, as one.");
  flags.Add("random_init_input_literals", &options.random_inputs,
            "If false, the arguments are zeros instead of random.");
  flags.Add("use_large_float_range", &options.large_float_range,
            "Spreads random floats over many powers of two.");
  flags.Add("run_test_hlo_passes", &fixed.run_test_passes, "");
  flags.Add("run_reference_hlo_passes", &fixed.run_reference_passes, "");
  flags.Add("different_random_seeds", &fixed.different_seeds, "");
  flags.Add("isolate_instructions", &fixed.isolate, "");
}

absl::Status Require(bool condition, std::string_view otherwise) {
  return condition ? absl::OkStatus() : absl::InvalidArgumentError(otherwise);
}

absl::Status Validate(const FixedFlags& fixed, const RunnerOptions& options) {
  constexpr Platform kPlain = Platform::kInterpreter;
  XL_RETURN_IF_ERROR(
      Require((fixed.run_test_passes || options.compile.platform == kPlain) &&
                  (fixed.run_reference_passes ||
                   options.reference_platform.value_or(kPlain) == kPlain),
              "only the interpreter runs a module without passes: the back "
              "ends lower what their own passes make. Leave "
              "--run_test_hlo_passes and --run_reference_hlo_passes on, for a "
              "module that XLA has optimized too"));
  XL_RETURN_IF_ERROR(
      Require(fixed.different_seeds || options.iterations == 1,
              "--different_random_seeds=false does not apply: each run draws "
              "on from the last, and --seed repeats them all"));
  return Require(!fixed.isolate,
                 "--isolate_instructions does not apply: give hlo_reduce the "
                 "same flags, and it finds the instruction that differs");
}

absl::Status Validate(const RunnerOptions& options) {
  XL_RETURN_IF_ERROR(Require(!options.modules.empty(), "no module was given"));
  XL_RETURN_IF_ERROR(
      Require(options.modules.size() == 1 ||
                  (options.output.empty() && options.report.empty() &&
                   options.trace.empty() && options.output_literals.empty()),
              "--output, --output_literals_file, --report and --trace take a "
              "single module"));
  XL_RETURN_IF_ERROR(Require(
      options.save.empty() ||
          (options.modules.size() == 1 && options.inputs.empty() &&
           options.output.empty() && options.report.empty() &&
           options.input_literals.empty() && options.output_literals.empty() &&
           options.expected.empty() && !options.reference_platform),
      "--save takes a single module and runs nothing, so it has no "
      "inputs or results"));
  XL_RETURN_IF_ERROR(
      Require(options.inputs.empty() || options.input_literals.empty(),
              "give --input or --input_literals_file, not both"));
  XL_RETURN_IF_ERROR(Require(options.timeout_seconds.value_or(1) > 0,
                             "--timeout must be above 0"));
  return Require(options.iterations >= 1, "--iterations must be at least 1");
}

}  // namespace

absl::StatusOr<RunnerOptions> ParseRunnerOptions(
    absl::Span<const std::string> arguments) {
  RunnerOptions options;
  RunFlags run_flags(&options);
  bool help = false;
  FlagParser flags;
  run_flags.AddTo(flags);
  AddFlags(flags, options);
  AddDeviceFlags(flags, options);
  FixedFlags fixed;
  AddRunHloModuleFlags(flags, options, fixed);
  XlaFlags xla;
  xla.AddTo(flags);
  flags.Add("help", &help, "Prints this.");
  XL_ASSIGN_OR_RETURN(options.modules, flags.Parse(arguments));
  if (help) {
    options.help = kUsage + flags.Help();
    return options;
  }
  XL_RETURN_IF_ERROR(run_flags.Finish());
  XL_RETURN_IF_ERROR(Validate(options));
  XL_RETURN_IF_ERROR(Validate(fixed, options));
  options.input_format = xla.input_format();
  options.compile.profile = options.print_profile || !options.trace.empty();
  options.use_saved_code =
      !run_flags.platform_was_given() && options.compile == CompileOptions();
  return options;
}

}  // namespace xla_lite
