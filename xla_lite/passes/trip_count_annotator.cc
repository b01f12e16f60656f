#include "xla_lite/passes/trip_count_annotator.h"

#include <cstdint>
#include <optional>

#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/while_trip_count.h"

namespace xla_lite {

absl::StatusOr<bool> AnnotateTripCounts(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation :
       CallGraph(module).SequentialComputations()) {
    for (HloInstruction* loop : computation->Instructions()) {
      if (loop->opcode() != HloOpcode::kWhile) continue;
      const std::optional<int64_t> trips = WhileTripCount(*loop);
      if (trips == AnnotatedTripCount(*loop)) continue;
      changed = true;
      loop->mutable_attributes().Erase(attr::kTripCount);
      if (trips) loop->Set(attr::kTripCount, *trips);
    }
  }
  return changed;
}

std::optional<int64_t> AnnotatedTripCount(const HloInstruction& loop) {
  if (!loop.Has(attr::kTripCount)) return std::nullopt;
  return loop.Get(attr::kTripCount);
}

XLA_LITE_REGISTER_PASS("while-loop-trip-count-annotator",
                       "Notes the known trip count of each loop.",
                       AnnotateTripCounts);

}  // namespace xla_lite
