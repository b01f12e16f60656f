#include "tools/reduce/trial.h"

#include <cstring>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "service/service.h"
#include "tools/common/command_line.h"
#include "xla_lite/backend/prepare.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::reduce {

namespace {

// The letters of a message's first line, after its place.
std::string Gist(std::string_view message) {
  constexpr std::string_view kAfterPlace = ": error: ";
  message = message.substr(0, message.find('\n'));
  const size_t place_end = message.find(kAfterPlace);
  if (place_end != message.npos) {
    message.remove_prefix(place_end + kAfterPlace.size());
  }
  std::string gist(message);
  std::erase_if(gist, [](char c) { return !absl::ascii_isalpha(c); });
  return gist;
}

absl::Status CompileRunAndCompare(const Case& tried,
                                  const ReduceOptions& options, Notes& notes) {
  const Service service(options.service);
  std::unique_ptr<HloModule> module = CloneModule(*tried.module);
  XL_RETURN_IF_ERROR(
      RunPipeline(options.passes, *module, TrialPipelineOptions(options))
          .status());
  XL_ASSIGN_OR_RETURN(const auto executable,
                      service.Compile(std::move(module), options.compile));
  if (!tried.arguments) return absl::OkStatus();

  // The reference goes first, to rule out a program that never ends.
  EnterPhase(notes, Phase::kReference);
  XL_ASSIGN_OR_RETURN(
      const auto reference,
      service.Compile(CloneModule(*tried.module),
                      {.platform = *options.reference_platform}));
  XL_ASSIGN_OR_RETURN(const Literal expected, reference->Run(*tried.arguments));
  EnterPhase(notes, Phase::kRunning);
  XL_ASSIGN_OR_RETURN(const Literal actual, executable->Run(*tried.arguments));
  EnterPhase(notes, Phase::kComparing);
  return CompareLiterals(expected, actual, options.bounds);
}

}  // namespace

bool Outcome::IsSameFault(const Outcome& other) const {
  if (kind != other.kind || phase != other.phase || signal != other.signal) {
    return false;
  }
  return kind != Kind::kError || phase == Phase::kComparing ||
         Gist(message) == Gist(other.message);
}

std::string Outcome::ToString() const {
  constexpr std::string_view kKinds[] = {"no fault", "an error", "a crash",
                                         "a hang"};
  constexpr std::string_view kPhases[] = {"compiling", "running the reference",
                                          "running", "comparing"};
  std::string text = absl::StrCat(kKinds[static_cast<int>(kind)], " while ",
                                  kPhases[static_cast<int>(phase)]);
  if (kind == Kind::kError && phase == Phase::kComparing) text = "a mismatch";
  if (signal != 0) absl::StrAppend(&text, " (", strsignal(signal), ")");
  if (!message.empty()) absl::StrAppend(&text, ":\n", message);
  return text;
}

void EnterPhase(Notes& notes, Phase phase) {
  notes.Set("phase", absl::StrCat(static_cast<int>(phase)));
}

absl::StatusOr<Outcome> Observe(absl::FunctionRef<absl::Status(Notes&)> work,
                                double timeout_seconds) {
  const auto run = [&](Notes& notes) {
    const absl::Status status = WithinMemory([&] { return work(notes); });
    notes.Set(status.ok() ? "done" : "error", status.message());
    return 0;
  };
  XL_ASSIGN_OR_RETURN(ChildResult child, RunIsolated(run, timeout_seconds));
  Outcome outcome = {.seconds = child.seconds, .notes = std::move(child.notes)};
  if (outcome.notes.contains("done")) return outcome;
  if (outcome.notes.contains("phase")) {
    outcome.phase = static_cast<Phase>(std::stoi(outcome.notes["phase"]));
  }
  if (outcome.notes.contains("error")) {
    outcome.kind = Outcome::Kind::kError;
    outcome.message = outcome.notes["error"];
    return outcome;
  }
  // A sanitizer's report ends in an exit, which counts as a crash too.
  outcome.kind = child.ending == ChildResult::Ending::kTimedOut
                     ? Outcome::Kind::kHang
                     : Outcome::Kind::kCrash;
  if (child.ending == ChildResult::Ending::kKilled) outcome.signal = child.code;
  outcome.message = absl::StripAsciiWhitespace(child.output);
  return outcome;
}

absl::StatusOr<Outcome> RunTrial(const Case& tried,
                                 const ReduceOptions& options,
                                 double timeout_seconds) {
  return Observe(
      [&](Notes& notes) { return CompileRunAndCompare(tried, options, notes); },
      timeout_seconds);
}

PipelineOptions TrialPipelineOptions(const ReduceOptions& options) {
  PipelineOptions pipeline = PipelineOptionsFor(options.compile);
  pipeline.verify = true;
  return pipeline;
}

}  // namespace xla_lite::reduce
