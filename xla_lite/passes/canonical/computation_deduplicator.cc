#include "xla_lite/passes/canonical/computation_deduplicator.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/hash/hash.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {
namespace {

// A computation's instructions in order, with each one's inputs by position.
struct Listing {
  explicit Listing(HloComputation* of)
      : computation(of), order(of->PostOrder()) {
    absl::flat_hash_map<const HloInstruction*, int64_t> positions;
    for (const HloInstruction* op : order) {
      positions.emplace(op, std::ssize(positions));
      for (const auto* inputs :
           {&op->operands(), &op->control_predecessors()}) {
        for (const HloInstruction* input : *inputs)
          edges.push_back(positions[input]);
        edges.push_back(-1);
      }
      hash = absl::HashOf(hash, op->opcode(), op->shape().Hash(),
                          op->attributes().Hash());
      for (const HloComputation* callee : op->called_computations())
        hash = absl::HashOf(
            hash, OwnsCallee(*op) ? Listing(op->callee()).hash : callee->id());
    }
    edges.push_back(positions[of->root()]);
    hash = absl::HashOf(hash, edges);
  }

  static bool OwnsCallee(const HloInstruction& op) {
    return op.opcode() == HloOpcode::kFusion ||
           op.opcode() == HloOpcode::kAsyncStart;
  }

  bool Equals(const Listing& other) const {
    return edges == other.edges &&
           computation->attributes().Equivalent(
               other.computation->attributes()) &&
           std::ranges::equal(
               order, other.order,
               [](const HloInstruction* a, const HloInstruction* b) {
                 return a->opcode() == b->opcode() &&
                        a->shape() == b->shape() &&
                        a->attributes().Equivalent(b->attributes()) &&
                        (OwnsCallee(*a)
                             ? Listing(a->callee()).Equals(Listing(b->callee()))
                             : a->called_computations() ==
                                   b->called_computations());
               });
  }

  HloComputation* computation;
  std::vector<HloInstruction*> order;
  IntList edges;
  size_t hash = 0;
};

}  // namespace

absl::StatusOr<bool> DeduplicateComputations(HloModule& module) {
  absl::flat_hash_map<size_t, std::vector<Listing>> firsts;
  bool changed = false;
  for (HloComputation* computation : module.PostOrder()) {
    const std::vector<HloInstruction*> callers = computation->Callers();
    if (computation->IsEntry() || callers.empty() ||
        std::ranges::any_of(callers, [](const HloInstruction* caller) {
          return Listing::OwnsCallee(*caller);
        }))
      continue;
    Listing listing(computation);
    std::vector<Listing>& alike = firsts[listing.hash];
    const auto first = std::ranges::find_if(
        alike, [&](const Listing& other) { return listing.Equals(other); });
    if (first == alike.end()) {
      alike.push_back(std::move(listing));
    } else {
      module.ReplaceComputation(computation, first->computation);
      changed = true;
    }
  }
  if (changed) module.RemoveUnreachableComputations();
  return changed;
}

XLA_LITE_REGISTER_PASS("computation-deduplicator", "Merges equal computations.",
                       DeduplicateComputations);

}  // namespace xla_lite
