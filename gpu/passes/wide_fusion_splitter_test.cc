// The pass with a limit that a golden file can reach.

#include "gpu/passes/wide_fusion_splitter.h"

#include "xla_lite/pass/registry.h"

namespace xla_lite::gpu {

namespace {

absl::StatusOr<bool> SplitAtEight(HloModule& module) {
  return SplitWideFusions(module, 8);
}

}  // namespace

XLA_LITE_REGISTER_PASS("split-fusions-wider-than-8", "For tests.",
                       SplitAtEight);

}  // namespace xla_lite::gpu
