#ifndef XLA_LITE_CPU_SORT_SORT_KERNEL_H_
#define XLA_LITE_CPU_SORT_SORT_KERNEL_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "cpu/runtime/kernel.h"
#include "cpu/sort/sort_key.h"

namespace xla_lite::cpu {

// Whether an element goes before another. It gets two pointers per operand: to
// the one element, and to the other.
using Comparator = bool (*)(const void* const* elements);

// A stable sort of arrays of shape [outer, length, inner], along the middle.
struct SortPlan {
  struct Operand {
    int bytes = 4;          // Of an element: 1, 2, 4, 8 or 16.
    bool is_needed = true;  // If not, its result is left unwritten.
  };

  int64_t outer = 1;
  int64_t length = 0;
  int64_t inner = 1;
  std::vector<Operand> operands;
  // The most significant first. If there are none, the buffer after the results
  // is a Comparator. One that is inconsistent still gives a permutation.
  std::vector<SortKey> keys;
};

// RunRows is only for a plan whose `inner` is 1.
std::unique_ptr<RowKernel> MakeSortKernel(SortPlan plan);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_SORT_SORT_KERNEL_H_
