#ifndef XLA_LITE_TOOLS_REDUCE_OPTIONS_H_
#define XLA_LITE_TOOLS_REDUCE_OPTIONS_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "tools/common/run_flags.h"
#include "xla_lite/pass/pipeline.h"

namespace xla_lite::reduce {

// What hlo_reduce's command line asks for. docs/hlo_reduce.md has the flags.
struct ReduceOptions : RunOptions {
  std::string help;  // If it is not empty, printing it is all there is to do.
  std::string module;
  std::string output = "reduced.hlo";
  bool bisect = false;

  std::vector<PipelineStep> passes;
  std::string error_text;
  std::string script;
  double timeout_seconds = 60;
};

// Any error is one of usage.
absl::StatusOr<ReduceOptions> ParseReduceOptions(
    absl::Span<const std::string> arguments);

}  // namespace xla_lite::reduce

#endif  // XLA_LITE_TOOLS_REDUCE_OPTIONS_H_
