#ifndef XLA_LITE_TOOLS_OPT_OPTIONS_H_
#define XLA_LITE_TOOLS_OPT_OPTIONS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "service/module_file.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/pass/stages.h"
#include "xla_lite/prover/proof.h"

namespace xla_lite {

// What hlo_opt was asked to do. docs/hlo_opt.md explains each flag.
struct OptOptions {
  // If not empty, this text is all that was asked for.
  std::string listing;

  std::string input;
  std::optional<ModuleFormat> input_format;
  bool split_input_file = false;
  bool verify = true;
  bool layout_sensitive = false;

  std::vector<PipelineStep> steps;
  const Stage* stage = nullptr;
  StageOptions stage_options;  // Its pipeline options serve `steps` too.
  bool timings = false;
  bool prove = false;
  ProofOptions proof_options;

  std::vector<const AnalysisPrinter*> printers;
  std::string output = "-";
  std::string output_format = "text";
  bool terse = false;
};

// Any error is one of usage.
absl::StatusOr<OptOptions> ParseOptOptions(
    const std::vector<std::string>& arguments);

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_OPT_OPTIONS_H_
