#include "xla_lite/passes/expanders/weak_order_expander.h"

#include <cmath>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {

namespace {

using enum ComparisonDirection;

HloInstruction* Canonical(Builder& b, HloInstruction* x) {
  // Some narrow types have a negative NaN, or none.
  if (BitWidth(x->element_type()) < 16) x = b.Convert(x, PrimitiveType::kF32);
  HloInstruction* zero = b.SplatLike(x, 0);
  HloInstruction* number = b.Select(b.Compare(kEq, x, zero), zero, x);
  HloInstruction* is_nan = b.Compare(kNe, x, x);
  return b.Select(is_nan, b.SplatLike(x, std::nan("")), number);
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  if (op.opcode() != HloOpcode::kCompare ||
      op.Get(attr::kComparisonType) != ComparisonType::kWeakOrder)
    return nullptr;
  HloInstruction* left = Canonical(b, op.operand(0));
  return b.Compare(op.Get(attr::kDirection), left, Canonical(b, op.operand(1)),
                   ComparisonType::kTotalOrder);
}

}  // namespace

absl::StatusOr<bool> ExpandWeakOrders(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS(
    "weak-order-expander",
    "Rewrites comparisons in the weak order as ones in the total order.",
    ExpandWeakOrders);

}  // namespace xla_lite
