// hlo_reduce: shrinks a module that shows a fault, or names the pass and the
// rule that cause it. See docs/hlo_reduce.md.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "service/load.h"
#include "tools/common/command_line.h"
#include "tools/common/inputs.h"
#include "tools/reduce/bisect.h"
#include "tools/reduce/case.h"
#include "tools/reduce/isolation.h"
#include "tools/reduce/options.h"
#include "tools/reduce/reducer.h"
#include "tools/reduce/script.h"
#include "tools/reduce/trial.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/support/files.h"

namespace xla_lite::reduce {
namespace {

using Property = std::function<absl::StatusOr<bool>(const Case&)>;

void Say(const std::string& line) {
  std::fprintf(stderr, "%s\n", line.c_str());
}

// A smaller module that takes much longer than the original has hung.
double TrialTimeout(const ReduceOptions& options, double first_seconds) {
  return std::min(options.timeout_seconds, 5 + 10 * first_seconds);
}

bool Mentions(const Outcome& outcome, std::string_view text) {
  return outcome.IsFault() && absl::StrContains(outcome.ToString(), text);
}

// Drops the arguments if the fault needs none.
absl::StatusOr<Outcome> FindFault(Case& original,
                                  const ReduceOptions& options) {
  XL_ASSIGN_OR_RETURN(const Outcome fault,
                      RunTrial(original, options, options.timeout_seconds));
  if (fault.kind == Outcome::Kind::kFine) {
    return absl::FailedPreconditionError(
        original.arguments
            ? absl::StrCat("there is no fault: the results match ",
                           PlatformName(*options.reference_platform))
            : "there is no fault in compiling, and no inputs to run on");
  }
  if (!fault.IsFault()) {
    return absl::FailedPreconditionError(
        "there is nothing to compare with, after " + fault.ToString());
  }
  if (!Mentions(fault, options.error_text)) {
    return absl::FailedPreconditionError(absl::StrCat(
        "expected '", options.error_text, "', but found ", fault.ToString()));
  }
  if (fault.phase == Phase::kCompiling) original.arguments.reset();
  return fault;
}

// `latest` follows the cases of which the property holds.
Property KeepsFault(const ReduceOptions& options, Outcome& latest) {
  return [&, first = latest](const Case& tried) -> absl::StatusOr<bool> {
    XL_ASSIGN_OR_RETURN(
        Outcome outcome,
        RunTrial(tried, options, TrialTimeout(options, first.seconds)));
    const bool holds = options.error_text.empty()
                           ? outcome.IsSameFault(first)
                           : Mentions(outcome, options.error_text);
    if (holds) latest = std::move(outcome);
    return holds;
  };
}

absl::StatusOr<Property> SatisfiesScript(const Case& original,
                                         const ReduceOptions& options) {
  XL_ASSIGN_OR_RETURN(
      const ChildResult first,
      RunScript(options.script, original, options.timeout_seconds));
  if (!first.succeeded()) {
    return absl::FailedPreconditionError(absl::StrCat(
        options.script,
        first.ending == ChildResult::Ending::kTimedOut ? " timed out"
                                                       : " did not exit with 0",
        " on the original module", first.output.empty() ? "" : ":\n",
        first.output));
  }
  const double timeout = TrialTimeout(options, first.seconds);
  return [&options, timeout](const Case& tried) -> absl::StatusOr<bool> {
    XL_ASSIGN_OR_RETURN(const ChildResult result,
                        RunScript(options.script, tried, timeout));
    return result.succeeded();
  };
}

absl::Status CheckSparesOriginals(const ReduceOptions& options) {
  std::vector<std::string> originals = options.inputs;
  originals.push_back(options.module);
  for (const std::string& path : originals) {
    std::error_code missing;
    if (std::filesystem::equivalent(path, options.output, missing) ||
        std::filesystem::equivalent(path, ArgumentsPath(options.output),
                                    missing)) {
      return absl::InvalidArgumentError(absl::StrCat(
          "the output would overwrite ", path, "; choose another with --o"));
    }
  }
  return absl::OkStatus();
}

// Keeps the output up to date, so that it may be stopped at any time.
absl::Status Shrink(Case& best, const Property& property,
                    const ReduceOptions& options) {
  XL_RETURN_IF_ERROR(WriteCase(best, options.output));
  const int64_t original_count = best.module->InstructionCount();
  int64_t trials = 0;
  const absl::Status status = Reduce(
      best, options.output,
      [&](const Case& tried) {
        ++trials;
        return property(tried);
      },
      [&](std::string_view strategy) {
        Say(absl::StrFormat("trial %d: %d instructions, by %s", trials,
                            best.module->InstructionCount(), strategy));
        return WriteCase(best, options.output);
      });
  if (!status.ok() && !absl::IsCancelled(status)) return status;
  XL_RETURN_IF_ERROR(WriteFile(
      "-", absl::StrCat("Reduced ", original_count, " instructions to ",
                        best.module->InstructionCount(), " in ", trials,
                        " trials.\nmodule: ", options.output, "\n",
                        best.arguments
                            ? absl::StrCat("inputs: ",
                                           ArgumentsPath(options.output), "\n")
                            : "")));
  return status;
}

absl::Status Run(ReduceOptions options) {
  if (!options.help.empty()) return WriteFile("-", options.help);
  XL_RETURN_IF_ERROR(EnterUserDirectory());
  options.inputs = RejoinPaths(options.inputs);
  if (!options.bisect) XL_RETURN_IF_ERROR(CheckSparesOriginals(options));
  Case best;
  XL_ASSIGN_OR_RETURN(best.module, LoadModule(options.module));
  options.bounds.computed_in = NarrowestRoundedType(*best.module);
  // The interpreter's counter starts there.
  options.service.rng_seed = 0;
  auto arguments = MakeArguments(*best.module, options.inputs, options.seed);
  if (arguments.ok()) {
    best.arguments = *std::move(arguments);
  } else if (!options.inputs.empty()) {
    return arguments.status();
  } else {
    Say(absl::StrCat("Going on without inputs: ",
                     arguments.status().message()));
  }

  CatchInterrupts();
  if (!options.script.empty()) {
    XL_ASSIGN_OR_RETURN(const Property property,
                        SatisfiesScript(best, options));
    return Shrink(best, property, options);
  }
  XL_ASSIGN_OR_RETURN(Outcome fault, FindFault(best, options));
  Say("Found " + fault.ToString());
  if (options.bisect) {
    XL_ASSIGN_OR_RETURN(const std::string report, Bisect(best, fault, options));
    return WriteFile("-", report);
  }
  XL_RETURN_IF_ERROR(Shrink(best, KeepsFault(options, fault), options));
  return WriteFile("-", "fault: " + fault.ToString() + "\n");
}

int Main(const std::vector<std::string>& arguments) {
  const absl::StatusOr<ReduceOptions> options = ParseReduceOptions(arguments);
  if (!options.ok()) return BadUsage(options.status(), "hlo_reduce", "MODULE");
  return Succeeded(WithinMemory([&] { return Run(*options); }),
                   InputName(options->module))
             ? 0
             : kExitRefused;
}

}  // namespace
}  // namespace xla_lite::reduce

int main(int argc, char** argv) {
  xla_lite::SurviveFileSizeLimit();
  return xla_lite::reduce::Main({argv + 1, argv + argc});
}
