#ifndef XLA_LITE_CPU_DOT_PRODUCT_KERNELS_H_
#define XLA_LITE_CPU_DOT_PRODUCT_KERNELS_H_

// The kernels that multiply and add, and the tables of all kernels. See simd.h
// for how to include it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "cpu/dot/micro_kernels.h"
#include "cpu/dot/packing_kernels.h"
#include "cpu/dot/simd.h"
#include "cpu/dot/thin_kernels.h"

namespace xla_lite::cpu::XL_SIMD_NAMESPACE {

// Prefetches the next piece, and returns how many steps to take before another.
XL_SIMD_INLINE int64_t PrefetchPiece(PrefetchQueue& queue) {
  if (queue.next == queue.end) return INT32_MAX;
  const std::byte* piece = queue.base + *queue.next + queue.done;
  XL_UNROLL for (int i = 0; i < PrefetchQueue::kPieceBytes;
                 i += kCacheLineBytes) {
    if (i == 0 || i < queue.run_bytes) __builtin_prefetch(piece + i, 0, 2);
  }
  queue.done += PrefetchQueue::kPieceBytes;
  if (queue.done >= queue.run_bytes) {
    queue.done = 0;
    ++queue.next;
  }
  return queue.interval;
}

template <typename T, int kRows, int kVectors, bool kPartial>
XL_SIMD_INLINE void StoreTile(const TileArgs& args, std::byte* c,
                              Vector<T> (&sums)[kRows][kVectors]) {
  const int64_t* const c_rows = args.c_rows;
  const int lanes = args.last_lanes;
  if (args.accumulate) {
    XL_UNROLL for (int i = 0; i < kRows; ++i) {
      XL_UNROLL for (int v = 0; v < kVectors; ++v) {
        const std::byte* from = c + c_rows[i] + v * kVectorBytes;
        sums[i][v] += kPartial && v == kVectors - 1 ? LoadFirst<T>(from, lanes)
                                                    : Load<T>(from);
      }
    }
  }
  XL_UNROLL for (int i = 0; i < kRows; ++i) {
    std::byte* to = c + c_rows[i];
    XL_UNROLL for (int v = 0; v < kVectors; ++v, to += kVectorBytes) {
      if (kPartial && v == kVectors - 1) {
        StoreFirst<T>(to, sums[i][v], lanes);
      } else {
        Store(to, sums[i][v]);
      }
    }
  }
}

// The sums start at zero and meet C only at the end. That hides the wait for C,
// and makes a long sum a sum of short ones, which rounds less.
template <typename T, bool kPairs, int kRows, int kVectors>
XL_SIMD void MultiplyTile(const TileArgs& args) {
  const std::byte* a[kRows];
  XL_UNROLL for (int i = 0; i < kRows; ++i) a[i] = args.a + args.a_rows[i];
  for (int64_t panel = 0; panel < args.panels; ++panel) {
    std::byte* const c = args.c + panel * kVectors * kVectorBytes;
    Vector<T> sums[kRows][kVectors];
    XL_UNROLL for (int i = 0; i < kRows; ++i) {
      XL_UNROLL for (int v = 0; v < kVectors; ++v) {
        sums[i][v] = Vector<T>{};
        if (v * kVectorBytes % kCacheLineBytes != 0) continue;
        __builtin_prefetch(c + args.c_rows[i] + v * kVectorBytes);
      }
    }
    const std::byte* b = args.b + panel * args.b_panel_stride;
    const int64_t b_stride = args.b_depth_stride;
    const int64_t* k = args.a_depth;
    for (int64_t left = args.depth; left > 0;) {
      const int64_t steps = std::min(left, PrefetchPiece(*args.prefetch));
      left -= steps;
      const int64_t* const stop = k + steps;
      XL_NO_UNROLL for (; k != stop; ++k, b += b_stride) {
        Vector<T> row[kVectors];
        XL_UNROLL for (int v = 0; v < kVectors; ++v) {
          row[v] = Load<T>(b + v * kVectorBytes);
        }
        XL_UNROLL for (int i = 0; i < kRows; ++i) {
          const T factor = LoadScalar<T>(a[i] + *k);
          XL_UNROLL for (int v = 0; v < kVectors; ++v) {
            if constexpr (kPairs) {
              sums[i][v] += MultiplyPairs(Vector<T>{} + factor, row[v]);
            } else {
              sums[i][v] += factor * row[v];
            }
          }
        }
      }
    }
    // Only AVX-512 has masks that cost nothing.
    if (kVectorBytes == 64 || args.last_lanes != kLanes<T>) {
      StoreTile<T, kRows, kVectors, true>(args, c, sums);
    } else {
      StoreTile<T, kRows, kVectors, false>(args, c, sums);
    }
  }
}

template <typename T, bool kBroadcast, int kRows, int kVectors, bool kPartial>
XL_SIMD_INLINE void LanewiseTile(const LanewiseArgs& args, int64_t row,
                                 int64_t column) {
  const int64_t offset = column * sizeof(T);
  const int lanes =
      kPartial ? std::min<int64_t>(args.columns - column, kLanes<T>) : 0;
  const std::byte* a[kRows];
  XL_UNROLL for (int i = 0; i < kRows; ++i) {
    a[i] = args.a + args.a_rows[row + i] + offset;
  }
  Vector<T> sums[kRows][kVectors] = {};
  XL_NO_UNROLL for (int64_t k = 0; k < args.depth; ++k) {
    const std::byte* b = args.b + args.b_depth[k];
    XL_UNROLL for (int v = 0; v < kVectors; ++v) {
      XL_UNROLL for (int i = 0; i < kRows; ++i) {
        const Vector<T> x = LoadAtEdge<T, T, kPartial>(
            a[i] + args.a_depth[k] + v * kVectorBytes, lanes);
        sums[i][v] += kBroadcast
                          ? x * LoadScalar<T>(b)
                          : x * LoadAtEdge<T, T, kPartial>(
                                    b + offset + v * kVectorBytes, lanes);
      }
    }
  }
  StoreTile<T, kRows, kVectors, kPartial>({.c_rows = args.c_rows + row,
                                           .last_lanes = lanes,
                                           .accumulate = args.accumulate},
                                          args.c + offset, sums);
}

template <typename T, bool kBroadcast, int kRows, int kVectors>
XL_SIMD_INLINE void LanewiseRows(const LanewiseArgs& args, int64_t row) {
  constexpr int kColumns = kVectors * kLanes<T>;
  int64_t j = 0;
  for (; j + kColumns <= args.columns; j += kColumns) {
    LanewiseTile<T, kBroadcast, kRows, kVectors, false>(args, row, j);
  }
  for (; j < args.columns; j += kLanes<T>) {
    LanewiseTile<T, kBroadcast, kRows, 1, true>(args, row, j);
  }
}

template <typename T, bool kBroadcast>
XL_SIMD void Lanewise(const LanewiseArgs& args) {
  int64_t i = 0;
  for (; i + 4 <= args.rows; i += 4) LanewiseRows<T, kBroadcast, 4, 1>(args, i);
  for (; i < args.rows; ++i) LanewiseRows<T, kBroadcast, 1, 4>(args, i);
}

template <typename T>
XL_SIMD void Add(const std::byte* addend, std::byte* sum, int64_t count) {
  for (; count > kLanes<T>; count -= kLanes<T>) {
    Store(sum, Load<T>(sum) + Load<T>(addend));
    sum += kVectorBytes;
    addend += kVectorBytes;
  }
  StoreFirst<T>(sum, LoadFirst<T>(sum, count) + LoadFirst<T>(addend, count),
                count);
}

template <typename T, bool kPairs, int kVectors, int... kRow>
constexpr void AddTiles(MicroKernels& kernels,
                        std::integer_sequence<int, kRow...>) {
  kernels.max_vectors = kVectors;
  kernels.max_rows[kVectors - 1] = sizeof...(kRow);
  ((kernels.tiles[kVectors - 1][kRow] =
        MultiplyTile<T, kPairs, kRow + 1, kVectors>),
   ...);
}

template <typename T, typename Stored>
inline constexpr OperandReaders kReaders = {
    PackContiguousColumns<T, Stored>, PackContiguousDepth<T, Stored>,
    PackAny<T, Stored>, InnerProducts<T, Stored>, StreamedRows<T, Stored>};

template <typename T, bool kPairs>
constexpr MicroKernels MakeKernels() {
  MicroKernels kernels = {.element_bytes = sizeof(T),
                          .lanes = kLanes<T>,
                          .readers = {kReaders<T, T>},
                          .lanewise = Lanewise<T, false>,
                          .lanewise_broadcasting = Lanewise<T, true>,
                          .add = Add<T>};
  const auto readers = [&](Storage storage) -> OperandReaders& {
    return kernels.readers[static_cast<int>(storage)];
  };
  if constexpr (kPairs) {
    readers(Storage::kFull).inner_products = nullptr;
    readers(Storage::kFull).streamed_rows = nullptr;
  } else if constexpr (sizeof(T) == 4) {
    readers(Storage::kS8) = kReaders<T, int8_t>;
    readers(Storage::kU8) = kReaders<T, uint8_t>;
  }
  if constexpr (std::is_same_v<T, float>) {
    readers(Storage::kBf16) = kReaders<T, Bf16>;
    readers(Storage::kF16) = kReaders<T, F16>;
    readers(Storage::kS4) = kReaders<T, S4>;
  }
  constexpr auto kSix = std::make_integer_sequence<int, 6>();
  constexpr auto kEight = std::make_integer_sequence<int, 8>();
  if constexpr (std::is_integral_v<T> && !kPairs) {
    AddTiles<T, kPairs, 1>(kernels, std::make_integer_sequence<int, 4>());
  } else if constexpr (kVectorRegisters == 16) {
    // With eight rows, Clang loads all factors first, and spills a sum.
    AddTiles<T, kPairs, 1>(kernels, kSix);
    AddTiles<T, kPairs, 2>(kernels, kSix);
  } else {
    AddTiles<T, kPairs, 1>(kernels, kEight);
    AddTiles<T, kPairs, 2>(kernels, kEight);
    AddTiles<T, kPairs, 3>(kernels, kEight);
    AddTiles<T, kPairs, 4>(kernels, kSix);
  }
  return kernels;
}

template <typename T, bool kPairs = false>
inline constexpr MicroKernels kKernels = MakeKernels<T, kPairs>();

// Not for kU64.
inline const MicroKernels& KernelsFor(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::kF32) return kKernels<float>;
  if (arithmetic == Arithmetic::kF64) return kKernels<double>;
  if (arithmetic == Arithmetic::kS16Pairs) return kKernels<uint32_t, true>;
  return kKernels<uint32_t>;
}

}  // namespace xla_lite::cpu::XL_SIMD_NAMESPACE

#endif  // XLA_LITE_CPU_DOT_PRODUCT_KERNELS_H_
