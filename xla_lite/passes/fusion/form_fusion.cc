#include "xla_lite/passes/fusion/form_fusion.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/passes/fusion/outline.h"

namespace xla_lite {
namespace {

using InstructionSet = absl::flat_hash_set<const HloInstruction*>;

// Operands first.
std::vector<HloInstruction*> InOrder(InstructionSpan members,
                                     const InstructionSet& inside) {
  absl::flat_hash_map<const HloInstruction*, int64_t> waiting;
  std::vector<HloInstruction*> order;
  for (HloInstruction* member : members) {
    const int64_t count = std::ranges::count_if(
        member->operands(),
        [&](const HloInstruction* x) { return inside.contains(x); });
    if (waiting.try_emplace(member, count).second && count == 0)
      order.push_back(member);
  }
  for (size_t i = 0; i < order.size(); ++i) {
    for (const HloUse& use : order[i]->uses()) {
      if (inside.contains(use.user) && --waiting[use.user] == 0)
        order.push_back(use.user);
    }
  }
  return order;
}

// A member that depends on a reader of `outputs` that is not one, or null. A
// lone output comes after all members.
const HloInstruction* FindWayBack(InstructionSpan outputs,
                                  const InstructionSet& inside) {
  if (outputs.size() == 1) return nullptr;
  std::vector<const HloInstruction*> pending(outputs.begin(), outputs.end());
  InstructionSet seen;
  while (!pending.empty()) {
    const HloInstruction* next = pending.back();
    pending.pop_back();
    std::vector<HloInstruction*> followers = next->control_successors();
    for (const HloUse& use : next->uses()) followers.push_back(use.user);
    for (const HloInstruction* follower : followers) {
      if (!inside.contains(follower)) {
        if (seen.insert(follower).second) pending.push_back(follower);
      } else if (!inside.contains(next)) {
        return follower;
      }
    }
  }
  return nullptr;
}

}  // namespace

absl::StatusOr<HloInstruction*> FormFusion(FusionKind kind,
                                           InstructionSpan members) {
  if (members.empty() || std::ranges::count(members, nullptr) > 0)
    return absl::InvalidArgumentError(
        "a fusion needs members, and none may be null");
  const InstructionSet inside(members.begin(), members.end());
  const std::vector<HloInstruction*> order = InOrder(members, inside);
  std::vector<HloInstruction*> outputs;
  for (HloInstruction* member : order) {
    if (member->removed() || member->parent() != members[0]->parent() ||
        member->opcode() == HloOpcode::kParameter ||
        member->HasControlDependencies() || member->HasSideEffect()) {
      return ErrorAt(
          *member,
          "a fusion cannot take a parameter, an instruction that is removed or "
          "in another "
          "computation, or one with control dependencies or side effects");
    }
    if (member->IsRoot() || member->uses().empty() ||
        std::ranges::any_of(member->uses(), [&](const HloUse& use) {
          return !inside.contains(use.user);
        }))
      outputs.push_back(member);
  }
  if (const HloInstruction* member = FindWayBack(outputs, inside))
    return ErrorAt(*member,
                   "the fusion would be part of a cycle: this member reads "
                   "another through an instruction that is not one");
  HloInstruction* fusion = Outline(kind, order, outputs);
  ReplaceOutputs(outputs, fusion);
  return fusion;
}

}  // namespace xla_lite
