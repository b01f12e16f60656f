#include "xla_lite/passes/expanders/conditional_to_select.h"

#include <algorithm>
#include <cstdint>
#include <set>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum HloOpcode;
using ComputationSet = std::set<const HloComputation*>;

bool CallsPerElement(HloOpcode opcode) {
  return opcode == kReduce || opcode == kReduceWindow || opcode == kScatter ||
         opcode == kSelectAndScatter || opcode == kSort;
}

// The computations that such operations call, directly or not.
ComputationSet Embedded(const std::vector<HloComputation*>& post_order) {
  ComputationSet embedded;
  for (auto it = post_order.rbegin(); it != post_order.rend(); ++it) {
    const bool is_embedded = embedded.contains(*it);
    for (const HloInstruction* op : (*it)->Instructions()) {
      if (!is_embedded && !CallsPerElement(op->opcode())) continue;
      embedded.insert(op->called_computations().begin(),
                      op->called_computations().end());
    }
  }
  return embedded;
}

// Whether running it needlessly does no harm and takes little time. `cheap`
// holds the computations of which that is true.
bool IsCheap(const HloInstruction& op, const ComputationSet& cheap) {
  const auto is_one_element = [](const Shape& leaf) {
    return leaf.IsArray() && leaf.ElementCount() == 1;
  };
  return op.opcode() != kWhile &&
         std::ranges::all_of(op.shape().Leaves(), is_one_element) &&
         std::ranges::all_of(op.called_computations(),
                             [&](const HloComputation* callee) {
                               return cheap.contains(callee);
                             }) &&
         !op.HasSideEffect();
}

// A select of values that may be tuples.
HloInstruction* Choose(Builder& b, const Shape& shape, HloInstruction* first,
                       HloInstruction* x, HloInstruction* y) {
  if (!shape.IsTuple())
    return b.Select(b.Broadcast(first, shape.dimensions()), x, y);
  Instructions parts;
  for (int64_t i = 0; i < shape.tuple_size(); ++i) {
    HloInstruction* part = b.GetTupleElement(x, i);
    parts.push_back(
        Choose(b, shape.tuple_shape(i), first, part, b.GetTupleElement(y, i)));
  }
  return b.Tuple(parts);
}

HloInstruction* AsSelects(const HloInstruction& conditional, Builder& b) {
  const ComputationSpan branches = conditional.called_computations();
  const auto run = [&](int64_t i) {
    return b.Call(branches[i], {conditional.operand(1 + i)});
  };
  HloInstruction* selector = conditional.operand(0);
  // An index that is out of range takes the last branch.
  HloInstruction* result = run(std::ssize(branches) - 1);
  for (int64_t i = std::ssize(branches) - 2; i >= 0; --i) {
    HloInstruction* taken = selector->element_type() == PrimitiveType::kPred
                                ? selector
                                : b.Compare(ComparisonDirection::kEq, selector,
                                            b.IntegerSplatLike(selector, i));
    result = Choose(b, conditional.shape(), taken, run(i), result);
  }
  return result;
}

}  // namespace

absl::StatusOr<bool> ConvertConditionalsToSelects(HloModule& module) {
  const std::vector<HloComputation*> post_order = module.PostOrder();
  const ComputationSet embedded = Embedded(post_order);
  ComputationSet cheap;
  for (const HloComputation* computation : post_order) {
    if (embedded.contains(computation) &&
        std::ranges::all_of(
            computation->Instructions(),
            [&](const HloInstruction* op) { return IsCheap(*op, cheap); })) {
      cheap.insert(computation);
    }
  }
  return ExpandInstructions(
      module,
      [&](HloInstruction& op, Builder& b) -> absl::StatusOr<HloInstruction*> {
        if (op.opcode() != kConditional || !embedded.contains(op.parent()) ||
            !IsCheap(op, cheap)) {
          return nullptr;
        }
        return AsSelects(op, b);
      });
}

XLA_LITE_REGISTER_PASS(
    "conditional-to-select",
    "Turns conditionals in reducers and comparators into selects.",
    ConvertConditionalsToSelects);

}  // namespace xla_lite
