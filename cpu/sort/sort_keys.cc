#include "cpu/sort/sort_keys.h"

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cpu/sort/comparator_keys.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite::cpu {

namespace {

// The array of the values that `key` takes for the elements of the sort. This
// recurses through the comparator, which is known to be small.
HloInstruction* ComputeForAll(
    Builder& b, const HloInstruction& sort, const HloInstruction* key,
    absl::flat_hash_map<const HloInstruction*, HloInstruction*>& done) {
  if (key->opcode() == HloOpcode::kParameter) {
    return sort.operand(key->Get(attr::kParameterNumber) / 2);
  }
  if (const auto found = done.find(key); found != done.end())
    return found->second;
  const IntList& sizes = sort.operand(0)->shape().dimensions();
  if (key->opcode() == HloOpcode::kConstant) {
    return done[key] = b.Broadcast(b.Constant(key->Get(attr::kLiteral)), sizes);
  }
  std::vector<HloInstruction*> operands;
  for (const HloInstruction* operand : key->operands()) {
    operands.push_back(ComputeForAll(b, sort, operand, done));
  }
  return done[key] = b.Op(key->opcode(), Shape(key->element_type(), sizes),
                          operands, key->attributes());
}

// Orders `operands` by `keys`, which are those at `positions`.
absl::StatusOr<HloComputation*> AddComparator(
    HloModule& module, InstructionSpan operands,
    const std::vector<ComparatorKey>& keys, IntSpan positions) {
  HloComputation* comparator = module.AddComputation("by_keys");
  Builder b(comparator);
  for (const HloInstruction* operand : operands) {
    b.Parameter(Shape::Scalar(operand->element_type()), "first");
    b.Parameter(Shape::Scalar(operand->element_type()), "second");
  }
  HloInstruction* result = nullptr;
  for (size_t i = keys.size(); i-- > 0;) {
    const auto compare = [&](ComparisonDirection direction) {
      return b.Compare(direction, comparator->parameter(2 * positions[i]),
                       comparator->parameter(2 * positions[i] + 1),
                       keys[i].total_order ? ComparisonType::kTotalOrder
                                           : ComparisonType::kDefault);
    };
    HloInstruction* before =
        compare(keys[i].descending ? ComparisonDirection::kGt
                                   : ComparisonDirection::kLt);
    result = result == nullptr
                 ? before
                 : b.Select(compare(ComparisonDirection::kEq), result, before);
  }
  XL_RETURN_IF_ERROR(b.status());
  comparator->set_root(result);
  return comparator;
}

absl::StatusOr<bool> Rewrite(HloInstruction& sort) {
  if (sort.HasControlDependencies()) return false;
  const std::optional<std::vector<ComparatorKey>> keys =
      FindComparatorKeys(*sort.callee());
  if (!keys) return false;
  std::vector<bool> kept = FindReadResults(sort);
  bool computes_keys = false;
  for (const ComparatorKey& key : *keys) {
    if (key.value->opcode() == HloOpcode::kParameter) {
      kept[key.value->Get(attr::kParameterNumber) / 2] = true;
    } else {
      computes_keys = true;
    }
  }
  IntList old_positions;
  std::vector<HloInstruction*> operands;
  for (int64_t i = 0; i < sort.operand_count(); ++i) {
    if (!kept[i]) continue;
    old_positions.push_back(i);
    operands.push_back(sort.operand(i));
  }
  if (!computes_keys && std::ssize(operands) == sort.operand_count())
    return false;

  Builder b(sort);
  absl::flat_hash_map<const HloInstruction*, HloInstruction*> done;
  IntList key_positions;
  for (const ComparatorKey& key : *keys) {
    if (key.value->opcode() == HloOpcode::kParameter) {
      key_positions.push_back(
          IndexOf(old_positions, key.value->Get(attr::kParameterNumber) / 2));
    } else {
      key_positions.push_back(std::ssize(operands));
      operands.push_back(ComputeForAll(b, sort, key.value, done));
    }
  }
  XL_RETURN_IF_ERROR(b.status());
  HloComputation& computation = *sort.parent();
  XL_ASSIGN_OR_RETURN(
      HloComputation * comparator,
      AddComparator(*computation.parent(), operands, *keys, key_positions));

  // Results keep their layouts, which a bitcast may observe.
  const std::vector<Shape> old_shapes = sort.shape().Leaves();
  std::vector<Shape> shapes;
  for (size_t i = 0; i < operands.size(); ++i) {
    shapes.push_back(i < old_positions.size() ? old_shapes[old_positions[i]]
                                              : operands[i]->shape());
  }
  // These describe the old operands.
  AttributeMap attributes = sort.attributes();
  attributes.Erase(attr::kSharding);
  attributes.Erase(attr::kOrigin);
  HloInstruction* sorted = b.Op(
      HloOpcode::kSort, shapes.size() == 1 ? shapes[0] : Shape::Tuple(shapes),
      operands, std::move(attributes), {comparator});
  XL_RETURN_IF_ERROR(b.status());
  const auto result = [&](int64_t old_position) {
    if (shapes.size() == 1) return sorted;
    const int64_t i = IndexOf(old_positions, old_position);
    return b.Op(HloOpcode::kGetTupleElement, shapes[i], {sorted},
                AttributeMap().Set(attr::kIndex, i));
  };

  if (std::ssize(old_positions) < sort.operand_count()) {
    for (HloInstruction* user : sort.Users()) {
      XL_ASSIGN_OR_RETURN(HloInstruction * value,
                          b.Finish(result(user->Get(attr::kIndex))));
      computation.ReplaceInstruction(user, value);
    }
    return true;
  }
  std::vector<HloInstruction*> results;
  for (int64_t i : old_positions) results.push_back(result(i));
  XL_ASSIGN_OR_RETURN(
      HloInstruction * value,
      b.Finish(sort.shape().IsTuple()
                   ? b.Op(HloOpcode::kTuple, sort.shape(), results)
                   : results[0]));
  computation.ReplaceInstruction(&sort, value);
  return true;
}

}  // namespace

absl::StatusOr<bool> ComputeSortKeys(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : module.NonFusionPostOrder()) {
    for (HloInstruction* instruction : computation->PostOrder()) {
      if (instruction->removed() || instruction->opcode() != HloOpcode::kSort)
        continue;
      if (instruction->uses().empty() && !instruction->IsRoot()) continue;
      XL_ASSIGN_OR_RETURN(const bool rewritten, Rewrite(*instruction));
      changed |= rewritten;
    }
  }
  if (changed) module.RemoveUnreachableComputations();
  return changed;
}

XLA_LITE_REGISTER_PASS(
    "cpu-sort-keys",
    "Computes the keys of a sort ahead of it, once per element.",
    ComputeSortKeys);

}  // namespace xla_lite::cpu
