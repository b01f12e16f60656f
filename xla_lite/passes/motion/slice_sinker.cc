#include "xla_lite/passes/motion/slice_sinker.h"

#include <cstddef>
#include <deque>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

// The arrays that `op` takes like slices of, or none.
std::vector<HloInstruction*> Sources(const HloInstruction& op) {
  if (!IsElementwise(op.opcode()) || op.HasControlDependencies() ||
      op.Has(attr::kUnknownFields) || (op.uses().empty() && !op.IsRoot()))
    return {};
  std::vector<HloInstruction*> sources;
  for (const HloInstruction* slice : op.operands()) {
    if (slice->opcode() != HloOpcode::kSlice ||
        !slice->operand(0)->shape().IsStatic() ||
        slice->HasControlDependencies() ||
        slice->Get(attr::kSlice) != op.operand(0)->Get(attr::kSlice))
      return {};
    sources.push_back(slice->operand(0));
    if (sources.back()->shape().dimensions() !=
        sources[0]->shape().dimensions())
      return {};
  }
  return sources;
}

// Replaces the group by slices, and lists the users of the new slices.
absl::Status Merge(const std::vector<HloInstruction*>& group,
                   const std::vector<HloInstruction*>& sources,
                   std::deque<HloInstruction*>& pending) {
  Builder b(*group[0]);
  HloInstruction* whole =
      Rebuild(b, *group[0],
              Shape(group[0]->element_type(), sources[0]->shape().dimensions()),
              sources);
  for (HloInstruction* op : group) {
    XL_ASSIGN_OR_RETURN(
        HloInstruction * slice,
        b.Finish(b.Slice(whole, op->operand(0)->Get(attr::kSlice))));
    for (const HloUse& use : op->uses()) pending.push_back(use.user);
    ReplaceKeepingLayout(op, slice);
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> SinkIn(HloComputation& computation) {
  const std::vector<HloInstruction*> order = computation.PostOrder();
  bool changed = false;
  // Each round looks only at the users of what the last one made.
  for (std::deque<HloInstruction*> pending(order.begin(), order.end());
       !pending.empty();) {
    using Key = std::tuple<HloOpcode, PrimitiveType, size_t,
                           std::vector<HloInstruction*>>;
    absl::flat_hash_map<Key, size_t> numbers;
    absl::flat_hash_set<const HloInstruction*> seen;
    std::vector<std::vector<HloInstruction*>> groups;
    for (HloInstruction* op : std::exchange(pending, {})) {
      std::vector<HloInstruction*> sources =
          op->removed() ? std::vector<HloInstruction*>() : Sources(*op);
      if (sources.empty() || !seen.insert(op).second) continue;
      const auto [entry, is_new] =
          numbers.try_emplace({op->opcode(), op->element_type(),
                               op->attributes().Hash(), std::move(sources)},
                              groups.size());
      if (is_new) groups.emplace_back();
      std::vector<HloInstruction*>& group = groups[entry->second];
      if (is_new || group[0]->attributes().Equivalent(op->attributes()))
        group.push_back(op);
    }
    for (const std::vector<HloInstruction*>& group : groups) {
      const std::vector<HloInstruction*> sources = Sources(*group[0]);
      double elements = 0;
      for (const HloInstruction* op : group)
        elements += static_cast<double>(op->shape().ElementCount());
      if (group.size() < 2 ||
          elements < static_cast<double>(sources[0]->shape().ElementCount()))
        continue;
      XL_RETURN_IF_ERROR(Merge(group, sources, pending));
      changed = true;
    }
  }
  return changed;
}

}  // namespace

absl::StatusOr<bool> SinkSlices(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : module.NonFusionPostOrder()) {
    for (bool again = true; again; changed |= again) {
      XL_ASSIGN_OR_RETURN(again, SinkIn(*computation));
    }
  }
  return changed;
}

XLA_LITE_REGISTER_PASS(
    "slice-sinker",
    "Merges elementwise operations on slices of the same arrays.", SinkSlices);

}  // namespace xla_lite
