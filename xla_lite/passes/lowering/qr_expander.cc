#include "xla_lite/passes/lowering/qr_expander.h"

#include <string>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/library_calls/library_calls.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& call, Builder& b) {
  const std::string& target = call.Get(attr::kCustomCallTarget);
  if (target != "Qr" && target != "ProductOfElementaryHouseholderReflectors")
    return nullptr;
  return BuildLibraryCall(call, call.operands(), b);
}

}  // namespace

absl::StatusOr<bool> ExpandQrs(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kCustomCall, Expand);
}

XLA_LITE_REGISTER_PASS("qr_expander", "Rewrites QR factorizations as loops.",
                       ExpandQrs);

}  // namespace xla_lite
