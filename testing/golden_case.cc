#include "testing/golden_case.h"

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "absl/types/span.h"
#include "parser/parser.h"
#include "stablehlo/stablehlo.h"
#include "testing/diff.h"
#include "testing/golden_file.h"
#include "verifier/verifier.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/pass.h"
#include "xla_lite/pass/pass_flags.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/prover/proof.h"
#include "xla_lite/support/flags.h"
#include "xla_lite/support/split_input.h"
#include "xla_lite/support/suggestion.h"
#include "xla_lite/testing/promises.h"
#include "xla_lite/testing/same_values.h"

namespace xla_lite {

namespace {

constexpr std::string_view kExpected = "// expected:";
constexpr std::string_view kDirectives[] = {"passes",
                                            "print",
                                            "flags",
                                            "tolerance",
                                            "no-run",
                                            "no-second-run",
                                            "no-special-values",
                                            "no-promises",
                                            "no-proof"};

std::vector<std::string> Words(std::string_view text) {
  return absl::StrSplit(text, absl::ByAnyChar(" \t"), absl::SkipEmpty());
}

absl::Status ParseFlags(std::string_view text, PassOptions* options) {
  FlagParser flags;
  AddPassFlags(flags, options);
  XL_ASSIGN_OR_RETURN(const auto others, flags.Parse(Words(text)));
  if (others.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("'", others.front(), "' is not a flag"));
}

absl::Status ParseTolerance(std::string_view text, GoldenCase& golden) {
  double tolerance = 0;
  if (!absl::SimpleAtod(text.substr(0, text.find_first_of(" ,;")),
                        &tolerance) ||
      !(tolerance >= 0 && tolerance < 1)) {
    return absl::InvalidArgumentError(
        "a tolerance is a relative error below 1, such as 1e-6");
  }
  golden.tolerance = tolerance;
  return absl::OkStatus();
}

absl::Status OptOut(std::string_view key, std::string_view reason,
                    bool& check) {
  check = false;
  if (!reason.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("'// ", key, ":' must be followed by a reason"));
}

// A comment that does not look like a directive is only a comment.
absl::Status ParseComment(std::string_view comment, GoldenCase& golden) {
  const size_t colon = comment.find(':');
  if (colon == comment.npos) return absl::OkStatus();
  const std::string_view key = comment.substr(0, colon);
  const std::string_view value =
      absl::StripAsciiWhitespace(comment.substr(colon + 1));
  if (key == "passes") {
    absl::StrAppend(&golden.passes, golden.passes.empty() ? "" : ",", value);
  } else if (key == "print") {
    for (std::string_view name : absl::StrSplit(value, ',')) {
      golden.printers.emplace_back(absl::StripAsciiWhitespace(name));
    }
  } else if (key == "flags") {
    return ParseFlags(value, &golden.pass_options);
  } else if (key == "tolerance") {
    return ParseTolerance(value, golden);
  } else if (key == "no-run") {
    return OptOut(key, value, golden.run);
  } else if (key == "no-second-run") {
    return OptOut(key, value, golden.second_run);
  } else if (key == "no-promises") {
    return OptOut(key, value, golden.promises);
  } else if (key == "no-proof") {
    return OptOut(key, value, golden.proof);
  } else if (key == "no-special-values") {
    return OptOut(key, value, golden.special_values);
  } else if (const std::string hint = DidYouMean(key, kDirectives);
             !hint.empty() && absl::ascii_islower(key.front())) {
    return absl::InvalidArgumentError(
        absl::StrCat("unknown directive '", key, "'", hint));
  }
  return absl::OkStatus();
}

// An expected message counts lines from the start of the module, so that edits
// elsewhere in the file leave it alone.
absl::StatusOr<std::unique_ptr<HloModule>> ParseInput(const GoldenCase& golden,
                                                      const std::string& path) {
  if (!golden.expects_error)
    return ParseHloOrStableHlo(golden.input.AtItsLine(), path);
  std::string_view text = absl::StripAsciiWhitespace(golden.input.text);
  while (text.starts_with("//") && text.find('\n') != text.npos) {
    text = absl::StripAsciiWhitespace(text.substr(text.find('\n')));
  }
  return ParseHloOrStableHlo(text, "input");
}

// Holds each pass to its contract as the pipeline runs.
class PassChecker {
 public:
  PassChecker(const GoldenCase& golden, const HloModule& module)
      : golden_(golden), text_(PrintModule(module)) {}

