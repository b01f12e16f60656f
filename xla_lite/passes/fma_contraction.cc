#include "xla_lite/passes/fma_contraction.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

bool IsOwnProduct(const HloInstruction& x) {
  return x.opcode() == kMultiply && x.uses().size() == 1 && !x.IsRoot() &&
         !x.HasControlDependencies() && !x.HasSideEffect();
}

// Null unless `sum` can take a product in.
HloInstruction* Contract(Builder& b, const HloInstruction& sum) {
  const PrimitiveType type = sum.element_type();
  if ((sum.opcode() != kAdd && sum.opcode() != kSubtract) ||
      (type != PrimitiveType::kF32 && type != PrimitiveType::kF64) ||
      sum.HasSideEffect())
    return nullptr;
  const int64_t side = IsOwnProduct(*sum.operand(0)) ? 0 : 1;
  const HloInstruction& product = *sum.operand(side);
  if (!IsOwnProduct(product)) return nullptr;
  HloInstruction* factor = product.operand(0);
  HloInstruction* addend = sum.operand(1 - side);
  if (sum.opcode() == kSubtract) {
    HloInstruction*& subtracted = side == 0 ? addend : factor;
    subtracted = b.Op(kNegate, subtracted->shape(), {subtracted});
  }
  return b.Op(kFma, sum.shape(), {factor, product.operand(1), addend},
              sum.attributes());
}

}  // namespace

absl::StatusOr<bool> ContractMultiplyAdds(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation :
       CallGraph(module).SequentialComputations()) {
    bool contracted = false;
    for (HloInstruction* sum : computation->PostOrder()) {
      if (sum->removed()) continue;
      Builder b(*sum);
      HloInstruction* fma = Contract(b, *sum);
      XL_RETURN_IF_ERROR(b.status());
      if (fma == nullptr) continue;
      computation->ReplaceInstruction(sum, fma);
      contracted = true;
    }
    if (contracted) computation->SetOrder(computation->PostOrder());
    changed |= contracted;
  }
  return changed;
}

XLA_LITE_REGISTER_PASS("fma-contraction",
                       "Fuses a product with the one addition that uses it.",
                       ContractMultiplyAdds);

}  // namespace xla_lite
