#ifndef XLA_LITE_PASSES_SPMD_REORDERING_H_
#define XLA_LITE_PASSES_SPMD_REORDERING_H_

#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "xla_lite/ir/instruction.h"

namespace xla_lite {

// Builds a new order of a computation's instructions.
class Reordering {
 public:
  explicit Reordering(InstructionSpan all) : waiting_(all.begin(), all.end()) {}

  bool IsWaiting(const HloInstruction* op) const {
    return waiting_.contains(op);
  }
  const std::vector<HloInstruction*>& order() const { return placed_; }

  // Appends it, after all that it needs, unless it has a place.
  void Place(HloInstruction* first) {
    std::vector<std::pair<HloInstruction*, bool>> stack = {{first, false}};
    while (!stack.empty()) {
      const auto [op, is_ready] = stack.back();
      stack.pop_back();
      if (!waiting_.contains(op)) continue;
      if (is_ready) {
        waiting_.erase(op);
        placed_.push_back(op);
        continue;
      }
      stack.emplace_back(op, true);
      for (const auto* earlier :
           {&op->control_predecessors(), &op->operands()}) {
        for (auto x = earlier->rbegin(); x != earlier->rend(); ++x)
          stack.emplace_back(*x, false);
      }
    }
  }

 private:
  absl::flat_hash_set<const HloInstruction*> waiting_;
  std::vector<HloInstruction*> placed_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_REORDERING_H_
