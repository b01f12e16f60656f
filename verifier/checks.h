#ifndef XLA_LITE_VERIFIER_CHECKS_H_
#define XLA_LITE_VERIFIER_CHECKS_H_

#include <cstdint>
#include <vector>

#include "absl/status/status.h"
#include "xla_lite/ir/carried_attributes.h"  // IWYU pragma: export
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/shape_inference/require.h"  // IWYU pragma: export
#include "xla_lite/ir/status_macros.h"            // IWYU pragma: export

namespace xla_lite {

// The parts of the verifier, in the order in which it runs them. Each relies on
// those above it. Their messages do not say where the fault is: verifier.cc
// adds that.

// structure.cc

// Whether it is a shape at all, and within the limits of docs/verifier.md.
absl::Status CheckWellFormed(const Shape& shape, bool may_be_unbounded = false);

// Follows a walk that visits callees before callers and operands before users,
// and finds the edges that make such an order impossible.
class EdgeChecker {
 public:
  // `in_schedule` says that the walk follows the schedule.
  absl::Status Visit(const HloInstruction& instruction, bool in_schedule);
  void Finish(const HloComputation& computation);

 private:
  absl::Status CheckInput(const HloInstruction& instruction,
                          const HloInstruction* input, bool in_schedule) const;

  // By id.
  std::vector<bool> visited_instructions_;
  std::vector<bool> finished_computations_;
};

// The parameter must be the `position`-th of its computation.
absl::Status CheckParameterNumber(const HloInstruction& parameter,
                                  int64_t position);
absl::Status CheckFusionOwnsBody(const HloInstruction& fusion);
absl::Status CheckFusedInstruction(const HloInstruction& instruction);

// annotations.cc: attributes that must fit the shapes without deciding them.
absl::Status CheckAnnotations(const HloInstruction& instruction);
absl::Status CheckEntrySignature(const HloModule& module);
// `same_size` requires aliased arrays to take equally many bytes.
absl::Status CheckEntryAliasing(const HloModule& module, bool same_size);

// collectives.cc: device groups, channels, and start and done pairs.
absl::Status CheckCommunication(const HloInstruction& instruction);

// layouts.cc
absl::Status CheckLayouts(const HloInstruction& instruction);

// runnable.cc
absl::Status CheckRunnable(const HloInstruction& instruction);

}  // namespace xla_lite

#endif  // XLA_LITE_VERIFIER_CHECKS_H_
