#include "cpu/sort/sort_kernel.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <span>
#include <type_traits>
#include <utility>

#include "cpu/parallel/row_tasks.h"
#include "cpu/parallel/vector_dispatch.h"
#include "cpu/sort/order_by_keys.h"
#include "cpu/sort/short_rows.h"

namespace xla_lite::cpu {

namespace {

constexpr int64_t kTaskElements = 4096;

template <typename T>
void Permute(const Row& row, int64_t from, int64_t to, const uint64_t* words) {
  const T* source = row.In<T>(from);
  T* destination = row.In<T>(to);
  const uint64_t mask = PositionMask(row);
  for (int64_t i = 0, stride = row.stride, length = row.length; i < length;
       ++i) {
    destination[i * stride] = source[(words[i] & mask) * stride];
  }
}

// destination[i] = function(source[i]), with a stride on each side.
template <typename From, typename To, typename Function>
void Transform(const From* source, int64_t source_stride, To* destination,
               int64_t destination_stride, int64_t count, Function function) {
  if (source_stride == 1 && destination_stride == 1 &&
      count >= int64_t{kShortestVectorized}) {
    return WithVectorsUpTo<256>([=]() XL_INLINE {
      for (int64_t i = 0; i < count; ++i) destination[i] = function(source[i]);
    });
  }
  for (int64_t i = 0; i < count; ++i) {
    destination[i * destination_stride] = function(source[i * source_stride]);
  }
}

class SortKernel final : public RowKernel {
 public:
  explicit SortKernel(SortPlan plan)
      : plan_(std::move(plan)), count_(std::ssize(plan_.operands)) {}

  ScratchSize scratch() const override {
    const int64_t bytes = row_scratch_bytes(1);
    if (plan_.outer * plan_.inner <= 1) return {.shared = bytes};
    return {.per_thread = bytes};
  }

  void Run(void* const* buffers, const KernelContext& context) const override {
    const int64_t rows = plan_.outer * plan_.inner;
    if (HasShortRows(plan_)) {
      return ForRowRanges(context, rows, plan_.length, kTaskElements,
                          [&](int64_t begin, int64_t end, std::byte*) {
                            SortShortRows(plan_, buffers, begin, end);
                          });
    }
    ForEachRow(context, rows, plan_.length, kTaskElements,
               [&](int64_t index, std::byte* scratch) {
                 const int64_t first =
                     index / plan_.inner * plan_.length * plan_.inner +
                     index % plan_.inner;
                 SortRow({buffers, first, plan_.inner, plan_.length,
                          rows == 1 ? context.pool : nullptr},
                         reinterpret_cast<uint64_t*>(
                             rows == 1 ? context.shared_scratch : scratch));
               });
  }

  int64_t row_scratch_bytes(int64_t /*rows*/) const override {
    return 8 *
           (plan_.keys.empty() ? 2 * (plan_.length + count_) : plan_.length);
  }

  void RunRows(void* const* buffers, int64_t begin, int64_t end,
               std::byte* scratch) const override {
    if (HasShortRows(plan_)) return SortShortRows(plan_, buffers, begin, end);
    for (int64_t row = begin; row < end; ++row) {
      SortRow({buffers, row * plan_.length, 1, plan_.length},
              reinterpret_cast<uint64_t*>(scratch));
    }
  }

 private:
  void SortRow(const Row& row, uint64_t* scratch) const {
    if (plan_.keys.size() == 1 &&
        WithUnsignedType(plan_.keys[0].format.bytes, [&]<typename T>(T) {
          return SortWithoutPositions<T>(row, scratch);
        })) {
      return;
    }
    const uint64_t* order = scratch;
    if (plan_.keys.empty()) {
      order = MergeSort(row, scratch);
    } else {
      OrderRow(row, plan_.keys, scratch, row.length);
    }
    for (int64_t i = 0; i < count_; ++i) {
      const auto [bytes, is_needed] = plan_.operands[i];
      if (!is_needed) continue;
      if (bytes == 16) {
        Permute<std::array<uint64_t, 2>>(row, i, count_ + i, order);
      } else {
        WithUnsignedType(bytes, [&]<typename T>(T) {
          Permute<T>(row, i, count_ + i, order);
        });
      }
    }
  }

