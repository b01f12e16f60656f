#ifndef XLA_LITE_PASSES_FUSION_KERNEL_GROUP_H_
#define XLA_LITE_PASSES_FUSION_KERNEL_GROUP_H_

#include <cstdint>
#include <utility>

#include "xla_lite/ir/module.h"

namespace xla_lite {

// For passes that make whole kernels the stages of a larger one. They run on a
// fused module, in which reshapes are bitcasts.

// An instruction, and a leaf of its result.
using KernelResult = std::pair<HloInstruction*, int64_t>;

// Looks through bitcasts, and through the elements of a fusion or sort.
KernelResult ResultNamedBy(HloInstruction* value);
// As the source of a ClusterGraph, this makes such names no nodes of their own.
inline HloInstruction* KernelOf(HloInstruction* value) {
  return ResultNamedBy(value).first;
}

// Not so a kernel with control dependencies or side effects, or whose tuple is
// read whole.
bool CanBeGrouped(const HloInstruction& kernel);

// Replaces `kernels`, which are in post-order, by a kCustom fusion that holds
// them, and whose results are those that anything else reads. Returns null, and
// changes nothing, if there are none.
HloInstruction* GroupKernels(InstructionSpan kernels);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_FUSION_KERNEL_GROUP_H_
