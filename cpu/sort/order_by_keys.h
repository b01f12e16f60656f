#ifndef XLA_LITE_CPU_SORT_ORDER_BY_KEYS_H_
#define XLA_LITE_CPU_SORT_ORDER_BY_KEYS_H_

#include <cstdint>
#include <span>

#include "cpu/sort/sort_key.h"

namespace xla_lite::cpu {

// These order positions in a row by the keys found there, and ties by position.
// Each word packs as many key bits as fit above a position and goes to VQSort.
// Only runs that still tie are sorted again by further bits.

// The bits of a word that hold its position, once it is sorted.
uint64_t PositionMask(const Row& row);

// Fills `words` with all positions of the row. The first `needed` are in order.
void OrderRow(const Row& row, std::span<const SortKey> keys, uint64_t* words,
              int64_t needed);

// Likewise for the distinct positions that `words` holds on entry.
void OrderPositions(const Row& row, std::span<const SortKey> keys,
                    std::span<uint64_t> words, int64_t needed);

// Sorts unsigned integers. `pool` may be null.
void SortAscending(std::span<uint16_t> values, ThreadPool* pool);
void SortAscending(std::span<uint32_t> values, ThreadPool* pool);
void SortAscending(std::span<uint64_t> values, ThreadPool* pool);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_SORT_ORDER_BY_KEYS_H_
