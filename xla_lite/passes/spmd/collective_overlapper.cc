#include "xla_lite/passes/spmd/collective_overlapper.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/spmd/messages.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

class Postponer {
 public:
  Instructions Reorder(const Instructions& order) {
    for (HloInstruction* op : order) {
      if (CanWait(*op)) {
        waiting_.insert(op);
        (IsSendCall(*op) ? sends_ : others_).push_back(op);
        continue;
      }
      if (IsSendCall(*op) || op->HasSideEffect()) PlaceAll(sends_);
      if (!IsSendCall(*op) && op->HasSideEffect()) PlaceAll(others_);
      waiting_.insert(op);
      Place(op);
    }
    PlaceAll(sends_);
    PlaceAll(others_);
    return std::move(placed_);
  }

 private:
  bool CanWait(const HloInstruction& op) const {
    // That of a `recv` follows no send.
    if (IsReceiveCall(op)) return !op.control_predecessors().empty();
    if (op.opcode() == kDot || op.opcode() == kConvolution ||
        (!IsSendCall(op) && op.HasSideEffect()))
      return false;
    const auto waits = [&](const HloInstruction* x) {
      return waiting_.contains(x);
    };
    return std::ranges::any_of(op.operands(), waits) ||
           std::ranges::any_of(op.control_predecessors(), waits);
  }

  // With all that it needs first.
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

  void PlaceAll(Instructions& ops) {
    for (HloInstruction* op : ops) Place(op);
    ops.clear();
  }

  absl::flat_hash_set<const HloInstruction*> waiting_;
  Instructions sends_, others_, placed_;
};

}  // namespace

absl::StatusOr<bool> OverlapCollectives(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : module.NonFusionPostOrder()) {
    const Instructions before = computation->PostOrder();
    if (std::ranges::none_of(before, [](const HloInstruction* op) {
          return IsReceiveCall(*op);
        }))
      continue;
    const Instructions after = Postponer().Reorder(before);
    if (after == before) continue;
    computation->SetOrder(after);
    changed = true;
  }
  return changed;
}

XLA_LITE_REGISTER_PASS("collective-overlapper",
                       "Waits for collectives as late as possible.",
                       OverlapCollectives);

}  // namespace xla_lite
