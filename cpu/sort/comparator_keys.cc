#include "cpu/sort/comparator_keys.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/literal.h"

namespace xla_lite::cpu {

namespace {

// These bound the work, which is quadratic in one and exponential in the other.
constexpr int64_t kMaxInstructions = 400;
constexpr size_t kMaxKeys = 8;

// Which of the two elements a value depends on.
enum Sides : uint8_t { kNeither = 0, kFirst = 1, kSecond = 2, kBoth = 3 };

// Indexes the outcomes of comparing a key of the first element with the same
// key of the second.
enum Outcome : uint8_t { kLess, kEqual, kGreater, kOutcomes };

bool Holds(ComparisonDirection direction, int64_t a, int64_t b) {
  using enum ComparisonDirection;
  if (a == b) return direction == kEq || direction == kLe || direction == kGe;
  if (a < b) return direction == kNe || direction == kLe || direction == kLt;
  return direction == kNe || direction == kGe || direction == kGt;
}

struct Node {
  const HloInstruction* instruction;
  std::vector<int> operands;  // As indices of nodes.
  int sides = kNeither;
  // The first node that is the same function, of either element.
  int function = 0;
  // The key that it compares between the two elements, if it does.
  int key = -1;
};

class Analysis {
 public:
  // Returns false if the instruction is beyond this analysis.
  bool Add(const HloInstruction& instruction) {
    const HloOpcode opcode = instruction.opcode();
    if (!instruction.shape().IsScalar()) return false;
    Node node = {&instruction};
    for (const HloInstruction* operand : instruction.operands()) {
      node.operands.push_back(index_.at(operand));
      node.sides |= nodes_[node.operands.back()].sides;
    }
    if (opcode == HloOpcode::kParameter) {
      node.sides =
          instruction.Get(attr::kParameterNumber) % 2 == 0 ? kFirst : kSecond;
    } else if (opcode == HloOpcode::kConstant) {
      if (!instruction.Has(attr::kLiteral)) return false;
    } else if (!IsElementwise(opcode) && opcode != HloOpcode::kBitcastConvert) {
      return false;
    }
    while (node.function < std::ssize(nodes_) &&
           !IsSameFunction(nodes_[node.function], node)) {
      ++node.function;
    }
    if (node.sides == kBoth && !MatchKey(node) && !IsLogic(node)) return false;
    index_[&instruction] = static_cast<int>(nodes_.size());
    nodes_.push_back(node);
    return true;
  }

  std::optional<std::vector<ComparatorKey>> FindOrder(
      const HloInstruction* root) {
    const int result = index_.at(root);
    if (nodes_[result].sides != kBoth || keys_.size() > kMaxKeys)
      return std::nullopt;
    std::vector<IntList>
        before;  // The outcomes for which the first goes first.
    std::vector<IntList> not_before;
    const IntList choices(keys_.size(), kOutcomes);
    IntList outcomes(keys_.size());
    do {
      (Evaluate(outcomes, result) ? before : not_before).push_back(outcomes);
    } while (NextIndex(choices, outcomes));

    // A key comes next if it decides all cases in which those so far tie.
    std::vector<ComparatorKey> order;
    const auto take_if_decisive = [&](size_t key, bool descending) {
      const auto wins = [&](const IntList& o) {
        return o[key] == (descending ? kGreater : kLess);
      };
      const auto loses = [&](const IntList& o) {
        return o[key] == (descending ? kLess : kGreater);
      };
      if (std::ranges::none_of(before, wins) ||
          std::ranges::any_of(before, loses) ||
          std::ranges::any_of(not_before, wins)) {
        return false;
      }
      std::erase_if(before, wins);
      std::erase_if(not_before, loses);
      order.push_back({keys_[key].value, keys_[key].total_order, descending});
      return true;
    };
    while (!before.empty()) {
      size_t key = 0;
      while (key < keys_.size() && !take_if_decisive(key, false) &&
             !take_if_decisive(key, true)) {
        ++key;
      }
      if (key == keys_.size()) return std::nullopt;
    }
    if (order.empty()) return std::nullopt;
    return order;
  }

