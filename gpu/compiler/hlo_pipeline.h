#ifndef XLA_LITE_GPU_COMPILER_HLO_PIPELINE_H_
#define XLA_LITE_GPU_COMPILER_HLO_PIPELINE_H_

#include "absl/status/status.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/target/gpu_target.h"

namespace xla_lite::gpu {

// Simplifies and fuses a verified module, until all that it computes is done by
// fusions, copies and the operations of gpu/library.
absl::Status OptimizeForGpu(HloModule& module, const PipelineOptions& options,
                            const GpuTarget& target);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_COMPILER_HLO_PIPELINE_H_
