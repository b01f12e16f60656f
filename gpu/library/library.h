#ifndef XLA_LITE_GPU_LIBRARY_LIBRARY_H_
#define XLA_LITE_GPU_LIBRARY_LIBRARY_H_

#include "absl/status/statusor.h"
#include "gpu/emitters/plan.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/target/gpu_target.h"

namespace xla_lite::gpu {

// Plans a dot, convolution, sort, topk or fft. The expanders must have run, and
// then gpu-fft-expander and gpu-dot-canonicalizer.
absl::StatusOr<Plan> PlanLibraryCall(const HloInstruction& instruction,
                                     const GpuTarget& device);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_LIBRARY_LIBRARY_H_
