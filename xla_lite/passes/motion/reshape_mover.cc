#include "xla_lite/passes/motion/reshape_mover.h"

#include <algorithm>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

bool IsUniform(const HloInstruction* x) {
  return (x->opcode() == kBroadcast ? x->operand(0) : x)->shape().IsScalar();
}

absl::StatusOr<HloInstruction*> Sink(HloInstruction& op, Builder& b) {
  if (!IsElementwise(op.opcode()) || op.opcode() == kCopy ||
      op.HasControlDependencies())
    return nullptr;
  const auto found =
      std::ranges::find_if(op.operands(), [](const HloInstruction* x) {
        return (x->opcode() == kReshape || x->opcode() == kTranspose) &&
               x->SoleUser() != nullptr && !IsUniform(x) &&
               !IsUniform(x->operand(0)) && x->operand(0)->shape().IsStatic();
      });
  if (found == op.operands().end()) return nullptr;
  const HloInstruction& mover = **found;
  const IntList& sizes = mover.operand(0)->shape().dimensions();
  const auto moves_alike = [&](const HloInstruction* x) {
    return x->opcode() == mover.opcode() &&
           x->operand(0)->shape().dimensions() == sizes &&
           x->operand(0)->shape().IsStatic() &&
           x->Get(attr::kDimensions) == mover.Get(attr::kDimensions);
  };
  if (!std::ranges::all_of(op.operands(), [&](const HloInstruction* x) {
        return IsUniform(x) || moves_alike(x);
      }))
    return nullptr;
  std::vector<HloInstruction*> operands;
  for (HloInstruction* x : op.operands())
    operands.push_back(x->shape().IsScalar() ? x
                       : moves_alike(x) ? x->operand(0)
                                        : b.Broadcast(x->operand(0), sizes));
  return Rebuild(b, mover, op.shape(),
                 {Rebuild(b, op, Shape(op.element_type(), sizes), operands)});
}

}  // namespace

absl::StatusOr<bool> MoveReshapes(HloModule& module) {
  return RewriteInstructions(module, Sink);
}

XLA_LITE_REGISTER_PASS(
    "reshape-mover",
    "Sinks reshapes and transposes below elementwise operations.",
    MoveReshapes);

}  // namespace xla_lite
