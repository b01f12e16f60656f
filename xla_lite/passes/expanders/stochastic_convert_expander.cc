#include "xla_lite/passes/expanders/stochastic_convert_expander.h"

#include <cmath>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  if (op.opcode() != kStochasticConvert) return nullptr;
  if (!IsInteger(op.element_type())) {
    return UnsupportedAt(
        op, "stochastic-convert is supported only to integer types");
  }
  HloInstruction* random = op.operand(1);
  HloInstruction* x =
      b.Convert(op.operand(0), AtLeastF32(op.operand(0)->element_type()));
  HloInstruction* magnitude = b.Unary(kAbs, x);
  HloInstruction* whole = b.Unary(kFloor, magnitude);
  HloInstruction* threshold =
      b.Op(kMultiply,
           {b.Subtract(magnitude, whole),
            b.SplatLike(x, std::ldexp(1.0, BitWidth(random->element_type())))});
  HloInstruction* up = b.Compare(ComparisonDirection::kLt, random,
                                 b.Convert(threshold, random->element_type()));
  HloInstruction* rounded = b.Select(up, b.Unary(kCeil, magnitude), whole);
  return b.Convert(b.Multiply(b.Unary(kSign, x), rounded), op.element_type());
}

}  // namespace

absl::StatusOr<bool> ExpandStochasticConverts(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("stochastic_convert_decomposer",
                       "Rewrites stochastic-convert as elementwise operations.",
                       ExpandStochasticConverts);

}  // namespace xla_lite