  absl::Status Check(const PassRun& run, const HloModule& module) {
    const std::string before = std::exchange(text_, PrintModule(module));
    if (!run.changed) {
      if (before == text_) return absl::OkStatus();
      return Broken(run, "reported no change, but made this one:\n" +
                             DiffLines(before, text_));
    }
    if (before == text_) return Broken(run, "reported a change, but made none");
    absl::Status valid = VerifyModule(module);
    if (valid.ok()) valid = ParseModule(text_, "output").status();
    if (!valid.ok()) {
      return Broken(run, absl::StrCat("left an invalid module:\n",
                                      valid.message(), "\n", text_));
    }
    return golden_.second_run ? RunAgain(run, module) : absl::OkStatus();
  }

  // Not OK once a pass has broken its contract. A pass may fail without that.
  const absl::Status& status() const { return status_; }

 private:
  absl::Status RunAgain(const PassRun& run, const HloModule& module) {
    const std::unique_ptr<HloModule> copy = CloneModule(module);
    const absl::StatusOr<bool> changed =
        RunPipeline({PipelineStep(run.name + run.options)}, *copy,
                    {.pass_options = golden_.pass_options});
    if (!changed.ok()) {
      return Broken(run, absl::StrCat("fails on its own output:\n",
                                      changed.status().message()));
    }
    const std::string again = PrintModule(*copy);
    if (!*changed && again == text_) return absl::OkStatus();
    return Broken(run,
                  "changed the module again in a second run (if it should, "
                  "say `// no-second-run: REASON`):\n" +
                      DiffLines(text_, again));
  }

  absl::Status Broken(const PassRun& run, std::string_view how) {
    return status_ = absl::InternalError(
               absl::StrCat("the pass '", run.name, "' ", how));
  }

