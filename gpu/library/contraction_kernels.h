#ifndef XLA_LITE_GPU_LIBRARY_CONTRACTION_KERNELS_H_
#define XLA_LITE_GPU_LIBRARY_CONTRACTION_KERNELS_H_

#include "gpu/emitters/plan.h"
#include "gpu/library/contraction.h"
#include "xla_lite/target/gpu_target.h"

namespace xla_lite::gpu {

// Plans a real contraction of buffers 0 and 1 into buffer 2.
//
// A block computes a tile of one group's matrix through shared memory. If a
// group has too few rows or columns for that, as in a depthwise convolution,
// each thread sums one output instead. Either way, where the outputs cannot
// occupy the device, the depth is split, and a second kernel adds the parts in
// a fixed order.
Plan PlanContraction(const Contraction& contraction, const GpuTarget& device);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_LIBRARY_CONTRACTION_KERNELS_H_