  // Sorts the key alone, which moves fewer bytes. That is right if all needed
  // operands hold the key's very bits, and only equal elements tie: as in a
  // plain sort of numbers, in rows without NaN or -0.
  template <typename T>
  bool SortWithoutPositions(const Row& row, void* scratch) const {
    const SortKey& key = plan_.keys[0];
    const T* elements = row.In<T>(key.operand);
    const Ranking<T> ranking(key.format);
    const auto holds_key = [&](int64_t operand) {
      if (plan_.operands[operand].bytes != sizeof(T)) return false;
      const T* other = row.In<T>(operand);
      if (row.stride == 1)
        return std::equal(other, other + row.length, elements);
      for (int64_t i = 0; i < row.length * row.stride; i += row.stride) {
        if (other[i] != elements[i]) return false;
      }
      return true;
    };
    for (int64_t i = 0; i < count_; ++i) {
      if (i != key.operand && plan_.operands[i].is_needed && !holds_key(i))
        return false;
    }
    if (key.format.kind == KeyFormat::Kind::kFloat) {
      for (int64_t i = 0; i < row.length * row.stride; i += row.stride) {
        if (ranking.Rank(elements[i]) != ranking.DistinctRank(elements[i]))
          return false;
      }
    }

    using Rank = std::conditional_t<sizeof(T) == 1, uint16_t, T>;
    Rank* ranks = static_cast<Rank*>(scratch);
    Transform(elements, row.stride, ranks, 1, row.length,
              [=](T element)
                  XL_INLINE { return ranking.DistinctRank(element); });
    SortAscending(std::span(ranks, row.length), row.pool);
    for (int64_t i = 0; i < count_; ++i) {
      if (!plan_.operands[i].is_needed) continue;
      Transform(ranks, 1, row.In<T>(count_ + i), row.stride, row.length,
                [=](Rank rank) XL_INLINE { return ranking.Element(rank); });
    }
    return true;
  }

  // Returns the row's positions in order, somewhere in `scratch`.
  const uint64_t* MergeSort(const Row& row, uint64_t* scratch) const {
    const int64_t n = row.length;
    const auto comparator =
        reinterpret_cast<Comparator>(row.arrays[2 * count_]);
    auto** elements = reinterpret_cast<const void**>(scratch + 2 * n);
    const auto goes_before = [&](uint64_t a, uint64_t b) {
      for (int64_t i = 0; i < count_; ++i) {
        const auto* array = static_cast<const std::byte*>(row.arrays[i]);
        elements[2 * i] =
            array + (row.first + a * row.stride) * plan_.operands[i].bytes;
        elements[2 * i + 1] =
            array + (row.first + b * row.stride) * plan_.operands[i].bytes;
      }
      return comparator(elements);
    };
    uint64_t* from = scratch;
    uint64_t* to = scratch + n;
    std::iota(from, from + n, 0);
    for (int64_t width = 1; width < n; width *= 2, std::swap(from, to)) {
      for (int64_t begin = 0; begin < n; begin += 2 * width) {
        const int64_t middle = std::min(n, begin + width);
        const int64_t end = std::min(n, middle + width);
        int64_t left = begin;
        int64_t right = middle;
        uint64_t* out = to + begin;
        while (left < middle && right < end) {
          const bool take_right = goes_before(from[right], from[left]);
          *out++ = from[take_right ? right : left];
          right += take_right ? 1 : 0;
          left += take_right ? 0 : 1;
        }
        std::copy(from + right, from + end,
                  std::copy(from + left, from + middle, out));
      }
    }
    return from;
  }

  SortPlan plan_;
  int64_t count_;  // Of operands.
};

}  // namespace

std::unique_ptr<RowKernel> MakeSortKernel(SortPlan plan) {
  return std::make_unique<SortKernel>(std::move(plan));
}

}  // namespace xla_lite::cpu
