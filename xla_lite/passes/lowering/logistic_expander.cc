#include "xla_lite/passes/lowering/logistic_expander.h"

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& logistic, Builder& b) {
  HloInstruction* x = b.Convert(
      logistic.operand(0), AtLeastF32(logistic.operand(0)->element_type()));
  HloInstruction* one = b.SplatLike(x, 1);
  HloInstruction* power = b.Op(
      HloOpcode::kExponential, {b.Unary(HloOpcode::kNegate, x)},
      AttributeMap().CopyFrom(logistic.attributes(), attr::kResultAccuracy));
  return b.Convert(b.Divide(one, b.Add(one, power)), logistic.element_type());
}

}  // namespace

absl::StatusOr<bool> ExpandLogistics(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kLogistic, Expand);
}

XLA_LITE_REGISTER_PASS("logistic-expander",
                       "Rewrites logistic in terms of exponential.",
                       ExpandLogistics);

}  // namespace xla_lite
