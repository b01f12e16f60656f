#ifndef XLA_LITE_RUNTIME_IMAGINED_POOL_H_
#define XLA_LITE_RUNTIME_IMAGINED_POOL_H_

#include "absl/functional/function_ref.h"
#include "xla_lite/runtime/profile.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite {

// Calls `work` with a pool that claims to have `cores` threads, but runs each
// task on the caller, as thread 0, and times it.
Parallelism MeasureParallelism(int cores,
                               absl::FunctionRef<void(ThreadPool&)> work);

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_IMAGINED_POOL_H_
