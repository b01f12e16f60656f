#include "xla_lite/passes/precision/fp_conversion_simplifier.h"

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

bool ConvertsFloats(const HloInstruction& op) {
  return op.opcode() == HloOpcode::kConvert && IsFloat(op.element_type()) &&
         IsFloat(op.operand(0)->element_type());
}

absl::StatusOr<HloInstruction*> Collapse(HloInstruction& op, Builder& b) {
  if (!ConvertsFloats(op) || !ConvertsFloats(*op.operand(0))) return nullptr;
  return b.Convert(op.operand(0)->operand(0), op.element_type());
}

}  // namespace

absl::StatusOr<bool> SimplifyFloatConversions(HloModule& module) {
  return RewriteInstructions(module, Collapse);
}

XLA_LITE_REGISTER_PASS(
    "simplify-fp-conversions",
    "Collapses chains of float conversions, and their roundings.",
    SimplifyFloatConversions);

}  // namespace xla_lite
