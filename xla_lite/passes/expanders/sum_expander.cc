#include "xla_lite/passes/expanders/sum_expander.h"

#include <cstdint>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/conventions.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

bool IsHalf(PrimitiveType type) {
  return IsFloat(type) && BitWidth(type) == 16;
}

bool Sums(const HloInstruction& op) {
  return (op.opcode() == HloOpcode::kReduce ||
          op.opcode() == HloOpcode::kReduceWindow) &&
         IsSum(*op.callee());
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  if (!Sums(op) || op.HasSideEffect() ||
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

absl::StatusOr<bool> ExpandKeepingSumsWide(HloModule& module,
                                           RewriteFunction expand) {
  XL_ASSIGN_OR_RETURN(const bool had_sums, ExpandSums(module));
  absl::flat_hash_set<const HloComputation*> reducers;
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* op : computation->Instructions()) {
      if (Sums(*op)) reducers.insert(op->callee());
    }
  }
  XL_ASSIGN_OR_RETURN(
      const bool expanded,
      ExpandInstructions(module,
                         [&](HloInstruction& op,
                             Builder& b) -> absl::StatusOr<HloInstruction*> {
                           if (IsHalf(op.element_type()) &&
                               reducers.contains(op.parent()))
                             return nullptr;
                           return expand(op, b);
                         }));
  return had_sums || expanded;
}

XLA_LITE_REGISTER_PASS("sum-expander",
                       "Rewrites sums as single ones, in at least f32.",
                       ExpandSums);

}  // namespace xla_lite
