#include "xla_lite/pass/pipeline.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "verifier/verifier.h"
#include "xla_lite/ir/dynamic_calls.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/float_mode.h"

namespace xla_lite {

PipelineStep::PipelineStep(const char* name)
    : PipelineStep(std::string(name)) {}

PipelineStep::PipelineStep(std::string name) {
  if (const size_t brace = name.find('{'); brace != name.npos) {
    options_ = name.substr(brace);
    name = std::string(absl::StripAsciiWhitespace(name.substr(0, brace)));
  }
  pass_.name = std::move(name);
}

PipelineStep::PipelineStep(std::string name, decltype(Pass::run) run)
    : pass_{std::move(name), "", std::move(run)} {}

PipelineStep::PipelineStep(std::string name,
                           absl::StatusOr<bool> (*run)(HloModule&))
    : pass_(internal::MakePass(name, "", run)) {}

PipelineStep FixedPoint(std::vector<PipelineStep> steps, int max_rounds) {
  PipelineStep step;
  step.group_ = std::move(steps);
  step.max_rounds_ = std::max(max_rounds, 1);
  return step;
}

class PipelineRunner {
 public:
  PipelineRunner(HloModule& module, const PipelineOptions& options)
      : module_(module), options_(options) {}

  static absl::Status CheckNames(absl::Span<const PipelineStep> steps) {
    for (const PipelineStep& step : steps) {
      if (step.max_rounds_ > 0) {
        XL_RETURN_IF_ERROR(CheckNames(step.group_));
      } else if (!step.pass_.run) {
        XL_RETURN_IF_ERROR(
            step.options_.empty()
                ? FindPass(step.pass_.name).status()
                : ConfigurePass(step.pass_.name + step.options_).status());
      }
    }
    return absl::OkStatus();
  }

  static void ListNames(absl::Span<const PipelineStep> steps,
                        std::vector<std::string_view>& names) {
    for (const PipelineStep& step : steps) {
      if (step.max_rounds_ == 0) names.emplace_back(step.pass_.name);
      ListNames(step.group_, names);
    }
  }

  absl::StatusOr<bool> Run(const PipelineStep& step) {
    if (step.max_rounds_ > 0) return RunToFixedPoint(step);
    if (!step.options_.empty())
      return RunPass(*ConfigurePass(step.pass_.name + step.options_),
                     step.options_);
    return RunPass(step.pass_.run ? step.pass_ : **FindPass(step.pass_.name));
  }

  absl::Status Dump(std::string_view label) {
    if (options_.dump_to.empty()) return absl::OkStatus();
    XL_RETURN_IF_ERROR(MakeDirectories(options_.dump_to));
    const std::string path = absl::StrFormat(
        "%s/%s.%04d.%s.hlo", options_.dump_to, SafeFileName(module_.name()),
        dump_count_++, SafeFileName(label));
    return WriteFile(path, PrintModule(module_));
  }

 private:
  absl::StatusOr<bool> RunToFixedPoint(const PipelineStep& loop) {
    const int64_t count = std::ssize(loop.group_);
    bool changed = false;
    // How many steps, from the next on, have not seen the module as it is now.
    int64_t pending = count;
    for (int64_t i = 0; pending > 0 && i < count * loop.max_rounds_; ++i) {
      XL_ASSIGN_OR_RETURN(const bool step_changed, Run(loop.group_[i % count]));
      pending = step_changed ? std::max<int64_t>(count - 1, 1) : pending - 1;
      changed |= step_changed;
    }
    return changed;
  }

  absl::StatusOr<bool> RunPass(const Pass& pass,
                               const std::string& own_options = "") {
    if (HasSymbolicSizes(module_) && pass.name != "shape-refiner")
      return absl::FailedPreconditionError(absl::StrCat(
          "the module has symbolic sizes, which must be made static before '",
          pass.name, "' can run"));
    if (options_.pass_options.allow_mixed_precision &&
        pass.name != "float-normalization") {
      if (const absl::Status strict = VerifyModule(module_); !strict.ok())
        return absl::FailedPreconditionError(
            absl::StrCat(strict.message(),
                         "\nnote: 'float-normalization' must remove mixed "
                         "precision before '",
                         pass.name, "' can run"));
    }
    if (options_.before_pass) options_.before_pass(pass.name);
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    XL_ASSIGN_OR_RETURN(const bool changed,
                        pass.run(module_, options_.pass_options));
    if (const std::string slip = module_.FindSlip(); !slip.empty())
      return absl::InternalError(
          absl::StrCat("the pass '", pass.name, "' slipped: ", slip));
    if (changed) Tidy();
    const PassRun run = {
        .name = pass.name,
        .changed = changed,
        .seconds = std::chrono::duration<double>(Clock::now() - start).count(),
        .instructions = module_.InstructionCount(),
        .options = own_options,
    };
    if (options_.runs != nullptr) options_.runs->push_back(run);
    if (changed) {
      XL_RETURN_IF_ERROR(Dump("after_" + pass.name));
      if (options_.verify) XL_RETURN_IF_ERROR(VerifyAfter(pass));
    }
    if (options_.after_pass) {
      XL_RETURN_IF_ERROR(options_.after_pass(run, module_));
    }
    return changed;
  }

