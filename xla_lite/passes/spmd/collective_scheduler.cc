#include "xla_lite/passes/spmd/collective_scheduler.h"

#include <algorithm>
#include <cstdint>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/spmd/messages.h"
#include "xla_lite/passes/spmd/reordering.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/semantics/matrix_builder.h"

namespace xla_lite {
namespace {

bool IsHeavy(const HloInstruction& op) {
  return op.opcode() == HloOpcode::kDot ||
         op.opcode() == HloOpcode::kConvolution ||
         (op.opcode() == HloOpcode::kFusion && op.Has(attr::kRows));
}

Instructions Interleave(const Instructions& order) {
  Instructions effects;
  // For each instruction, how many effects must come before it or are it.
  absl::flat_hash_map<const HloInstruction*, int64_t> needs;
  const auto most = [&](InstructionSpan earlier) {
    int64_t count = 0;
    for (const HloInstruction* x : earlier)
      count = std::max(count, needs.at(x));
    return count;
  };
  for (HloInstruction* op : order) {
    if (op->HasSideEffect()) effects.push_back(op);
    needs.emplace(op, op->HasSideEffect()
                          ? std::ssize(effects)
                          : std::max(most(op->operands()),
                                     most(op->control_predecessors())));
  }
  // And the first effect that needs it, or their count.
  absl::flat_hash_map<const HloInstruction*, int64_t> due;
  std::vector<std::tuple<int64_t, int64_t, int64_t>>
      work;  // Due, needs, place.
  for (int64_t place = std::ssize(order) - 1; place >= 0; --place) {
    const HloInstruction* op = order[place];
    const int64_t by =
        op->HasSideEffect()
            ? needs.at(op) - 1
            : due.try_emplace(op, std::ssize(effects)).first->second;
    for (const HloInstruction* x : op->operands()) {
      int64_t& first = due.try_emplace(x, by).first->second;
      first = std::min(first, by);
    }
    if (IsHeavy(*op) && !op->HasSideEffect())
      work.emplace_back(by, needs.at(op), place);
  }
  std::ranges::sort(work);

  Reordering reordering(order);
  auto next = work.begin();
  for (int64_t i = 0; i < std::ssize(effects); ++i) {
    while (next != work.end() &&
           !reordering.IsWaiting(order[std::get<2>(*next)]))
      ++next;
    if (IsReceiveCall(*effects[i]) && next != work.end()) {
      for (const int64_t by = std::get<0>(*next);
           next != work.end() && std::get<0>(*next) == by &&
           std::get<1>(*next) <= i;
           ++next)
        reordering.Place(order[std::get<2>(*next)]);
    }
    reordering.Place(effects[i]);
  }
  for (HloInstruction* op : order) reordering.Place(op);
  return reordering.order();
}

}  // namespace

absl::StatusOr<bool> ScheduleAroundCollectives(HloModule& module) {
  return ReorderWhereMessagesAre(module, Interleave);
}

XLA_LITE_REGISTER_PASS("collective-scheduler",
                       "Puts work between sends and receives.",
                       ScheduleAroundCollectives);

}  // namespace xla_lite
