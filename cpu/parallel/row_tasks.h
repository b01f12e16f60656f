#ifndef XLA_LITE_CPU_PARALLEL_ROW_TASKS_H_
#define XLA_LITE_CPU_PARALLEL_ROW_TASKS_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cpu/runtime/kernel.h"

namespace xla_lite::cpu {

// Calls `body(begin, end, thread_scratch)` for ranges of rows. A task takes
// enough rows to have about `task_elements` elements, so that small work stays
// on the caller.
template <typename Body>
void ForRowRanges(const KernelContext& context, int64_t rows, int64_t length,
                  int64_t task_elements, Body body) {
  if (rows == 0 || length == 0) return;
  const int64_t step = std::max<int64_t>(1, task_elements / length);
  context.pool->ParallelFor(
      (rows + step - 1) / step, [&](int64_t task, int thread) {
        body(task * step, std::min(rows, (task + 1) * step),
             context.thread_scratch + thread * context.thread_scratch_stride);
      });
}

// Likewise, with `body(row, thread_scratch)` for each row.
template <typename Body>
void ForEachRow(const KernelContext& context, int64_t rows, int64_t length,
                int64_t task_elements, Body body) {
  ForRowRanges(context, rows, length, task_elements,
               [&](int64_t begin, int64_t end, std::byte* scratch) {
                 for (int64_t row = begin; row < end; ++row) body(row, scratch);
               });
}

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_PARALLEL_ROW_TASKS_H_
