#ifndef XLA_LITE_GPU_LIBRARY_EPILOGUE_FUSION_H_
#define XLA_LITE_GPU_LIBRARY_EPILOGUE_FUSION_H_

#include <optional>

#include "absl/status/statusor.h"
#include "gpu/emitters/plan.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/pass.h"

namespace xla_lite::gpu {

// Joins a product and the loop that only adds a bias to it, so that cuBLASLt
// does both and the product is not stored in between.
//
//   d = dot(x, w)
//   y = fusion(d, b)    =>    y = fusion(x, w, b), kind=kOutput
//
// Only for f32 results, since a narrower product rounds before its bias is
// added. With fast math it also takes a ReLU, which cuBLASLt may let turn NaN
// into 0.
absl::StatusOr<bool> FuseEpilogues(HloModule& module,
                                   const PassOptions& options);

// Empty for any other fusion.
std::optional<Plan> PlanEpilogueFusion(const HloInstruction& fusion);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_LIBRARY_EPILOGUE_FUSION_H_