  void Tidy() {
    module_.FreeRemoved();
    if (!module_.is_scheduled()) return;
    for (HloComputation* computation : module_.Computations()) {
      computation->SetOrder(computation->PostOrder());
    }
  }

  absl::Status VerifyAfter(const Pass& pass) const {
    const absl::Status status = VerifyModule(module_);
    if (status.ok()) return status;
    return absl::InternalError(absl::StrCat(
        status.message(), "\nnote: the module was valid until the pass '",
        pass.name, "' ran"));
  }

  HloModule& module_;
  const PipelineOptions& options_;
  int dump_count_ = 0;
};

namespace {

// Reads steps from the front of `text`, up to its end or a closing bracket.
absl::StatusOr<std::vector<PipelineStep>> ParseSteps(std::string_view& text,
                                                     int depth) {
  constexpr int kMaxDepth = 16;
  std::vector<PipelineStep> steps;
  do {
    size_t end = text.find_first_of(",(){");
    if (end != text.npos && text[end] == '{')
      end = text.find_first_of(",()", text.find('}', end));
    const std::string_view word = text.substr(0, end);
    text.remove_prefix(word.size());
    const std::string_view name = absl::StripAsciiWhitespace(word);
    if (name.empty()) {
      return absl::InvalidArgumentError("a name is missing in the pass list");
    }
    if (name != "fixed-point") {
      XL_RETURN_IF_ERROR(ConfigurePass(name).status());
      steps.emplace_back(std::string(name));
      continue;
    }
    if (depth == kMaxDepth) {
      return absl::InvalidArgumentError("the pass list is nested too deeply");
    }
    if (!absl::ConsumePrefix(&text, "(")) {
      return absl::InvalidArgumentError("expected '(' after 'fixed-point'");
    }
    XL_ASSIGN_OR_RETURN(std::vector<PipelineStep> group,
                        ParseSteps(text, depth + 1));
    if (!absl::ConsumePrefix(&text, ")")) {
      return absl::InvalidArgumentError("'fixed-point(' lacks its ')'");
    }
    text = absl::StripLeadingAsciiWhitespace(text);
    steps.push_back(FixedPoint(std::move(group)));
  } while (absl::ConsumePrefix(&text, ","));
  return steps;
}

}  // namespace

absl::StatusOr<std::vector<PipelineStep>> ParsePipeline(std::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (text.empty()) return std::vector<PipelineStep>();
  XL_ASSIGN_OR_RETURN(std::vector<PipelineStep> steps, ParseSteps(text, 0));
  if (!text.empty()) {
    return absl::InvalidArgumentError(
        absl::StrCat("unexpected '", text, "' in the pass list"));
  }
  return steps;
}

absl::Status CheckPassOrder(absl::Span<const PipelineStep> steps,
                            absl::Span<const PassOrder> orders) {
  std::vector<std::string_view> names;
  PipelineRunner::ListNames(steps, names);
  std::ranges::reverse(names);
  for (const auto& [before, after, reason] : orders) {
    const auto last = std::ranges::find(names, before);
    if (last == names.end() || std::find(names.begin(), last, after) == last) {
      return absl::InternalError(absl::StrCat("the pipeline must run '", before,
                                              "' and then '", after,
                                              "': ", reason));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> RunPipeline(absl::Span<const PipelineStep> steps,
                                 HloModule& module,
                                 const PipelineOptions& options) {
  XL_RETURN_IF_ERROR(PipelineRunner::CheckNames(steps));
  const DefaultFloatMode float_mode;
  PipelineRunner runner(module, options);
  XL_RETURN_IF_ERROR(runner.Dump("input"));
  bool changed = false;
  for (const PipelineStep& step : steps) {
    XL_ASSIGN_OR_RETURN(const bool step_changed, runner.Run(step));
    changed |= step_changed;
  }
  return changed;
}

std::string FormatPassTimings(absl::Span<const PassRun> runs) {
  struct Row {
    std::string_view name;
    double seconds = 0;
    int runs = 0;
    int changes = 0;

    void Add(const PassRun& run) {
      seconds += run.seconds;
      ++runs;
      changes += run.changed;
    }
  };
  std::vector<Row> rows;
  Row total = {"total"};
  for (const PassRun& run : runs) {
    auto row = std::ranges::find(rows, run.name, &Row::name);
    if (row == rows.end()) row = rows.insert(row, {run.name});
    row->Add(run);
    total.Add(run);
  }
  std::ranges::stable_sort(rows, std::greater(), &Row::seconds);
  rows.push_back(total);
  std::string table = "        ms  runs  changed  pass\n";
  for (const Row& row : rows) {
    absl::StrAppendFormat(&table, "%10.3f  %4d  %7d  %s\n", row.seconds * 1e3,
                          row.runs, row.changes, row.name);
  }
  return table;
}

}  // namespace xla_lite
