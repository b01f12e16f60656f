#include "xla_lite/passes/lowering/comparison_expander.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/float_format.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& compare, Builder& b) {
  const PrimitiveType type = compare.operand(0)->element_type();
  const int bits = BitWidth(type);
  if (compare.Get(attr::kComparisonType) != ComparisonType::kTotalOrder ||
      !IsFloat(type) || !FloatFormatOf(type).has_sign ||
      SignedType(bits) == PrimitiveType::kInvalid)
    return nullptr;
  const auto key = [&](int64_t i) {
    HloInstruction* x = b.BitcastConvert(compare.operand(i), SignedType(bits));
    HloInstruction* signs =
        WithInteger(b, HloOpcode::kShiftRightArithmetic, x, bits - 1);
    return b.Binary(HloOpcode::kXor, x,
                    WithInteger(b, HloOpcode::kShiftRightLogical, signs, 1));
  };
  HloInstruction* left = key(0);
  return b.Compare(compare.Get(attr::kDirection), left, key(1));
}

}  // namespace

absl::StatusOr<bool> ExpandTotalOrders(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kCompare, Expand);
}

XLA_LITE_REGISTER_PASS(
    "comparison-expander",
    "Rewrites comparisons in the total order as ones of integers.",
    ExpandTotalOrders);

}  // namespace xla_lite
