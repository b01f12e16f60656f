#ifndef XLA_LITE_GPU_COMPILER_PLANNER_H_
#define XLA_LITE_GPU_COMPILER_PLANNER_H_

#include "absl/status/statusor.h"
#include "gpu/emitters/plan.h"
#include "xla_lite/ir/instruction.h"

namespace xla_lite::gpu {

// Picks the emitter for such an instruction.
absl::StatusOr<Plan> PlanInstruction(const HloInstruction& instruction,
                                     const GpuTarget& device);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_COMPILER_PLANNER_H_
