#include "xla_lite/passes/canonical/conditional_canonicalizer.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/edits.h"

namespace xla_lite {
namespace {

void WrapParameter(HloComputation& branch) {
  HloInstruction* parameter = branch.parameter(0);
  SetTupleShape(parameter, Shape::Tuple({parameter->shape()}));
  parameter->ReplaceAllUsesWith(AddGetTupleElement(parameter, 0));
}

bool Canonicalize(HloInstruction* conditional) {
  const bool wraps_result = !conditional->shape().IsTuple();
  bool changed = wraps_result;
  for (int64_t i = 1; i < conditional->operand_count(); ++i) {
    const bool wraps_argument = !conditional->operand(i)->shape().IsTuple();
    if (!wraps_result && !wraps_argument) continue;
    HloComputation* branch = OwnCallee(conditional, i - 1);
    if (wraps_argument) {
      conditional->SetOperand(
          i, AddTuple(conditional->parent(), {conditional->operand(i)}));
      WrapParameter(*branch);
    }
    if (wraps_result) branch->set_root(AddTuple(branch, {branch->root()}));
    changed = true;
  }
  if (wraps_result) {
    SetTupleShape(conditional, Shape::Tuple({conditional->shape()}));
    conditional->ReplaceAllUsesWith(AddGetTupleElement(conditional, 0));
  }
  return changed;
}

}  // namespace

absl::StatusOr<bool> CanonicalizeConditionals(HloModule& module) {
  return RewriteUntilStable(module, HloOpcode::kConditional, Canonicalize);
}

XLA_LITE_REGISTER_PASS("conditional-canonicalizer",
                       "Makes conditionals take and give tuples.",
                       CanonicalizeConditionals);

}  // namespace xla_lite
