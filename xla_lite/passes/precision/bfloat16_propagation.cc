#include "xla_lite/passes/precision/bfloat16_propagation.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/retyping.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

using enum HloOpcode;
constexpr PrimitiveType kNarrow = PrimitiveType::kBF16;

// Whether rounding its result is the same as rounding its f32 operands.
bool CommutesWithRounding(const HloInstruction& op) {
  constexpr HloOpcode kMonotonic[] = {kAbs,     kClamp,  kMaximum,
                                      kMinimum, kNegate, kSelect};
  if (op.element_type() != PrimitiveType::kF32 || op.HasControlDependencies() ||
      op.Has(attr::kUnknownFields))
    return false;
  return MovedOperandCount(op) > 0 ||
         (std::ranges::count(kMonotonic, op.opcode()) > 0 &&
          !IsComplex(op.operand(0)->element_type()));
}

absl::StatusOr<bool> Propagate(HloComputation& computation) {
  const std::vector<HloInstruction*> order = computation.PostOrder();
  // The narrow twin of each value that gets one.
  absl::flat_hash_map<const HloInstruction*, HloInstruction*> twins;
  const auto rounds = [](const HloInstruction& op) {
    return op.opcode() == kConvert && op.element_type() == kNarrow;
  };
  for (const HloInstruction* op : std::views::reverse(order)) {
    if (CommutesWithRounding(*op) && !op->IsRoot() && !op->uses().empty() &&
        std::ranges::all_of(op->uses(), [&](const HloUse& use) {
          return rounds(*use.user) || twins.contains(use.user);
        }))
      twins[op] = nullptr;
  }
  const absl::flat_hash_map<const HloInstruction*, HloInstruction*> chosen =
      twins;
  for (HloInstruction* op : order) {
    if (!chosen.contains(op)) continue;
    Builder b(*op);
    std::vector<HloInstruction*> operands = op->operands();
    for (HloInstruction*& x : operands) {
      if (x->element_type() != PrimitiveType::kF32) continue;
      HloInstruction*& twin = twins[x];
      if (twin == nullptr)
        twin =
            x->opcode() == kConvert && x->operand(0)->element_type() == kNarrow
                ? x->operand(0)
                : b.Convert(x, kNarrow);
      x = twin;
    }
    XL_ASSIGN_OR_RETURN(
        twins[op],
        b.Finish(b.Op(op->opcode(), op->shape().WithElementType(kNarrow),
                      operands, op->attributes())));
  }
  for (HloInstruction* op : order) {
    if (!op->removed() && rounds(*op) && chosen.contains(op->operand(0)))
      ReplaceKeepingLayout(op, twins[op->operand(0)]);
  }
  return !chosen.empty();
}

}  // namespace

absl::StatusOr<bool> PropagateBfloat16(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : module.NonFusionPostOrder()) {
    for (bool again = true; again; changed |= again) {
      XL_ASSIGN_OR_RETURN(again, Propagate(*computation));
    }
  }
  return changed;
}

XLA_LITE_REGISTER_PASS("bfloat16-propagation",
                       "Narrows f32 values to bf16 where no result can tell.",
                       PropagateBfloat16);

}  // namespace xla_lite
