#ifndef XLA_LITE_CPU_EXECUTABLE_ROW_GROUP_KERNEL_H_
#define XLA_LITE_CPU_EXECUTABLE_ROW_GROUP_KERNEL_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "cpu/runtime/kernel.h"

namespace xla_lite::cpu {

// Several kernels that run one after another on each block of rows, so that
// what they pass on stays in cache and needs memory for one block only.
struct RowGroupPlan {
  // An array that only the stages see.
  struct Temporary {
    int64_t row_bytes = 0;
    int64_t offset = 0;  // In the thread's block memory.
  };

  struct Stage {
    // Which of the program's kernels, which must be a RowKernel.
    int64_t kernel = 0;
    // The kernel's own rows for each of the group's.
    int64_t rows_per_row = 1;
    // Numbers below `buffer_count` are the group's buffers, and the temporaries
    // follow.
    std::vector<int64_t> buffers;
  };

  int64_t rows = 0;
  int64_t block_rows = 0;
  int64_t buffer_count = 0;
  int64_t block_bytes = 0;
  std::vector<Temporary> temporaries;
  std::vector<Stage> stages;
};

// `kernels` has one for each stage.
std::unique_ptr<Kernel> MakeRowGroupKernel(
    RowGroupPlan group, std::vector<std::shared_ptr<const RowKernel>> kernels);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_EXECUTABLE_ROW_GROUP_KERNEL_H_
