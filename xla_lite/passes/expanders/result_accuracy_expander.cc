#include "xla_lite/passes/expanders/result_accuracy_expander.h"

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {

namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  if (op.Get(attr::kResultAccuracy) == ResultAccuracy()) return nullptr;
  const PrimitiveType type = op.element_type();
  const PrimitiveType wide =
      IsComplex(type) ? PrimitiveType::kC128 : PrimitiveType::kF64;
  if (type == wide) return nullptr;
  return b.Convert(b.Unary(op.opcode(), b.Convert(op.operand(0), wide)), type);
}

}  // namespace

absl::StatusOr<bool> ExpandResultAccuracies(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS(
    "result-accuracy-expander",
    "Computes functions that ask for accuracy in a wider type.",
    ExpandResultAccuracies);

}  // namespace xla_lite
