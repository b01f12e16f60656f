#include "xla_lite/passes/expanders/library_call_expander.h"

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/library_calls/library_calls.h"

namespace xla_lite {

namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& call, Builder& b) {
  if (!IsLibraryCall(call)) return nullptr;
  return BuildLibraryCall(call, call.operands(), b);
}

}  // namespace

absl::StatusOr<bool> ExpandLibraryCalls(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("library-call-expander",
                       "Rewrites TopK, oneDNN and LAPACK calls as plain HLO.",
                       ExpandLibraryCalls);

}  // namespace xla_lite
