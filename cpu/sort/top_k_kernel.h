#ifndef XLA_LITE_CPU_SORT_TOP_K_KERNEL_H_
#define XLA_LITE_CPU_SORT_TOP_K_KERNEL_H_

#include <cstdint>
#include <memory>

#include "cpu/runtime/kernel.h"
#include "cpu/sort/sort_key.h"

namespace xla_lite::cpu {

// The k elements that come first in each row of a matrix, and their indices as
// s32. Of elements that tie, the one with the lowest index comes first.
struct TopKPlan {
  int64_t rows = 1;
  int64_t length = 0;
  int64_t k = 0;     // At most `length`.
  KeyFormat format;  // Of any kind but kFloat.
};

std::unique_ptr<Kernel> MakeTopKKernel(const TopKPlan& plan);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_SORT_TOP_K_KERNEL_H_
