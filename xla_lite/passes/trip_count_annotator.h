#ifndef XLA_LITE_PASSES_TRIP_COUNT_ANNOTATOR_H_
#define XLA_LITE_PASSES_TRIP_COUNT_ANNOTATOR_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Notes on each loop how many trips it makes, where that is known, so that a
// host need not wait for a GPU to evaluate its condition, and a short run can
// be told from a long one. It replaces any count that a loop came with. Run it
// before fusion, which hides the counters.
absl::StatusOr<bool> AnnotateTripCounts(HloModule& module);

std::optional<int64_t> AnnotatedTripCount(const HloInstruction& loop);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_TRIP_COUNT_ANNOTATOR_H_
