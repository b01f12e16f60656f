#include "xla_lite/memory/scheduling.h"

#include <vector>

#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/memory/instruction_order.h"
#include "xla_lite/memory/value_graph.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {

absl::StatusOr<bool> ScheduleModule(HloModule& module) {
  const std::vector<HloComputation*> computations =
      CallGraph(module).SequentialComputations();
  const PassageMap passages = FindPassages(computations);
  bool changed = false;
  for (HloComputation* computation : computations) {
    const ValueGraph graph(*computation, passages);
    changed |=
        Reorder(graph, AssumedContract(graph, passages, /*donate=*/false));
  }
  return MarkScheduled(module) || changed;
}

XLA_LITE_REGISTER_PASS("memory-scheduler",
                       "Orders instructions for few copies and little memory.",
                       ScheduleModule);

}  // namespace xla_lite
