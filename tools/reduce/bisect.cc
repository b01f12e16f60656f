#include "tools/reduce/bisect.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/backend/prepare.h"
#include "xla_lite/interpreter/compare.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/stages.h"
#include "xla_lite/semantics/supported.h"

namespace xla_lite::reduce {

namespace {

// What a probe notes.
constexpr char kStep[] = "step";            // What it is running.
constexpr char kStepNumber[] = "number";    // Counted from 1.
constexpr char kRewrite[] = "rewrite";      // The last one of a cut-off pass.
constexpr char kUnchecked[] = "unchecked";  // Steps that it could not judge.

// What a back end does to a module after its last pass.
constexpr char kMemoryPlanning[] =
    "scheduling, copy insertion or rematerialization";

// Ends a probe with this step, of which only so many rewrites are made.
struct Cutoff {
  int64_t step;
  int64_t rewrites;
};

std::string DescribeRewrite(std::string_view rule, const HloInstruction& x) {
  PrintOptions brief = PrintOptions::Terse();
  brief.provenance = false;
  brief.max_constant_elements = 16;
  std::string text = absl::StrCat(
      "rule: ", rule, "\ninstruction: ", PrintInstruction(x, brief), "\n");
  for (const HloInstruction* operand : x.operands()) {
    absl::StrAppend(&text, "  where ", PrintInstruction(*operand, brief), "\n");
  }
  absl::StrAppend(&text, "place: computation ", x.parent()->name());
  const auto& source = x.parent()->parent()->source();
  if (source != nullptr && x.location().line > 0) {
    absl::StrAppend(&text, ", from ", source->name, ":", x.location().line);
  }
  return text + "\n";
}

// One run of all passes, which fails at the first that does wrong. It compares
// values if the case has arguments.
class Probe {
 public:
  Probe(const Case& faulty, const ReduceOptions& options,
        std::optional<Cutoff> cutoff, Notes& notes)
      : case_(faulty), options_(options), cutoff_(cutoff), notes_(notes) {}

  absl::Status Run() {
    if (case_.arguments) {
      EnterPhase(notes_, Phase::kReference);
      XL_ASSIGN_OR_RETURN(expected_,
                          Interpret(*case_.module, *case_.arguments));
      EnterPhase(notes_, Phase::kCompiling);
    }
    Announce("the start of compilation");
    const absl::Status status = Compile(*CloneModule(*case_.module));
    return reached_cutoff_ ? absl::OkStatus() : status;
  }

 private:
  absl::Status Compile(HloModule& module) {
    PipelineOptions pipeline = TrialPipelineOptions(options_);
    pipeline.pass_options.allow_rewrite = [this](std::string_view rule,
                                                 const HloInstruction& x) {
      return Allow(rule, x);
    };
    pipeline.before_pass = [this](std::string_view name) { Announce(name); };
    pipeline.after_pass = [this](const PassRun& run, const HloModule& now) {
      return AfterPass(run, now);
    };
    XL_RETURN_IF_ERROR(RunPipeline(options_.passes, module, pipeline).status());

    const Platform platform = options_.compile.platform;
    if (platform == Platform::kInterpreter) return absl::OkStatus();
    XL_ASSIGN_OR_RETURN(
        const Stage* stage,
        FindStage(platform == Platform::kCpu ? "cpu" : "gpu", "hlo"));
    Announce("the check of what the platform supports");
    XL_RETURN_IF_ERROR(PrepareToCompile(module, options_.compile));
    XL_RETURN_IF_ERROR(stage
                           ->run(module, {.pipeline = std::move(pipeline),
                                          .gpu_arch = options_.compile.gpu_arch,
                                          .threads = options_.service.threads})
                           .status());
    return Check(kMemoryPlanning, module);
  }

  void Announce(std::string_view step) {
    notes_.Set(kStep, step);
    notes_.Set(kStepNumber, absl::StrCat(step_));
  }

  bool Allow(std::string_view rule, const HloInstruction& instruction) {
    if (!cutoff_ || cutoff_->step != step_) return true;
    if (++rewrites_ == cutoff_->rewrites) {
      notes_.Set(kRewrite, DescribeRewrite(rule, instruction));
    }
    return rewrites_ <= cutoff_->rewrites;
  }

