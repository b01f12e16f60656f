#ifndef XLA_LITE_GPU_EMITTERS_ROW_KERNEL_H_
#define XLA_LITE_GPU_EMITTERS_ROW_KERNEL_H_

#include <cstdint>

#include "absl/status/statusor.h"
#include "gpu/emitters/plan.h"
#include "xla_lite/ir/instruction.h"

namespace xla_lite::gpu {

// For a fusion that FuseRows (gpu/passes/row_fusion.h) made. A team of threads
// takes each row through all stages, with a barrier between two. What only the
// stages read stays in shared memory.
absl::StatusOr<Plan> PlanRowKernel(const HloInstruction& fusion, int64_t rows,
                                   const GpuTarget& device);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_EMITTERS_ROW_KERNEL_H_
