#include "cpu/sort/order_by_keys.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "cpu/parallel/vector_dispatch.h"
#include "cpu/sort/sort_key.h"
#include "hwy/contrib/sort/vqsort.h"

namespace xla_lite::cpu {

namespace {

// Up to here, counting the values below each one beats the call of VQSort.
constexpr size_t kShortRow = 6;
// Up to here, finding the smallest words one by one beats sorting.
constexpr int64_t kFewNeeded = 4;
constexpr int64_t kMinThreadValues = 16384;

template <typename T>
void SortUnsigned(std::span<T> values) {
  if (values.size() > kShortRow) {
    return hwy::VQSort(values.data(), values.size(), hwy::SortAscending());
  }
  T copy[kShortRow];
  uint8_t places[kShortRow] = {};
#pragma GCC unroll 8
  for (size_t i = 0; i < kShortRow; ++i) {
    if (i == values.size()) break;
    copy[i] = values[i];
#pragma GCC unroll 8
    for (size_t j = 0; j < i; ++j) {
      const bool goes_before = copy[i] < copy[j];
      places[j] += goes_before;
      places[i] += !goes_before;
    }
  }
  for (size_t i = 0; i < values.size(); ++i) values[places[i]] = copy[i];
}

// Halves the values around their median, and then the halves, until each thread
// has a part to sort.
template <typename T>
void SortUnsigned(std::span<T> values, ThreadPool* pool) {
  const int64_t count = std::ssize(values);
  if (pool == nullptr || pool->size() == 1 || count < 2 * kMinThreadValues)
    return SortUnsigned(values);
  const auto part = [&](int64_t i, int64_t parts) {
    return values.subspan(count * i / parts,
                          count * (i + 1) / parts - count * i / parts);
  };
  int64_t parts = 1;
  for (; parts < pool->size() && count / parts >= 2 * kMinThreadValues;
       parts *= 2) {
    pool->ParallelFor(parts, [&](int64_t i, int) {
      hwy::VQSelect(part(i, parts).data(), part(i, parts).size(),
                    part(2 * i, 2 * parts).size(), hwy::SortAscending());
    });
  }
  pool->ParallelFor(parts,
                    [&](int64_t i, int) { SortUnsigned(part(i, parts)); });
}

// Puts the `needed` smallest first and in order, and may lose the others.
void SortPrefix(std::span<uint64_t> words, int64_t needed, ThreadPool* pool) {
  if (needed <= kFewNeeded && needed < std::ssize(words)) {
    uint64_t smallest[kFewNeeded];
    WithVectorsUpTo<512>([&]() XL_INLINE {
      uint64_t floor = 0;  // Words below it wrap around to large distances.
      for (int64_t i = 0; i < needed; ++i) {
        uint64_t distance = UINT64_MAX;
        for (uint64_t word : words) distance = std::min(distance, word - floor);
        smallest[i] = floor + distance;
        floor = smallest[i] + 1;
      }
    });
    std::copy_n(smallest, needed, words.begin());
  } else if (words.size() > 256 && 2 * needed < std::ssize(words)) {
    hwy::VQPartialSort(words.data(), words.size(), needed,
                       hwy::SortAscending());
  } else {
    SortUnsigned(words, pool);
  }
}

int PositionBits(const Row& row) {
  return static_cast<int>(
      std::bit_width(static_cast<uint64_t>(row.length - 1) | 1));
}

// Where in the keys a round of sorting starts.
struct Cursor {
  std::span<const SortKey> keys;
  int bits_used = 0;  // Of the first key, from its top.
};

// What a round takes of one key: the top `bits` bits that are not used yet.
// They go to bit `offset` of the words.
struct Field {
  const SortKey* key;
  int bits_below;
  int bits;
  int offset;
};

// With `is_first`, the words are not read: word i is for position i.
template <typename T>
void AddField(const Row& row, const Field& field, std::span<uint64_t> words,
              bool is_first) {
  const T* elements = row.In<T>(field.key->operand);
  const Ranking<T> ranking(field.key->format);
  const uint64_t mask = (uint64_t{1} << field.bits) - 1;
  const auto bits_of = [=](T element) XL_INLINE {
    return (uint64_t{ranking.Rank(element)} >> field.bits_below & mask)
           << field.offset;
  };
  const int64_t stride = row.stride;
  if (!is_first) {
    const uint64_t position_mask = PositionMask(row);
    for (uint64_t& word : words)
      word |= bits_of(elements[(word & position_mask) * stride]);
  } else if (stride != 1 || words.size() < kShortestVectorized) {
    for (size_t i = 0; i < words.size(); ++i)
      words[i] = bits_of(elements[i * stride]) | i;
  } else {
    WithVectorsUpTo<512>([=]() XL_INLINE {
      for (size_t i = 0; i < words.size(); ++i)
        words[i] = bits_of(elements[i]) | i;
    });
  }
}

// Recurses once per word's worth of key bits.
void SortRound(const Row& row, Cursor cursor, std::span<uint64_t> words,
               int64_t needed, bool is_first) {
  const int position_bits = PositionBits(row);
  for (int top = 64; top > position_bits && !cursor.keys.empty();
       is_first = false) {
    const SortKey& key = cursor.keys.front();
    const int left = key.format.bits - cursor.bits_used;
    const int taken = std::min(left, top - position_bits);
    top -= taken;
    WithUnsignedType(key.format.bytes, [&]<typename T>(T) {
      AddField<T>(row, {&key, left - taken, taken, top}, words, is_first);
    });
    cursor = taken == left ? Cursor{cursor.keys.subspan(1)}
                           : Cursor{cursor.keys, cursor.bits_used + taken};
  }
  if (cursor.keys.empty()) return SortPrefix(words, needed, row.pool);

  // The top bits of small 64-bit integers all tie.
  if (!std::ranges::is_sorted(words)) SortUnsigned(words, row.pool);
  const uint64_t position_mask = PositionMask(row);
  for (int64_t begin = 0, end = 1; begin < needed; begin = end++) {
    while (end < std::ssize(words) &&
           (words[end] ^ words[begin]) <= position_mask)
      ++end;
    if (end - begin == 1) continue;
    const std::span<uint64_t> run = words.subspan(begin, end - begin);
    for (uint64_t& word : run) word &= position_mask;
    SortRound(row, cursor, run, std::min(end, needed) - begin,
              /*is_first=*/false);
  }
}

}  // namespace

uint64_t PositionMask(const Row& row) {
  return (uint64_t{1} << PositionBits(row)) - 1;
}

void OrderRow(const Row& row, std::span<const SortKey> keys, uint64_t* words,
              int64_t needed) {
  SortRound(row, {keys}, std::span(words, row.length), needed,
            /*is_first=*/true);
}

void OrderPositions(const Row& row, std::span<const SortKey> keys,
                    std::span<uint64_t> words, int64_t needed) {
  SortRound(row, {keys}, words, needed, /*is_first=*/false);
}

void SortAscending(std::span<uint16_t> values, ThreadPool* pool) {
  SortUnsigned(values, pool);
}
void SortAscending(std::span<uint32_t> values, ThreadPool* pool) {
  SortUnsigned(values, pool);
}
void SortAscending(std::span<uint64_t> values, ThreadPool* pool) {
  SortUnsigned(values, pool);
}

}  // namespace xla_lite::cpu
