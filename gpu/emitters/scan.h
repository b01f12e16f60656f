#ifndef XLA_LITE_GPU_EMITTERS_SCAN_H_
#define XLA_LITE_GPU_EMITTERS_SCAN_H_

#include "gpu/emitters/plan.h"
#include "xla_lite/analysis/indexing/loop_nest.h"

namespace xla_lite::gpu {

// For a nest that is a scan. A team of threads moves along each row a tile at a
// time: it scans within threads, then within warps by shuffles, then across
// warps through shared memory. If rows are few and long, a first kernel reduces
// chunks of them, so that the chunks can be scanned at once.
//
// Elements are always combined in order, so the reducer need not commute.
Plan PlanScan(const LoopNest& nest, const GpuTarget& device);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_EMITTERS_SCAN_H_