  const GoldenCase& golden_;
  std::string text_;
  absl::Status status_;
};

// Runs the passes and printers, and returns the expected part that they earn.
absl::StatusOr<std::string> Transform(const GoldenCase& golden,
                                      absl::Span<const PipelineStep> steps,
                                      PassChecker& checker,
                                      const GoldenOptions& options,
                                      HloModule& module, bool& changed) {
  XL_ASSIGN_OR_RETURN(
      changed,
      RunPipeline(steps, module,
                  {.pass_options = golden.pass_options,
                   .before_pass = options.before_pass,
                   .after_pass = [&](const PassRun& run, const HloModule& now) {
                     return checker.Check(run, now);
                   }}));
  if (golden.printers.empty()) {
    // Reading StableHLO is a change too.
    return absl::StrCat(kExpected,
                        changed || IsStableHlo(golden.input.text)
                            ? "\n" + PrintModule(module, PrintOptions::Terse())
                            : " unchanged");
  }
  std::string text(kExpected);
  for (const std::string& name : golden.printers) {
    XL_ASSIGN_OR_RETURN(const std::string printed,
                        (*FindPrinter(name))->print(module));
    absl::StrAppend(&text, "\n", printed);
  }
  return text;
}

}  // namespace

absl::StatusOr<GoldenCase> ParseGoldenCase(const InputPart& part) {
  GoldenCase golden = {.input = part};
  for (const std::string_view raw : absl::StrSplit(part.text, '\n')) {
    std::string_view line = absl::StripAsciiWhitespace(raw);
    if (absl::ConsumePrefix(&line, kExpected)) {
      const size_t start = raw.data() - part.text.data();
      golden.input.text = part.text.substr(0, start);
      golden.expected = absl::StripAsciiWhitespace(part.text.substr(start));
      std::erase(golden.expected, '\r');
      golden.expects_error = absl::StripAsciiWhitespace(line) == "error";
      break;
    }
    if (absl::ConsumePrefix(&line, "//")) {
      XL_RETURN_IF_ERROR(
          ParseComment(absl::StripAsciiWhitespace(line), golden));
    }
  }
  if (golden.passes.empty() && golden.printers.empty() &&
      !golden.expects_error) {
    return absl::InvalidArgumentError(
        "a case needs a `// passes:` or a `// print:` line");
  }
  return golden;
}

absl::Status CheckMeaning(const GoldenCase& golden, const HloModule& input,
                          const HloModule& output, bool prove) {
  if (golden.promises) {
    // Changing the signature's layouts is what that pass is for.
    const absl::Status kept = CheckSameRequests(
        input, output,
        absl::StrContains(golden.passes, "layout-normalization"));
    if (!kept.ok())
      return absl::InternalError(absl::StrCat(
          kept.message(), " (if it should, say `// no-promises: REASON`)"));
  }
  if (!golden.run) return absl::OkStatus();
  const bool fast_math = golden.pass_options.fast_math;
  XL_RETURN_IF_ERROR(CheckSameValues(input, output,
                                     {.tolerance = golden.tolerance,
                                      .special_values = golden.special_values,
                                      .fast_math = fast_math}));
  if (!prove || !golden.proof || golden.tolerance || fast_math ||
      !golden.special_values)
    return absl::OkStatus();
  if (LinkedProver() == nullptr)
    return absl::FailedPreconditionError("proofs need //xla_lite/prover");
  const Proof proof = LinkedProver()(input, output, {});
  if (proof.verdict == Proof::Verdict::kProved) return absl::OkStatus();
  return absl::InternalError(absl::StrCat(
      "that the output computes what the input does is ", proof.ToString(),
      proof.verdict == Proof::Verdict::kUnknown
          ? " (a case can say `// no-proof: REASON`)"
          : ""));
}

absl::StatusOr<std::string> RunGoldenCase(const GoldenCase& golden,
                                          const std::string& path,
                                          const GoldenOptions& options) {
  XL_ASSIGN_OR_RETURN(const auto steps, ParsePipeline(golden.passes));
  for (const std::string& name : golden.printers) {
    XL_RETURN_IF_ERROR(FindPrinter(name).status());
  }
  const auto refused =
      [&](const absl::Status& error) -> absl::StatusOr<std::string> {
    if (!golden.expects_error) return error;
    return absl::StrCat(kExpected, " error\n",
                        absl::StripTrailingAsciiWhitespace(error.message()));
  };

  const auto input = ParseInput(golden, path);
  const absl::Status valid =
      input.ok() ? VerifyModule(**input,
                                {.allow_mixed_precision =
                                     golden.pass_options.allow_mixed_precision})
                 : input.status();
  // A case about a pass must not get by on a slip in its input.
  if (!valid.ok()) {
    return steps.empty() && golden.printers.empty() ? refused(valid) : valid;
  }
  XL_ASSIGN_OR_RETURN(const auto output, ParseInput(golden, path));

  PassChecker checker(golden, *output);
  bool changed = false;
  absl::StatusOr<std::string> text =
      Transform(golden, steps, checker, options, *output, changed);
  XL_RETURN_IF_ERROR(checker.status());
  if (!text.ok()) return refused(text.status());
  if (golden.expects_error) {
    return absl::InternalError("expected an error, but there was none");
  }
  if (changed)
    XL_RETURN_IF_ERROR(CheckMeaning(golden, **input, *output, options.prove));
  absl::StripTrailingAsciiWhitespace(&*text);
  return text;
}

}  // namespace xla_lite
