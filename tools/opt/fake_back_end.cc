// A back end for hlo_opt's tests, which shows the options that reach it.

#include <optional>
#include <string>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/stages.h"

namespace xla_lite {

namespace {

using StageResult = absl::StatusOr<std::optional<std::string>>;

StageResult Optimize(HloModule& module, const StageOptions& options) {
  XL_RETURN_IF_ERROR(RunPipeline({"dce"}, module, options.pipeline).status());
  return std::nullopt;
}

StageResult ShowOptions(HloModule&, const StageOptions& options) {
  const PassOptions& passes = options.pipeline.pass_options;
  return absl::StrCat("arch=", options.gpu_arch, " fast=", passes.fast_math,
                      " limit=", passes.memory_limit.value_or(-1),
                      " disabled=", absl::StrJoin(passes.disabled_rules, "+"),
                      "\n");
}

XLA_LITE_REGISTER_STAGE("fake", "hlo", "The module without dead code.",
                        Optimize);
XLA_LITE_REGISTER_STAGE("fake", "options", "The options.", ShowOptions);

}  // namespace

}  // namespace xla_lite