  absl::Status AfterPass(const PassRun& run, const HloModule& module) {
    const bool is_last = cutoff_ && cutoff_->step == step_;
    if (cutoff_ ? is_last : run.changed) {
      XL_RETURN_IF_ERROR(Check(run.name, module));
    }
    reached_cutoff_ = is_last;
    if (is_last) return absl::CancelledError();
    ++step_;
    Announce(kMemoryPlanning);  // Unless another pass follows.
    return absl::OkStatus();
  }

  absl::Status Check(std::string_view step, const HloModule& module) {
    if (!case_.arguments) return absl::OkStatus();
    if (!CheckSupported(*module.entry()).ok()) {
      absl::StrAppend(&unchecked_, unchecked_.empty() ? "" : ", ", step);
      notes_.Set(kUnchecked, unchecked_);
      return absl::OkStatus();
    }
    EnterPhase(notes_, Phase::kRunning);
    XL_ASSIGN_OR_RETURN(const Literal actual,
                        Interpret(module, *case_.arguments));
    EnterPhase(notes_, Phase::kComparing);
    XL_RETURN_IF_ERROR(CompareLiterals(expected_, actual, options_.bounds));
    EnterPhase(notes_, Phase::kCompiling);
    return absl::OkStatus();
  }

  const Case& case_;
  const ReduceOptions& options_;
  const std::optional<Cutoff> cutoff_;
  Notes& notes_;
  Literal expected_;
  int64_t step_ = 1;
  int64_t rewrites_ = 0;
  bool reached_cutoff_ = false;
  std::string unchecked_;
};

absl::StatusOr<Outcome> RunProbe(const Case& faulty,
                                 const ReduceOptions& options,
                                 std::optional<Cutoff> cutoff,
                                 double timeout_seconds) {
  XL_ASSIGN_OR_RETURN(Outcome outcome,
                      Observe(
                          [&](Notes& notes) {
                            return Probe(faulty, options, cutoff, notes).Run();
                          },
                          timeout_seconds));
  if (outcome.kind == Outcome::Kind::kFine || outcome.IsFault()) return outcome;
  return absl::FailedPreconditionError("cannot bisect: " + outcome.ToString());
}

// Describes the rewrite of `step` with which its fault appears. Empty if the
// fault needs none.
absl::StatusOr<std::string> FindRewrite(const Case& faulty,
                                        const ReduceOptions& options,
                                        int64_t step, double timeout_seconds) {
  // So many rewrites are known to be harmless, and so many to do harm.
  int64_t good = -1;
  std::optional<int64_t> bad;
  std::string rewrite;
  while (bad != good + 1) {
    const int64_t count = bad ? good + (*bad - good) / 2 : 2 * good + 2;
    XL_ASSIGN_OR_RETURN(
        Outcome outcome,
        RunProbe(faulty, options, Cutoff{step, count}, timeout_seconds));
    if (outcome.IsFault()) {
      bad = count;
      rewrite = outcome.notes[kRewrite];
    } else if (count == 0 || outcome.notes.contains(kRewrite)) {
      good = count;
    } else {
      return absl::AbortedError("cannot bisect: the fault comes and goes");
    }
  }
  return rewrite;
}

}  // namespace

absl::StatusOr<std::string> Bisect(const Case& faulty, const Outcome& fault,
                                   const ReduceOptions& options) {
  // A probe interprets the module after dozens of passes, and a trial once.
  const double timeout =
      options.timeout_seconds + (faulty.arguments ? 100 * fault.seconds : 0);
  XL_ASSIGN_OR_RETURN(Outcome first,
                      RunProbe(faulty, options, std::nullopt, timeout));
  std::string report;
  if (first.IsFault()) {
    const int64_t step = std::stoll(first.notes[kStepNumber]);
    XL_ASSIGN_OR_RETURN(const std::string rewrite,
                        FindRewrite(faulty, options, step, timeout));
    report = absl::StrCat("pass: ", first.notes[kStep], " (step ", step, ")\n",
                          rewrite, "fault: ", first.ToString(), "\n");
  } else {
    report = absl::StrCat(
        "The passes are innocent. The fault is in the back end of ",
        PlatformName(options.compile.platform), ".\nfault: ", fault.ToString(),
        "\n");
  }
  if (first.notes.contains(kUnchecked)) {
    absl::StrAppend(&report,
                    "note: the interpreter could not run the module after ",
                    first.notes[kUnchecked], "\n");
  }
  return report;
}

}  // namespace xla_lite::reduce
