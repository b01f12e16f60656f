#include "xla_lite/passes/precision/convert_mover.h"

#include <algorithm>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/analysis/lossless.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

bool Widens(const HloInstruction& x) {
  return x.opcode() == kConvert &&
         BitWidth(x.operand(0)->element_type()) < BitWidth(x.element_type());
}

// Whether each element of its operands appears once at most.
bool Rearranges(const HloInstruction& op) {
  constexpr HloOpcode kAll[] = {kConcatenate, kPad,   kReshape,
                                kReverse,     kSlice, kTranspose};
  return std::ranges::count(kAll, op.opcode()) > 0 &&
         !op.HasControlDependencies();
}

// Whether the constant `x` comes back from `type` as it is.
bool Survives(const HloInstruction& x, PrimitiveType type) {
  if (!x.Has(attr::kLiteral) || !x.shape().IsScalar() || IsComplex(type) ||
      !IsLossless(type, x.element_type()))
    return false;
  const Literal& value = x.Get(attr::kLiteral);
  return Literal::Scalar(
             x.element_type(),
             Literal::Scalar(type, value.GetDouble(0)).GetDouble(0)) == value;
}

absl::StatusOr<HloInstruction*> Move(HloInstruction& op, Builder& b) {
  std::vector<HloInstruction*> operands;
  if (op.opcode() == kConvert) {
    const HloInstruction& mover = *op.operand(0);
    if (BitWidth(op.element_type()) >= BitWidth(mover.element_type()) ||
        !Rearranges(mover) || mover.opcode() == kSlice ||
        mover.SoleUser() == nullptr)
      return nullptr;
    for (HloInstruction* x : mover.operands())
      operands.push_back(b.Convert(x, op.element_type()));
    return Rebuild(b, mover, Shape(op.element_type(), op.shape().dimensions()),
                   operands);
  }
  if (!Rearranges(op) || !Widens(*op.operand(0))) return nullptr;
  const PrimitiveType narrow = op.operand(0)->operand(0)->element_type();
  const auto is_widened = [&](const HloInstruction* x) {
    return Widens(*x) && x->operand(0)->element_type() == narrow &&
           x->SoleUser() != nullptr;
  };
  if (!std::ranges::all_of(op.operands(), [&](const HloInstruction* x) {
        return is_widened(x) || Survives(*x, narrow);
      }))
    return nullptr;
  for (HloInstruction* x : op.operands())
    operands.push_back(
        is_widened(x) ? x->operand(0)
                      : b.Scalar(narrow, x->Get(attr::kLiteral).GetDouble(0)));
  return b.Convert(
      Rebuild(b, op, Shape(narrow, op.shape().dimensions()), operands),
      op.element_type());
}

}  // namespace

absl::StatusOr<bool> MoveConverts(HloModule& module) {
  return RewriteInstructions(module, Move);
}

XLA_LITE_REGISTER_PASS(
    "convert-mover",
    "Moves conversions so that data moves in the narrower type.", MoveConverts);

}  // namespace xla_lite
