#ifndef XLA_LITE_PASSES_LOWERING_TOPK_DECOMPOSER_H_
#define XLA_LITE_PASSES_LOWERING_TOPK_DECOMPOSER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites `topk`, and the custom call "TopK", as a stable sort and slices.
absl::StatusOr<bool> DecomposeTopKs(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_LOWERING_TOPK_DECOMPOSER_H_
