// hlo_opt: runs passes on HLO modules. See docs/hlo_opt.md.

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "service/module_file.h"
#include "tools/common/command_line.h"
#include "tools/common/crash_note.h"
#include "tools/opt/dot.h"
#include "tools/opt/options.h"
#include "tools/opt/spell_out.h"
#include "verifier/verifier.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/dynamic_calls.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/printer.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/pass/stages.h"
#include "xla_lite/proto/module_proto.h"
#include "xla_lite/prover/proof.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/split_input.h"

namespace xla_lite {
namespace {

// Returns the text of a stage that ends in something other than a module.
absl::StatusOr<std::optional<std::string>> Transform(
    HloModule& module, const OptOptions& options, std::vector<PassRun>& runs) {
  StageOptions stage_options = options.stage_options;
  PipelineOptions& pipeline = stage_options.pipeline;
  pipeline.runs = &runs;
  pipeline.before_pass = [&](std::string_view pass) {
    SetCrashNote(absl::StrCat(InputName(options.input), ": error: the pass '",
                              pass, "', or what follows it, crashed"));
  };
  if (!options.steps.empty()) {
    XL_RETURN_IF_ERROR(RunPipeline(options.steps, module, pipeline).status());
    // A second pipeline numbers its dumps from zero again.
    if (!pipeline.dump_to.empty()) pipeline.dump_to += "/stage";
  }
  if (options.stage == nullptr) return std::nullopt;
  return options.stage->run(module, stage_options);
}

absl::Status Prove(const HloModule& input, const HloModule& output,
                   const OptOptions& options) {
  XL_RETURN_IF_ERROR(VerifyModule(input));
  const Proof proof = LinkedProver()(input, output, options.proof_options);
  if (proof.verdict != Proof::Verdict::kProved)
    return absl::InvalidArgumentError(proof.ToString());
  std::fprintf(stderr, "%s: proved\n", InputName(options.input).c_str());
  return absl::OkStatus();
}

absl::StatusOr<std::string> Render(HloModule& module,
                                   const OptOptions& options) {
  if (!options.printers.empty()) {
    if (HasSymbolicSizes(module))
      return absl::FailedPreconditionError(
          "the analyses need static sizes, and the module has symbolic ones");
    std::string text;
    for (const AnalysisPrinter* printer : options.printers) {
      XL_ASSIGN_OR_RETURN(const std::string printed, printer->print(module));
      text += printed;
    }
    return text;
  }
  if (options.output_format == "dot") return PrintDot(module);
  if (options.output_format == "pb") return ModuleToProto(module);
  if (options.output_format == "pbtxt") return ModuleToTextProto(module);
  if (!options.terse && options.verify) return PrintAsXla(module);
  return PrintModule(module,
                     options.terse ? PrintOptions::Terse() : PrintOptions());
}

absl::StatusOr<std::string> Process(std::string_view contents,
                                    const OptOptions& options,
                                    std::vector<PassRun>& runs) {
  XL_ASSIGN_OR_RETURN(
      const std::unique_ptr<HloModule> module,
      ParseModuleFile(contents, options.input, options.input_format));
  if (options.verify) {
    XL_RETURN_IF_ERROR(VerifyModule(
        *module,
        {.allow_mixed_precision = options.stage_options.pipeline.pass_options
                                      .allow_mixed_precision}));
  }
  const std::unique_ptr<HloModule> input =
      options.prove ? CloneModule(*module) : nullptr;
  XL_ASSIGN_OR_RETURN(const std::optional<std::string> stage_text,
                      Transform(*module, options, runs));
  if (options.prove) XL_RETURN_IF_ERROR(Prove(*input, *module, options));
  if (options.layout_sensitive) {
    XL_RETURN_IF_ERROR(VerifyModule(*module, {.layout_sensitive = true}));
  }
  if (!stage_text) return Render(*module, options);
  if (options.output_format == "text" && options.printers.empty()) {
    return *stage_text;
  }
  return absl::InvalidArgumentError(absl::StrCat(
      "the stage '", options.stage->name,
      "' gives no module for --output_format or --print to work on"));
}

// Goes on after a bad part, so that one run shows every fault.
absl::StatusOr<std::string> ProcessParts(std::string_view contents,
                                         const OptOptions& options,
                                         std::vector<PassRun>& runs, bool& ok) {
  std::string output;
  for (const InputPart& part : SplitInput(contents)) {
    if (part.IsBlank()) continue;
    const absl::StatusOr<std::string> text =
        Process(part.AtItsLine(), options, runs);
    if (!Succeeded(text.status(), InputName(options.input))) {
      ok = false;
      continue;
    }
    if (!output.empty()) absl::StrAppend(&output, kPartSeparator, "\n");
    output += *text;
  }
  if (ok && output.empty() && options.printers.empty()) {
    return absl::InvalidArgumentError("the file holds no module");
  }
  return output;
}

// Clears `ok` for a fault that it has reported already.
absl::Status Run(const OptOptions& options, bool& ok) {
  if (!options.listing.empty()) return WriteFile("-", options.listing);
  XL_RETURN_IF_ERROR(EnterUserDirectory());
  XL_ASSIGN_OR_RETURN(const std::string contents, ReadFile(options.input));
  std::vector<PassRun> runs;
  XL_ASSIGN_OR_RETURN(const std::string output,
                      options.split_input_file
                          ? ProcessParts(contents, options, runs, ok)
                          : Process(contents, options, runs));
  if (options.timings) std::fputs(FormatPassTimings(runs).c_str(), stderr);
  if (!ok && options.output != "-") return absl::OkStatus();
  return WriteFile(options.output, output);
}

int Main(const std::vector<std::string>& arguments) {
  const absl::StatusOr<OptOptions> options = ParseOptOptions(arguments);
  if (!options.ok()) return BadUsage(options.status(), "hlo_opt", "MODULE");
  bool ok = true;
  const absl::Status status = WithinMemory([&] { return Run(*options, ok); });
  return Succeeded(status, InputName(options->input)) && ok ? 0 : kExitRefused;
}

}  // namespace
}  // namespace xla_lite

int main(int argc, char** argv) {
  xla_lite::SurviveFileSizeLimit();
  return xla_lite::Main({argv + 1, argv + argc});
}
