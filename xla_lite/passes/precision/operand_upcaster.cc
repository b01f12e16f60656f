#include "xla_lite/passes/precision/operand_upcaster.h"

#include <algorithm>

#include "absl/status/statusor.h"
#include "xla_lite/analysis/lossless.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/retyping.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Upcast(HloInstruction& op, Builder& b) {
  const PrimitiveType type = op.element_type();
  const auto has_it = [&](const HloInstruction* x) {
    return x->element_type() == type;
  };
  const auto fits = [&](const HloInstruction* x) {
    return IsLossless(x->element_type(), type);
  };
  if (!NaturalProductType(op) || std::ranges::all_of(op.operands(), has_it) ||
      !std::ranges::all_of(op.operands(), fits))
    return nullptr;
  return Rebuild(
      b, op, op.shape(),
      {b.Convert(op.operand(0), type), b.Convert(op.operand(1), type)});
}

}  // namespace

absl::StatusOr<bool> UpcastOperands(HloModule& module) {
  return ExpandInstructions(module, Upcast);
}

XLA_LITE_REGISTER_PASS(
    "operand_upcaster",
    "Converts the operands of products to their wider result's type.",
    UpcastOperands);

}  // namespace xla_lite
