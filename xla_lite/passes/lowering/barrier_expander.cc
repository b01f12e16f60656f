#include "xla_lite/passes/lowering/barrier_expander.h"

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {

absl::StatusOr<bool> RemoveBarriers(HloModule& module) {
  return ExpandOpcode(
      module, HloOpcode::kOptBarrier,
      [](HloInstruction& barrier, Builder&) { return barrier.operand(0); });
}

XLA_LITE_REGISTER_PASS("cse_barrier_expander", "Removes optimization barriers.",
                       RemoveBarriers);

}  // namespace xla_lite
