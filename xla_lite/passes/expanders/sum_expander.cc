#include "xla_lite/passes/expanders/sum_expander.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/conventions.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

bool IsHalf(PrimitiveType type) {
  return IsFloat(type) && BitWidth(type) == 16;
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  if ((op.opcode() != HloOpcode::kReduce &&
       op.opcode() != HloOpcode::kReduceWindow) ||
      !IsSum(*op.callee()) || op.HasSideEffect() ||
      !(op.shape().IsTuple() || IsHalf(op.element_type())))
    return nullptr;
  const int64_t count = op.operand_count() / 2;
  AttributeMap attributes = op.attributes();
  attributes.Erase(attr::kSharding).Erase(attr::kOrigin);
  Instructions sums;
  for (const Shape& result : op.shape().Leaves()) {
    const int64_t i = std::ssize(sums);
    const PrimitiveType type = IsHalf(result.element_type())
                                   ? PrimitiveType::kF32
                                   : result.element_type();
    HloInstruction* sum =
        b.Op(op.opcode(),
             {b.Convert(op.operand(i), type),
              b.Convert(op.operand(count + i), type)},
             attributes, {b.BinaryComputation(HloOpcode::kAdd, type)});
    sums.push_back(b.Convert(sum, result.element_type()));
  }
  return op.shape().IsTuple() ? b.Tuple(sums) : sums[0];
}

}  // namespace

absl::StatusOr<bool> ExpandSums(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("sum-expander",
                       "Rewrites sums as single ones, in at least f32.",
                       ExpandSums);

}  // namespace xla_lite
