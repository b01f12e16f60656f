#include "cpu/sort/top_k_kernel.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>

#include "cpu/parallel/row_tasks.h"
#include "cpu/parallel/vector_dispatch.h"
#include "cpu/sort/order_by_keys.h"
#include "cpu/sort/short_rows.h"

namespace xla_lite::cpu {

namespace {

constexpr int64_t kTaskElements = 16384;

// A long row is cut into blocks, and one vectorized pass finds the best rank of
// each. The result lies within the k best blocks, and is no worse than the
// worst of their ranks, so only a few elements are ever sorted.
constexpr int64_t kBlock = 64;

template <typename T>
XL_INLINE inline T BestRank(const Ranking<T>& ranking, const T* elements,
                            int64_t count) {
  T best = std::numeric_limits<T>::max();
  for (int64_t i = 0; i < count; ++i)
    best = std::min(best, ranking.DistinctRank(elements[i]));
  return best;
}

class TopKKernel final : public Kernel {
 public:
  explicit TopKKernel(const TopKPlan& plan)
      : plan_(plan),
        key_{0, plan.format},
        blocks_((plan.length + kBlock - 1) / kBlock) {}

  ScratchSize scratch() const override {
    return {.per_thread = 8 * (Filters() ? plan_.k * kBlock + 2 * blocks_
                                         : plan_.length)};
  }

  void Run(void* const* buffers, const KernelContext& context) const override {
    if (plan_.k == 0) return;
    if (HasShortRows(plan_)) {
      return ForRowRanges(context, plan_.rows, plan_.length, kTaskElements,
                          [&](int64_t begin, int64_t end, std::byte*) {
                            TopKOfShortRows(plan_, buffers, begin, end);
                          });
    }
    ForEachRow(context, plan_.rows, plan_.length, kTaskElements,
               [&](int64_t row, std::byte* scratch) {
                 WithUnsignedType(plan_.format.bytes, [&]<typename T>(T) {
                   RunRow<T>(buffers, row,
                             reinterpret_cast<uint64_t*>(scratch));
                 });
               });
  }

 private:
  bool Filters() const { return blocks_ > 2 * plan_.k; }

  template <typename T>
  void RunRow(void* const* buffers, int64_t index, uint64_t* words) const {
    const int64_t k = plan_.k;
    const Row row = {buffers, index * plan_.length, 1, plan_.length};
    const T* elements = row.In<T>(0);
    if (Filters()) {
      OrderPositions(row, {&key_, 1}, FindCandidates(elements, words), k);
    } else {
      OrderRow(row, {&key_, 1}, words, k);
    }
    T* values = static_cast<T*>(buffers[1]) + index * k;
    int32_t* indices = static_cast<int32_t*>(buffers[2]) + index * k;
    const uint64_t mask = PositionMask(row);
    for (int64_t i = 0; i < k; ++i) {
      values[i] = elements[words[i] & mask];
      indices[i] = static_cast<int32_t>(words[i] & mask);
    }
  }

  // Positions that include the result's, at the start of `scratch`.
  template <typename T>
  std::span<uint64_t> FindCandidates(const T* elements,
                                     uint64_t* scratch) const {
    const int64_t length = plan_.length;
    const Ranking<T> ranking(plan_.format);
    uint64_t* order = scratch + plan_.k * kBlock;
    T* best = reinterpret_cast<T*>(order + blocks_);
    WithVectorsUpTo<512>([=]() XL_INLINE {
      const int64_t full = length / kBlock;
      for (int64_t i = 0; i < full; ++i)
        best[i] = BestRank(ranking, elements + i * kBlock, kBlock);
      if (length % kBlock != 0) {
        best[full] =
            BestRank(ranking, elements + full * kBlock, length % kBlock);
      }
    });

    void* const arrays[] = {best};
    const Row blocks = {arrays, 0, 1, blocks_};
    const SortKey by_rank = {0,
                             {.bytes = sizeof(T), .bits = plan_.format.bits}};
    OrderRow(blocks, {&by_rank, 1}, order, plan_.k);

    const uint64_t mask = PositionMask(blocks);
    const T threshold = best[order[plan_.k - 1] & mask];
    size_t count = 0;
    for (const uint64_t word : std::span(order, plan_.k)) {
      const int64_t begin = static_cast<int64_t>(word & mask) * kBlock;
      for (int64_t i = begin, end = std::min(length, begin + kBlock); i < end;
           ++i) {
        scratch[count] = i;
        count += ranking.DistinctRank(elements[i]) <= threshold ? 1 : 0;
      }
    }
    return {scratch, count};
  }

  TopKPlan plan_;
  SortKey key_;
  int64_t blocks_;
};

}  // namespace

std::unique_ptr<Kernel> MakeTopKKernel(const TopKPlan& plan) {
  return std::make_unique<TopKKernel>(plan);
}

}  // namespace xla_lite::cpu
