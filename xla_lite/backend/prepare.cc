#include "xla_lite/backend/prepare.h"

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "verifier/verifier.h"
#include "xla_lite/backend/compile_options.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/passes/call_inliner.h"
#include "xla_lite/passes/dce.h"
#include "xla_lite/passes/dynamic/dynamic_padder.h"
#include "xla_lite/passes/shape_specializer.h"
#include "xla_lite/passes/spmd/collective_combiner.h"
#include "xla_lite/passes/spmd/collective_expander.h"
#include "xla_lite/passes/spmd/collective_overlapper.h"
#include "xla_lite/passes/tuple_simplifier.h"
#include "xla_lite/semantics/supported.h"

namespace xla_lite {

namespace {

absl::Status CheckOptions(const CompileOptions& options) {
  if (PlatformName(options.platform).empty())
    return absl::InvalidArgumentError("the platform is not one of Platform's");
  const int bits = options.vector_bits;
  if (bits != 0 && bits != 128 && bits != 256 && bits != 512) {
    return absl::InvalidArgumentError(
        absl::StrCat("expected vector_bits of 128, 256 or 512, got ", bits));
  }
  if (options.memory_limit.value_or(0) < 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        "expected a memory_limit of at least 0, got ", *options.memory_limit));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status PrepareToCompile(HloModule& module,
                              const CompileOptions& options) {
  XL_RETURN_IF_ERROR(CheckOptions(options));
  if (module.entry() != nullptr) module.RemoveUnreachableComputations();
  XL_RETURN_IF_ERROR(VerifyModule(module, {.runnable = true}));
  XL_ASSIGN_OR_RETURN(const bool is_refined, RefineShapes(module));
  XL_ASSIGN_OR_RETURN(const bool is_padded, PadDynamicShapes(module));
  if (is_refined || is_padded)
    XL_RETURN_IF_ERROR(VerifyModule(module, {.runnable = true}));
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* instruction : computation->Instructions()) {
      XL_RETURN_IF_ERROR(CheckComplete(*instruction));
    }
  }
  return absl::OkStatus();
}

absl::Status PrepareCommunication(HloModule& module, Platform platform) {
  const bool is_reference = platform == Platform::kInterpreter;
  if (DeviceCount(module) <= 1 || (platform != Platform::kCpu && !is_reference))
    return absl::OkStatus();
  if (!is_reference) {
    // Once it is an effect, a collective can no longer be dropped or moved.
    XL_RETURN_IF_ERROR(InlineCalls(module, {.force = true}).status());
    XL_RETURN_IF_ERROR(SimplifyTuples(module).status());
    XL_RETURN_IF_ERROR(RemoveDeadCode(module).status());
    XL_RETURN_IF_ERROR(CombineCollectives(module).status());
  }
  XL_RETURN_IF_ERROR(
      ExpandCollectives(module, {.by_definition = is_reference}).status());
  return is_reference ? absl::OkStatus() : OverlapCollectives(module).status();
}

PipelineOptions PipelineOptionsFor(const CompileOptions& options) {
  return {.pass_options = {.fast_math = options.fast_math,
                           .disabled_rules = options.disabled_rules,
                           .memory_limit = options.memory_limit},
          .dump_to = options.dump_to};
}

}  // namespace xla_lite
