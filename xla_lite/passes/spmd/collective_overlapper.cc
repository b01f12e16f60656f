#include "xla_lite/passes/spmd/collective_overlapper.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/spmd/messages.h"
#include "xla_lite/passes/spmd/reordering.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

bool IsHeavy(const HloInstruction& op) {
  return op.opcode() == kDot || op.opcode() == kConvolution ||
         op.opcode() == kWhile;
}

// That of a `recv` follows no send.
bool IsWaitForCollective(const HloInstruction& op) {
  return IsReceiveCall(op) && !op.control_predecessors().empty();
}

class Postponer {
 public:
  explicit Postponer(const Instructions& order) : reordering_(order) {}

  Instructions Reorder(const Instructions& order) {
    // What is made from parameters and constants with no heavy work.
    absl::flat_hash_set<const HloInstruction*> at_hand;
    absl::flat_hash_map<const HloInstruction*, HloInstruction*> next_sends;
    const HloInstruction* last_send = nullptr;
    for (HloInstruction* op : order) {
      const bool is_at_hand =
          op->control_predecessors().empty() &&
          std::ranges::all_of(op->operands(), [&](const HloInstruction* x) {
            return at_hand.contains(x);
          });
      if (is_at_hand && !IsHeavy(*op) && !op->HasSideEffect())
        at_hand.insert(op);
      if (IsSendCall(*op) && is_at_hand && last_send != nullptr)
        next_sends[last_send] = op;
      if (op->HasSideEffect() && !IsWaitForCollective(*op))
        last_send =
            IsSendCall(*op) && op->HasControlDependencies() ? op : nullptr;
    }
    for (HloInstruction* op : order) {
      if (CanWait(*op)) {
        (IsSendCall(*op) ? sends_ : others_).push_back(op);
        continue;
      }
      if (IsSendCall(*op) || op->HasSideEffect()) PlaceAll(sends_);
      if (!IsSendCall(*op) && op->HasSideEffect()) PlaceAll(others_);
      reordering_.Place(op);
      if (const auto next = next_sends.find(op);
          next != next_sends.end() && next->second->HasControlDependencies())
        reordering_.Place(next->second);
    }
    PlaceAll(sends_);
    PlaceAll(others_);
    return reordering_.order();
  }

 private:
  bool CanWait(const HloInstruction& op) const {
    if (IsReceiveCall(op)) return IsWaitForCollective(op);
    if (IsHeavy(op) || (!IsSendCall(op) && op.HasSideEffect())) return false;
    const auto waits = [&](const HloInstruction* x) {
      return reordering_.IsWaiting(x);
    };
    return std::ranges::any_of(op.operands(), waits) ||
           std::ranges::any_of(op.control_predecessors(), waits);
  }

  void PlaceAll(Instructions& ops) {
    for (HloInstruction* op : ops) reordering_.Place(op);
    ops.clear();
  }

  Instructions sends_, others_;
  Reordering reordering_;
};

}  // namespace

absl::StatusOr<bool> OverlapCollectives(HloModule& module) {
  return ReorderWhereMessagesAre(module, [](const Instructions& order) {
    return Postponer(order).Reorder(order);
  });
}

XLA_LITE_REGISTER_PASS("collective-overlapper",
                       "Waits for collectives as late as possible.",
                       OverlapCollectives);

}  // namespace xla_lite
