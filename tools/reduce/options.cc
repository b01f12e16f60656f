#include "tools/reduce/options.h"

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "service/module_file.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/flags.h"

namespace xla_lite::reduce {

namespace {

constexpr const char* kUsage =
    "Usage: hlo_reduce [FLAG]... MODULE\n"
    "\n"
    "Shrinks a module for as long as it fails in the same way: with results\n"
    "that differ from the interpreter's, an error, a crash or a hang.\n"
    "Exits with 1 if there is no fault to begin with, and 2 for bad usage.\n"
    "\n";

absl::Status CheckCombination(const ReduceOptions& options) {
  if (!(options.timeout_seconds > 0)) {
    return absl::InvalidArgumentError("--timeout must be more than 0");
  }
  if (options.output.empty() || options.output == "-" ||
      FormatOfPath(options.output) != ModuleFormat::kText) {
    return absl::InvalidArgumentError("--o must name a file for HLO text");
  }
  if (!options.script.empty() && (options.bisect || !options.passes.empty() ||
                                  !options.error_text.empty())) {
    return absl::InvalidArgumentError(
        "--script decides alone, so it does not go with --bisect, --passes or "
        "--error");
  }
  if (options.bisect && options.reference_platform != Platform::kInterpreter) {
    return absl::InvalidArgumentError(
        "--bisect compares with the interpreter only");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ReduceOptions> ParseReduceOptions(
    absl::Span<const std::string> arguments) {
  ReduceOptions options;
  RunFlags run_flags(&options);
  std::vector<std::string> passes;
  std::optional<double> timeout;
  bool help = false;
  FlagParser flags;
  flags.Add("o", "FILE", &options.output,
            "Where the smallest module so far goes, with its inputs in "
            "FILE.npz; reduced.hlo by default.");
  flags.Add("bisect", &options.bisect,
            "Names the pass and the rule at fault, instead of shrinking.");
  flags.Add("passes", "A,B", &passes,
            "Passes to test. The interpreter runs what they leave, unless "
            "--platform is given.");
  flags.Add("error", "TEXT", &options.error_text,
            "Keeps any fault whose message has this text.");
  flags.Add("script", "FILE", &options.script,
            "Keeps the modules for which `FILE MODULE INPUTS` exits with 0.");
  flags.Add("timeout", "SECONDS", &timeout,
            "A trial that takes longer has hung; 60 by default.");
  run_flags.AddTo(flags);
  flags.Add("help", &help, "Prints this.");

  XL_ASSIGN_OR_RETURN(const std::vector<std::string> modules,
                      flags.Parse(arguments));
  if (help) {
    options.help = kUsage + flags.Help();
    return options;
  }
  if (modules.size() != 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("expected one module, got ", modules.size()));
  }
  options.module = modules.front();
  options.timeout_seconds = timeout.value_or(options.timeout_seconds);
  XL_RETURN_IF_ERROR(run_flags.Finish());
  XL_ASSIGN_OR_RETURN(options.passes,
                      ParsePipeline(absl::StrJoin(passes, ",")));
  if (!options.passes.empty() && !run_flags.platform_was_given()) {
    options.compile.platform = Platform::kInterpreter;
  }
  options.reference_platform =
      options.reference_platform.value_or(Platform::kInterpreter);
  XL_RETURN_IF_ERROR(CheckCombination(options));
  return options;
}

}  // namespace xla_lite::reduce
