#ifndef XLA_LITE_PASSES_STANDARD_PIPELINE_H_
#define XLA_LITE_PASSES_STANDARD_PIPELINE_H_

#include "xla_lite/pass/pipeline.h"

namespace xla_lite {

// The parts of a pipeline that all back ends have.

// Runs a back end's table of `steps`, once its `orders` have been checked.
//
// `before_expanders` may claim operations that would be expanded. The table
// then gets a module with row-major arrays, no fusions or calls, and none of
// the operations that have an expander. It must have the passes that all back
// ends do, whose orders are checked too.
absl::Status RunBackendPipeline(absl::Span<const PipelineStep> before_expanders,
                                absl::Span<const PipelineStep> steps,
                                absl::Span<const PassOrder> orders,
                                HloModule& module,
                                const PipelineOptions& options);

// Simplifies such a module to a fixed point.
PipelineStep SimplificationStep();

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_STANDARD_PIPELINE_H_
