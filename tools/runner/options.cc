#include "tools/runner/options.h"

#include <string>
#include <string_view>

#include "absl/status/status.h"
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

absl::Status Require(bool condition, std::string_view otherwise) {
  return condition ? absl::OkStatus() : absl::InvalidArgumentError(otherwise);
}

absl::Status Validate(const RunnerOptions& options) {
  XL_RETURN_IF_ERROR(Require(!options.modules.empty(), "no module was given"));
  XL_RETURN_IF_ERROR(
      Require(options.modules.size() == 1 ||
                  (options.output.empty() && options.report.empty() &&
                   options.trace.empty()),
              "--output, --report and --trace take a single module"));
  XL_RETURN_IF_ERROR(
      Require(options.save.empty() ||
                  (options.modules.size() == 1 && options.inputs.empty() &&
                   options.output.empty() && options.report.empty() &&
                   options.expected.empty() && !options.reference_platform),
              "--save takes a single module and runs nothing, so it has no "
              "inputs or results"));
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
  flags.Add("help", &help, "Prints this.");
  XL_ASSIGN_OR_RETURN(options.modules, flags.Parse(arguments));
  if (help) {
    options.help = kUsage + flags.Help();
    return options;
  }
  XL_RETURN_IF_ERROR(run_flags.Finish());
  XL_RETURN_IF_ERROR(Validate(options));
  options.compile.profile = options.print_profile || !options.trace.empty();
  options.use_saved_code =
      !run_flags.platform_was_given() && options.compile == CompileOptions();
  return options;
}

}  // namespace xla_lite
