#include "xla_lite/passes/call_inliner.h"

#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/inlining.h"

namespace xla_lite {

absl::StatusOr<bool> InlineCalls(HloModule& module,
                                 const CallInlinerOptions& options) {
  return InlineAll(module, HloOpcode::kCall, options.force);
}

XLA_LITE_REGISTER_PASS("call-inliner", "Replaces calls by their bodies.",
                       InlineCalls);

}  // namespace xla_lite
