#include "tools/opt/options.h"

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "service/module_file.h"
#include "tools/common/xla_flags.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/pass.h"
#include "xla_lite/pass/pass_flags.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/pass/stages.h"
#include "xla_lite/passes/simplifier/simplifier.h"
#include "xla_lite/prover/proof.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

namespace {

// Flags that are looked up or acted on before they become options.
struct Names {
  std::vector<std::string> passes;
  std::vector<std::string> printers;
  std::string platform;
  std::string stage;
  XlaFlags xla;
  bool emit_proto = false;
  bool list_passes = false;
  bool list_stages = false;
  bool list_analyses = false;
  bool list_rules = false;
  bool help = false;
};

FlagParser DeclareFlags(OptOptions& options, Names& names) {
  PipelineOptions& pipeline = options.stage_options.pipeline;
  FlagParser flags;
  flags.Add("passes", "A,B", &names.passes,
            "Passes to run. fixed-point(A,B) repeats some until they are done, "
            "and A{key=value} sets options.");
  flags.Add("platform", "NAME", &names.platform,
            "The back end whose pipeline to run; cpu by default.");
  flags.Add("stage", "NAME", &names.stage,
            "Where to stop the back end; hlo by default.");
  flags.Add("gpu_arch", "sm_90", &options.stage_options.gpu_arch,
            "The GPU to compile for.");
  AddPassFlags(flags, &pipeline.pass_options);
  flags.Add("print", "A,B", &names.printers,
            "Print these analyses of the result instead of the result.");
  flags.Add("o", "FILE", &options.output,
            "Where to write; standard output by default.");
  flags.AddChoice(
      "output_format", {"text", "pb", "pbtxt", "dot"}, &options.output_format,
      "HLO text, a proto in binary or as text, or a Graphviz drawing.");
  flags.Add("emit-proto", &names.emit_proto,
            "Short for --output_format=pbtxt.");
  flags.Add("terse", &options.terse,
            "Write text without %, signatures or row-major layouts.");
  flags.Add("split-input-file", &options.split_input_file,
            "Treat the parts between `// -----` lines as separate modules.");
  flags.Add("verify", &options.verify,
            "Verify the input, and after each pass. On by default.");
  flags.Add("layout_sensitive", &options.layout_sensitive,
            "Also verify that the result's layouts agree.");
  flags.Add("prove", &options.prove,
            "Prove that the result computes what the input does, or fail.");
  flags.Add("prove_effort", "N", &options.proof_options.effort,
            "The solver's budget; 40000000 takes some seconds.");
  flags.Add("timings", &options.timings, "Report each pass's time on stderr.");
  flags.Add("dump_to", "DIR", &pipeline.dump_to,
            "Write the module there after each pass that changes it.");
  names.xla.AddTo(flags);
  flags.Add("list-passes", &names.list_passes, "List the passes.");
  flags.Add("list-stages", &names.list_stages, "List the back ends' stages.");
  flags.Add("list-analyses", &names.list_analyses, "List what --print takes.");
  flags.Add("list-rules", &names.list_rules, "List the rules of algsimp.");
  flags.Add("help", &names.help, "Show this text.");
  return flags;
}

absl::StatusOr<std::string> Listing(const Names& names) {
  std::string text;
  const auto add = [&](std::string_view name, std::string_view summary) {
    absl::StrAppendFormat(&text, "%-33s %s\n", name, summary);
  };
  for (const Pass* pass : RegisteredPasses()) {
    if (!names.list_passes) break;
    std::vector<std::string_view> settings;
    for (std::string_view line : absl::StrSplit(pass->options_help, '\n')) {
      if (absl::ConsumePrefix(&line, "  --")) settings.push_back(line);
    }
    add(pass->name, settings.empty()
                        ? pass->summary
                        : absl::StrCat(pass->summary, " {",
                                       absl::StrJoin(settings, " "), "}"));
  }
  for (const AnalysisPrinter* printer : RegisteredPrinters()) {
    if (names.list_analyses) add(printer->name, printer->summary);
  }
  for (const Stage* stage : RegisteredStages()) {
    if (names.list_stages &&
        (names.platform.empty() || names.platform == stage->platform)) {
      add(absl::StrCat(stage->platform, " ", stage->name), stage->summary);
    }
  }
  for (const SimplifierRuleInfo& rule : SimplifierRules()) {
    if (!names.list_rules) break;
    add(rule.name, absl::StrCat(rule.summary,
                                rule.needs_fast_math ? " (--fast_math)" : ""));
  }
  if (!text.empty()) return text;
  return absl::NotFoundError("this program has nothing of that kind to list");
}

absl::Status LookUp(const Names& names, OptOptions& options) {
  XL_ASSIGN_OR_RETURN(options.steps,
                      ParsePipeline(absl::StrJoin(names.passes, ",")));
  for (const std::string& name : names.printers) {
    XL_ASSIGN_OR_RETURN(options.printers.emplace_back(), FindPrinter(name));
  }
  // As in XLA, --passes takes the place of a platform's own pipeline.
  if (!names.stage.empty() ||
      (!names.platform.empty() && options.steps.empty())) {
    XL_ASSIGN_OR_RETURN(
        options.stage,
        FindStage(names.platform.empty() ? "cpu" : names.platform,
                  names.stage.empty() ? "hlo" : names.stage));
  }
  return absl::OkStatus();
}

absl::Status CheckCombination(const OptOptions& options) {
  if (!options.verify &&
      (!options.steps.empty() || options.stage != nullptr ||
       !options.printers.empty() || options.layout_sensitive ||
       options.output_format == "dot")) {
    return absl::InvalidArgumentError(
        "--verify=false only parses and prints: passes, stages, analyses and "
        "drawings need a verified module");
  }
  if (options.prove && (LinkedProver() == nullptr || !options.verify)) {
    return absl::InvalidArgumentError(
        "--prove needs a verified module, and a program that links "
        "//xla_lite/prover");
  }
  if (options.stage_options.pipeline.pass_options.allow_mixed_precision &&
      options.steps.empty() &&
      (options.stage != nullptr || !options.printers.empty())) {
    return absl::InvalidArgumentError(
        "with --allow_mixed_precision, stages and analyses need "
        "--passes=float-normalization first");
  }
  if (!options.printers.empty() && options.output_format != "text") {
    return absl::InvalidArgumentError("--print writes only text");
  }
  if (options.split_input_file &&
      (options.output_format.starts_with("pb") ||
       (FormatOfPath(options.input) != ModuleFormat::kText &&
        !HasExtension(options.input, ".mlir")))) {
    return absl::InvalidArgumentError(
        "--split-input-file does not go with protos, which hold one module");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<OptOptions> ParseOptOptions(
    const std::vector<std::string>& arguments) {
  OptOptions options;
  Names names;
  const FlagParser flags = DeclareFlags(options, names);
  XL_ASSIGN_OR_RETURN(const std::vector<std::string> inputs,
                      flags.Parse(arguments));
  absl::AsciiStrToLower(&names.platform);
  if (names.platform == "cuda") names.platform = "gpu";
  if (names.platform == "host") names.platform = "cpu";
  if (names.emit_proto) options.output_format = "pbtxt";
  options.input_format = names.xla.input_format();
  if (names.help) {
    options.listing = absl::StrCat(
        "Usage: hlo_opt [FLAG]... MODULE\n\n"
        "Reads HLO text, a binary proto (*.pb) or standard input (-), "
        "verifies\n"
        "it, runs passes on it, and prints it.\n\n",
        flags.Help());
    return options;
  }
  if (names.list_passes || names.list_stages || names.list_analyses ||
      names.list_rules) {
    XL_ASSIGN_OR_RETURN(options.listing, Listing(names));
    return options;
  }
  if (inputs.size() != 1) {
    return absl::InvalidArgumentError(
        absl::StrCat("expected one module, got ", inputs.size()));
  }
  options.input = inputs.front();
  options.stage_options.pipeline.verify = true;
  XL_RETURN_IF_ERROR(LookUp(names, options));
  XL_RETURN_IF_ERROR(CheckCombination(options));
  return options;
}

}  // namespace xla_lite
