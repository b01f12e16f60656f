#include "gpu/passes/tf32.h"

#include <algorithm>

#include "absl/status/statusor.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite::gpu {

absl::StatusOr<bool> MarkTf32(HloModule& module) {
  bool changed = false;
  for (const HloComputation* computation : module.Computations()) {
    for (HloInstruction* op : computation->Instructions()) {
      if ((op->opcode() != HloOpcode::kDot &&
           op->opcode() != HloOpcode::kConvolution) ||
          ComponentType(op->element_type()) != PrimitiveType::kF32 ||
          op->Get(attr::kDotAlgorithm) != DotAlgorithm::kUnset ||
          MayUseTf32(*op) ||
          std::ranges::count(op->Get(attr::kOperandPrecision),
                             Precision::kHighest) > 0)
        continue;
      op->Set(attr::kOperandPrecision, {Precision::kHigh, Precision::kHigh});
      changed = true;
    }
  }
  return changed;
}

XLA_LITE_REGISTER_PASS("gpu-tf32", "Marks the products that may use TF32.",
                       MarkTf32);

}  // namespace xla_lite::gpu
