#include "cpu/sort/short_rows.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>

#include "cpu/parallel/vector_dispatch.h"
#include "cpu/sort/sort_key.h"

namespace xla_lite::cpu {
namespace {

// The work grows with the square of the length.
constexpr int64_t kMaxLength = 32;
constexpr int64_t kLanes = 16;

int KeyBits(std::span<const SortKey> keys) {
  int bits = 0;
  for (const SortKey& key : keys) bits += key.format.bits;
  return bits;
}

// `Word` holds all keys of an element. It is signed, since that is what AVX2
// compares.
template <typename Word>
class Block {
 public:
  // Lanes beyond `end` repeat the last row.
  Block(int64_t length, int64_t stride, int64_t begin, int64_t end)
      : length_(length), stride_(stride) {
    int64_t outer = begin / stride_, inner = begin % stride_;
    for (int64_t lane = 0; lane < kLanes; ++lane) {
      firsts_[lane] = outer * length_ * stride_ + inner;
      if (begin + lane + 1 >= end || ++inner < stride_) continue;
      inner = 0;
      ++outer;
    }
    for (int64_t i = 0; i < length_; ++i)
      words_[i].fill(std::numeric_limits<Word>::min());
  }

  void FindPlaces(std::span<const SortKey> keys, void* const* buffers) {
    int offset = KeyBits(keys);
    for (const SortKey& key : keys) {
      offset -= key.format.bits;
      WithUnsignedType(key.format.bytes, [&]<typename T>(T) {
        WithVectorsUpTo<256>([&]() XL_INLINE {
          AddKey(static_cast<const T*>(buffers[key.operand]), key.format,
                 offset);
        });
      });
    }
    WithVectorsUpTo<256>([&]() XL_INLINE { CountEarlier(); });
  }

  int64_t Place(int64_t lane, int64_t position) const {
    return places_[position][lane];
  }

  // Through a copy, since a row's elements may all share one set of the cache.
  template <typename T>
  void Move(const void* from, void* to) const {
    const int64_t length = length_, stride = stride_;
    T sorted[kMaxLength][kLanes];
    const T* source = static_cast<const T*>(from);
    for (int64_t i = 0; i < length; ++i, source += stride) {
      for (int64_t lane = 0; lane < kLanes; ++lane)
        sorted[places_[i][lane]][lane] = source[firsts_[lane]];
    }
    T* destination = static_cast<T*>(to);
    for (int64_t i = 0; i < length; ++i, destination += stride) {
      for (int64_t lane = 0; lane < kLanes; ++lane)
        destination[firsts_[lane]] = sorted[i][lane];
    }
  }

 private:
  using Lanes = std::array<Word, kLanes>;

  // Puts the ranks at bit `offset` of the words.
  template <typename T>
  XL_INLINE void AddKey(const T* elements, const KeyFormat& format,
                        int offset) {
    const Ranking<T> ranking(format);
    for (int64_t i = 0; i < length_; ++i, elements += stride_) {
      T gathered[kLanes];
      for (int64_t lane = 0; lane < kLanes; ++lane)
        gathered[lane] = elements[firsts_[lane]];
      for (int64_t lane = 0; lane < kLanes; ++lane)
        words_[i][lane] ^=
            static_cast<Word>(static_cast<std::make_unsigned_t<Word>>(
                                  ranking.Rank(gathered[lane]))
                              << offset);
    }
  }

  // A comparison that holds gives -1.
  XL_INLINE void CountEarlier() {
    typedef Word Vector __attribute__((vector_size(32), aligned(1), may_alias));
    constexpr int kVectors = sizeof(Lanes) / sizeof(Vector);
    const auto at = [](Lanes& lanes) {
      return reinterpret_cast<Vector*>(lanes.data());
    };
    for (int64_t i = 0, length = length_; i < length; ++i) {
      const Vector* own = at(words_[i]);
      Vector place[kVectors] = {};
      for (int64_t j = 0; j < i; ++j) {
        for (int v = 0; v < kVectors; ++v)
          place[v] += at(words_[j])[v] > own[v];
      }
      for (int64_t j = i + 1; j < length; ++j) {
        for (int v = 0; v < kVectors; ++v)
          place[v] -= at(words_[j])[v] < own[v];
      }
      for (int v = 0; v < kVectors; ++v)
        at(places_[i])[v] = place[v] + static_cast<Word>(i);
    }
  }

  const int64_t length_;
  const int64_t stride_;
  int64_t firsts_[kLanes];
  Lanes words_[kMaxLength];
  Lanes places_[kMaxLength];
};

template <typename Word>
void SortBlock(const SortPlan& plan, void* const* buffers, int64_t begin,
               int64_t end) {
  Block<Word> block(plan.length, plan.inner, begin, end);
  block.FindPlaces(plan.keys, buffers);
  void* const* results = buffers + plan.operands.size();
  for (int64_t i = 0; i < std::ssize(plan.operands); ++i) {
    const auto [bytes, is_needed] = plan.operands[i];
    if (!is_needed) continue;
    if (bytes == 16) {
      block.template Move<std::array<uint64_t, 2>>(buffers[i], results[i]);
    } else {
      WithUnsignedType(bytes, [&]<typename T>(T) {
        block.template Move<T>(buffers[i], results[i]);
      });
    }
  }
}

template <typename T>
void TopKOfBlock(const TopKPlan& plan, void* const* buffers, int64_t begin,
                 int64_t end) {
  Block<std::conditional_t<sizeof(T) == 8, int64_t, int32_t>> block(
      plan.length, 1, begin, end);
  const SortKey key = {0, plan.format};
  block.FindPlaces({&key, 1}, buffers);
  const int64_t length = plan.length, k = plan.k;
  for (int64_t row = begin; row < std::min(end, begin + kLanes); ++row) {
    int32_t order[kMaxLength];
    for (int32_t i = 0; i < length; ++i) order[block.Place(row - begin, i)] = i;
    for (int64_t i = 0; i < k; ++i) {
      static_cast<T*>(buffers[1])[row * k + i] =
          static_cast<const T*>(buffers[0])[row * length + order[i]];
      static_cast<int32_t*>(buffers[2])[row * k + i] = order[i];
    }
  }
}

}  // namespace

bool HasShortRows(const TopKPlan& plan) {
  return plan.length <= kMaxLength && plan.rows >= kLanes / 2;
}

void TopKOfShortRows(const TopKPlan& plan, void* const* buffers, int64_t begin,
                     int64_t end) {
  WithUnsignedType(plan.format.bytes, [&]<typename T>(T) {
    for (; begin < end; begin += kLanes)
      TopKOfBlock<T>(plan, buffers, begin, end);
  });
}

bool HasShortRows(const SortPlan& plan) {
  return !plan.keys.empty() && KeyBits(plan.keys) <= 64 &&
         plan.length <= kMaxLength && plan.outer * plan.inner >= kLanes / 2;
}

void SortShortRows(const SortPlan& plan, void* const* buffers, int64_t begin,
                   int64_t end) {
  const auto sort =
      KeyBits(plan.keys) <= 32 ? SortBlock<int32_t> : SortBlock<int64_t>;
  for (; begin < end; begin += kLanes) sort(plan, buffers, begin, end);
}

}  // namespace xla_lite::cpu