 private:
  bool IsSameFunction(const Node& a, const Node& b) const {
    const HloInstruction& x = *a.instruction;
    const HloInstruction& y = *b.instruction;
    if (x.opcode() != y.opcode() || x.element_type() != y.element_type())
      return false;
    if (x.opcode() == HloOpcode::kParameter) {
      return x.Get(attr::kParameterNumber) / 2 ==
             y.Get(attr::kParameterNumber) / 2;
    }
    return a.sides != kBoth && b.sides != kBoth &&
           x.attributes().Equivalent(y.attributes()) &&
           std::ranges::equal(a.operands, b.operands, [&](int i, int j) {
             return nodes_[i].function == nodes_[j].function;
           });
  }

  bool MatchKey(Node& node) {
    if (node.instruction->opcode() != HloOpcode::kCompare) return false;
    const Node& a = nodes_[node.operands[0]];
    const Node& b = nodes_[node.operands[1]];
    const PrimitiveType type = a.instruction->element_type();
    if (a.sides == kBoth || a.function != b.function || IsComplex(type) ||
        node.instruction->Get(attr::kComparisonType) ==
            ComparisonType::kWeakOrder)
      return false;
    const bool total_order =
        IsFloat(type) && node.instruction->Get(attr::kComparisonType) ==
                             ComparisonType::kTotalOrder;
    const auto found =
        std::ranges::find_if(keys_, [&](const ComparatorKey& key) {
          return nodes_[index_.at(key.value)].function == a.function &&
                 key.total_order == total_order;
        });
    node.key = static_cast<int>(found - keys_.begin());
    if (found == keys_.end())
      keys_.push_back({(a.sides == kFirst ? a : b).instruction, total_order});
    return true;
  }

  // Whether it combines results of comparing keys, and constants.
  bool IsLogic(const Node& node) const {
    for (int i : node.operands) {
      const HloInstruction& operand = *nodes_[i].instruction;
      if (operand.element_type() != PrimitiveType::kPred ||
          (nodes_[i].sides != kBoth &&
           operand.opcode() != HloOpcode::kConstant)) {
        return false;
      }
    }
    using enum HloOpcode;
    const HloOpcode opcode = node.instruction->opcode();
    return opcode == kAnd || opcode == kOr || opcode == kXor ||
           opcode == kNot || opcode == kSelect || opcode == kCompare;
  }

  bool Evaluate(const IntList& outcomes, int result) const {
    IntList values(nodes_.size());
    for (int i = 0; i <= result; ++i)
      values[i] = EvaluateNode(nodes_[i], outcomes, values);
    return values[result] != 0;
  }

  bool EvaluateNode(const Node& node, const IntList& outcomes,
                    const IntList& values) const {
    const HloInstruction& instruction = *node.instruction;
    if (instruction.opcode() == HloOpcode::kConstant) {
      return instruction.element_type() == PrimitiveType::kPred &&
             instruction.Get(attr::kLiteral).GetInteger(0) != 0;
    }
    if (node.sides != kBoth) return false;
    const auto operand = [&](int i) {
      if (node.key < 0) return values[node.operands[i]];
      return nodes_[node.operands[i]].sides == kFirst ? outcomes[node.key]
                                                      : int64_t{kEqual};
    };
    switch (instruction.opcode()) {
      case HloOpcode::kAnd:
        return operand(0) && operand(1);
      case HloOpcode::kOr:
        return operand(0) || operand(1);
      case HloOpcode::kXor:
        return operand(0) != operand(1);
      case HloOpcode::kNot:
        return !operand(0);
      case HloOpcode::kSelect:
        return operand(operand(0) ? 1 : 2);
      default:
        return Holds(instruction.Get(attr::kDirection), operand(0), operand(1));
    }
  }

  std::vector<Node> nodes_;
  absl::flat_hash_map<const HloInstruction*, int> index_;
  std::vector<ComparatorKey> keys_;
};

}  // namespace

std::optional<std::vector<ComparatorKey>> FindComparatorKeys(
    const HloComputation& comparator) {
  if (comparator.instruction_count() > kMaxInstructions) return std::nullopt;
  Analysis analysis;
  for (const HloInstruction* instruction : comparator.PostOrder()) {
    if (!analysis.Add(*instruction)) return std::nullopt;
  }
  return analysis.FindOrder(comparator.root());
}

std::vector<bool> FindReadResults(const HloInstruction& sort) {
  std::vector<bool> read(sort.operand_count(), sort.IsRoot());
  for (const HloUse& use : sort.uses()) {
    if (use.user->opcode() != HloOpcode::kGetTupleElement)
      return std::vector(read.size(), true);
    read[use.user->Get(attr::kIndex)] = true;
  }
  return read;
}

}  // namespace xla_lite::cpu
