#include "xla_lite/passes/spmd/collective_combiner.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/spmd/sharding_rule.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

// Past these, the bytes take longer than a message's latency, and a collective
// that starts early gains more.
constexpr int64_t kMaxBytes = int64_t{128} << 10;
constexpr int64_t kMaxCombinedBytes = int64_t{1} << 20;

struct Bucket {
  std::vector<HloInstruction*> members;
  int64_t bytes = 0;
};

int64_t BytesOf(const HloInstruction& op) {
  return std::max(op.shape().ByteSize(), op.operand(0)->shape().ByteSize());
}

bool IsSmall(const HloInstruction& op) {
  return (op.opcode() == kAllReduce || op.opcode() == kAllGather ||
          op.opcode() == kReduceScatter) &&
         op.operand_count() == 1 && op.shape().IsArray() &&
         op.shape().ElementCount() > 0 && BytesOf(op) <= kMaxBytes &&
         !op.HasControlDependencies() && !op.Get(attr::kConstrainLayout);
}

bool DoTheSame(const HloInstruction& a, const HloInstruction& b) {
  if (a.opcode() != b.opcode() || a.element_type() != b.element_type() ||
      GroupModeOf(a) != GroupModeOf(b) ||
      a.Get(attr::kReplicaGroups) != b.Get(attr::kReplicaGroups) ||
      a.Get(attr::kDimensions) != b.Get(attr::kDimensions))
    return false;
  if (a.called_computations() == b.called_computations()) return true;
  return OperationOf(*a.callee()) &&
         OperationOf(*a.callee()) == OperationOf(*b.callee()) &&
         a.callee()->root()->element_type() ==
             b.callee()->root()->element_type();
}

absl::Status Combine(const std::vector<HloInstruction*>& members) {
  std::vector<HloInstruction*> operands;
  std::vector<Shape> shapes;
  for (const HloInstruction* member : members) {
    operands.push_back(member->operand(0));
    shapes.push_back(member->shape());
  }
  Builder b(*members[0]);
  HloInstruction* all = Rebuild(b, *members[0], Shape::Tuple(shapes), operands);
  XL_RETURN_IF_ERROR(b.status());
  for (int64_t i = 0; i < std::ssize(members); ++i)
    ReplaceKeepingLayout(members[i], b.GetTupleElement(all, i));
  return b.status();
}

// Restores the order by putting off what reads a joined collective until the
// products that it sends are there. To advance those instead would hold up all
// other collectives until the last.
void DelayUsers(HloComputation& computation, int64_t older) {
  struct Place {
    int64_t own = 0;
    int64_t of_last_product = 0;
  };
  std::vector<HloInstruction*> order = computation.Instructions();
  absl::flat_hash_map<const HloInstruction*, Place> places;
  for (const HloInstruction* op : order)
    places.try_emplace(op, op->id() > older ? 0 : std::ssize(places));
  for (const HloInstruction* op : computation.PostOrder()) {
    Place& place = places.at(op);
    for (const HloInstruction* x : op->operands())
      place.of_last_product =
          std::max(place.of_last_product, places.at(x).of_last_product);
    place.own = std::max(place.own, place.of_last_product);
    if (op->opcode() == kDot || op->opcode() == kConvolution ||
        op->HasSideEffect())
      place.of_last_product = place.own;
  }
  std::ranges::stable_sort(
      order, {}, [&](const HloInstruction* op) { return places.at(op).own; });
  computation.SetOrder(order);
  computation.SetOrder(computation.PostOrder());
}

absl::StatusOr<bool> CombineIn(HloComputation& computation) {
  // The most small collectives on a path to each instruction. Those of one
  // depth cannot depend on each other, even through others that are joined.
  absl::flat_hash_map<const HloInstruction*, int64_t> depths;
  std::map<int64_t, std::vector<Bucket>> buckets;
  int64_t floor = 0, deepest = 0;
  for (HloInstruction* op : computation.PostOrder()) {
    int64_t depth = floor;
    for (const auto* earlier : {&op->operands(), &op->control_predecessors()}) {
      for (const HloInstruction* x : *earlier)
        depth = std::max(depth, depths[x]);
    }
    if (IsSmall(*op)) {
      std::vector<Bucket>& open = buckets[++depth];
      const auto found =
          std::find_if(open.rbegin(), open.rend(), [&](const Bucket& bucket) {
            return DoTheSame(*bucket.members[0], *op);
          });
      Bucket& bucket = found != open.rend() &&
                               found->bytes + BytesOf(*op) <= kMaxCombinedBytes
                           ? *found
                           : open.emplace_back();
      bucket.members.push_back(op);
      bucket.bytes += BytesOf(*op);
    } else if (op->HasSideEffect()) {
      floor = depth = deepest;
    }
    depths[op] = depth;
    deepest = std::max(deepest, depth);
  }
  const int64_t older = computation.parent()->last_instruction_id();
  bool changed = false;
  for (const auto& [depth, at_depth] : buckets) {
    for (const Bucket& bucket : at_depth) {
      if (bucket.members.size() == 1) continue;
      XL_RETURN_IF_ERROR(Combine(bucket.members));
      changed = true;
    }
  }
  if (changed) DelayUsers(computation, older);
  return changed;
}

}  // namespace

absl::StatusOr<bool> CombineCollectives(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : module.NonFusionPostOrder()) {
    XL_ASSIGN_OR_RETURN(const bool combined, CombineIn(*computation));
    changed |= combined;
  }
  return changed;
}

XLA_LITE_REGISTER_PASS("collective-combiner",
                       "Joins small independent collectives.",
                       CombineCollectives);

}  // namespace xla_lite
