#ifndef XLA_LITE_CPU_SORT_SHORT_ROWS_H_
#define XLA_LITE_CPU_SORT_SHORT_ROWS_H_

#include <cstdint>

#include "cpu/sort/sort_kernel.h"
#include "cpu/sort/top_k_kernel.h"

namespace xla_lite::cpu {

// Sorts short rows several at once, one to a lane. An element's place is the
// count of those that go before it, which takes no branch and is stable.

// Whether the rows are short and many, and all keys fit in 64 bits.
bool HasShortRows(const SortPlan& plan);
bool HasShortRows(const TopKPlan& plan);

// Rows are numbered as the elements of [outer, inner].
void SortShortRows(const SortPlan& plan, void* const* buffers, int64_t begin,
                   int64_t end);
void TopKOfShortRows(const TopKPlan& plan, void* const* buffers, int64_t begin,
                     int64_t end);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_SORT_SHORT_ROWS_H_
