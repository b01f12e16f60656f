#include "xla_lite/passes/flatten_call_graph.h"

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/edits.h"
#include "xla_lite/rewriting/inlining.h"

namespace xla_lite {

namespace {

absl::flat_hash_set<const HloComputation*> CalledOutsideControlFlow(
    const HloModule& module) {
  absl::flat_hash_set<const HloComputation*> called;
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* site : computation->Instructions()) {
      if (IsControlFlow(*site)) continue;
      called.insert(site->called_computations().begin(),
                    site->called_computations().end());
    }
  }
  return called;
}

}  // namespace

absl::StatusOr<bool> FlattenCallGraph(HloModule& module) {
  XL_RETURN_IF_ERROR(CheckExpandedSize(module, IsControlFlow));
  // An unreachable caller would be a second one.
  bool changed = module.RemoveUnreachableComputations();
  absl::flat_hash_set<const HloComputation*> taken =
      CalledOutsideControlFlow(module);
  absl::flat_hash_set<const HloComputation*> seen;
  std::vector<HloComputation*> queue = {module.entry()};
  for (size_t next = 0; next < queue.size(); ++next) {
    for (HloInstruction* site : queue[next]->Instructions()) {
      for (int64_t i = 0; i < std::ssize(site->called_computations()); ++i) {
        HloComputation* callee = site->called_computations()[i];
        if (IsControlFlow(*site) && !taken.insert(callee).second) {
          callee = CloneShallow(*callee);
          site->SetCalledComputation(i, callee);
          taken.insert(callee);
          changed = true;
        }
        if (seen.insert(callee).second) queue.push_back(callee);
      }
    }
  }
  return changed;
}

XLA_LITE_REGISTER_PASS("flatten-call-graph",
                       "Gives each loop, branch and call its own computations.",
                       FlattenCallGraph);

}  // namespace xla_lite
