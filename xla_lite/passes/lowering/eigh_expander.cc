#include "xla_lite/passes/lowering/eigh_expander.h"

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/library_calls/library_calls.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& call, Builder& b) {
  if (call.Get(attr::kCustomCallTarget) != "Eigh") return nullptr;
  return BuildLibraryCall(call, call.operands(), b);
}

}  // namespace

absl::StatusOr<bool> ExpandEighs(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kCustomCall, Expand);
}

XLA_LITE_REGISTER_PASS("eigh_expander",
                       "Rewrites symmetric eigenproblems as loops.",
                       ExpandEighs);

}  // namespace xla_lite
