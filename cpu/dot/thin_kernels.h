#ifndef XLA_LITE_CPU_DOT_THIN_KERNELS_H_
#define XLA_LITE_CPU_DOT_THIN_KERNELS_H_

// The kernels for products with so few rows or columns that packing would cost
// more than it saves. They read B as it is stored. See simd.h for how to
// include it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "cpu/dot/micro_kernels.h"
#include "cpu/dot/packing_kernels.h"
#include "cpu/dot/simd.h"

namespace xla_lite::cpu::XL_SIMD_NAMESPACE {

// Halves both vectors by adding neighbouring blocks of kBlock lanes, and
// interleaves the halves.
template <typename T, int kBlock>
XL_SIMD_INLINE Vector<T> FoldTwo(Vector<T> x, Vector<T> y) {
  ExchangeBlocks<kBlock>(x, y, std::make_integer_sequence<int, kLanes<T>>());
  return x + y;
}

// Leaves the sum of each 2 * kBlock lanes in all of them.
template <typename T, int kBlock>
XL_SIMD_INLINE Vector<T> Fold(Vector<T> x) {
  if constexpr (kBlock == 0) {
    return x;
  } else {
    return Fold<T, kBlock / 2>(FoldTwo<T, kBlock>(x, x));
  }
}

// Both ways add the lanes in the same order.
template <typename T, int kCount>
XL_SIMD_INLINE void SumLanes(const Vector<T> (&x)[kCount], T (&sums)[kCount]) {
  constexpr int kHalf = kLanes<T> / 2, kQuarter = kLanes<T> / 4;
  if constexpr (kCount % 4 == 0 && kQuarter > 0) {
    XL_UNROLL for (int i = 0; i < kCount; i += 4) {
      const Vector<T> four = Fold<T, kQuarter / 2>(
          FoldTwo<T, kQuarter>(FoldTwo<T, kHalf>(x[i], x[i + 2]),
                               FoldTwo<T, kHalf>(x[i + 1], x[i + 3])));
      XL_UNROLL for (int j = 0; j < 4; ++j) sums[i + j] = four[j * kQuarter];
    }
  } else {
    XL_UNROLL for (int i = 0; i < kCount; ++i) sums[i] =
        Fold<T, kHalf>(x[i])[0];
  }
}

template <typename T, typename Stored, bool kPartial, int kRows, int kColumns>
XL_SIMD_INLINE void InnerProductStep(const std::byte* const* a,
                                     int64_t a_offset, const std::byte* b,
                                     int64_t b_stride, int lanes,
                                     Vector<T>* sums) {
  Vector<T> columns[kColumns];
  XL_UNROLL for (int j = 0; j < kColumns; ++j) {
    columns[j] = LoadAtEdge<T, Stored, kPartial>(b + j * b_stride, lanes);
  }
  XL_UNROLL for (int i = 0; i < kRows; ++i) {
    const Vector<T> row = LoadAtEdge<T, T, kPartial>(a[i] + a_offset, lanes);
    XL_UNROLL for (int j = 0; j < kColumns; ++j) sums[i * kColumns + j] +=
        columns[j] * row;
  }
}

template <typename T, typename Stored, int kRows, int kColumns>
XL_SIMD_INLINE void InnerProductTile(const InnerProductArgs& args, int64_t row,
                                     int64_t column, int64_t spacing) {
  const std::byte* a[kRows];
  XL_UNROLL for (int i = 0; i < kRows; ++i) a[i] =
      args.a + args.a_rows[row + i];
  const int64_t stride = spacing * args.b_column_stride;
  Vector<T> sums[kRows * kColumns] = {};
  XL_NO_UNROLL for (int64_t run = 0; run < args.runs; ++run) {
    const std::byte* b =
        args.b + column * args.b_column_stride + args.b_runs[run];
    int64_t offset = args.a_runs[run], left = args.run_lengths[run];
    XL_NO_UNROLL for (; left >= kLanes<T>; left -= kLanes<T>,
                                           offset += kVectorBytes,
                                           b += kLanes<T> * sizeof(Stored)) {
      InnerProductStep<T, Stored, false, kRows, kColumns>(a, offset, b, stride,
                                                          0, sums);
    }
    if (left > 0)
      InnerProductStep<T, Stored, true, kRows, kColumns>(a, offset, b, stride,
                                                         left, sums);
  }
  T totals[kRows * kColumns];
  SumLanes<T>(sums, totals);
  XL_UNROLL for (int i = 0; i < kRows; ++i) {
    std::byte* c = args.c + args.c_rows[row + i] + column * sizeof(T);
    XL_UNROLL for (int j = 0; j < kColumns; ++j, c += spacing * sizeof(T)) {
      const T total = totals[i * kColumns + j];
      Store<T>(c, args.accumulate ? total + LoadScalar<T>(c) : total);
    }
  }
}

// Takes one column from each quarter of B, which makes four long streams.
template <typename T, typename Stored>
XL_SIMD void InnerProducts(const InnerProductArgs& arguments) {
  const InnerProductArgs args =
      arguments;  // A copy, which no store can change.
  const int64_t quarter = args.columns / 4;
  for (int64_t j = 0; j < quarter; ++j) {
    int64_t i = 0;
    for (; i + 2 <= args.rows; i += 2)
      InnerProductTile<T, Stored, 2, 4>(args, i, j, quarter);
    if (i < args.rows) InnerProductTile<T, Stored, 1, 4>(args, i, j, quarter);
  }
  const int64_t rest = 4 * quarter;
  int64_t i = 0;
  if constexpr (std::is_floating_point_v<Stored>) {
    for (; i + 4 <= args.rows && rest < args.columns; i += 4) {
      if (args.columns - rest == 1)
        InnerProductTile<T, Stored, 4, 1>(args, i, rest, 1);
      if (args.columns - rest == 2)
        InnerProductTile<T, Stored, 4, 2>(args, i, rest, 1);
      if (args.columns - rest == 3)
        InnerProductTile<T, Stored, 4, 3>(args, i, rest, 1);
    }
  }
  for (; i < args.rows; ++i) {
    XL_NO_UNROLL for (int64_t j = rest; j < args.columns; ++j)
        InnerProductTile<T, Stored, 1, 1>(args, i, j, 0);
  }
}

template <typename T, typename Stored, bool kPartial, int kRows, int kDepth>
XL_SIMD_INLINE void StreamStep(const T (&factors)[kDepth][kRows],
                               const std::byte* const* b, int64_t column,
                               int lanes, std::byte* sums) {
  Vector<T> terms[kRows] = {};
  XL_UNROLL for (int k = 0; k < kDepth; ++k) {
    const Vector<T> x =
        LoadAtEdge<T, Stored, kPartial>(b[k] + column * sizeof(Stored), lanes);
    XL_UNROLL for (int i = 0; i < kRows; ++i) terms[i] += factors[k][i] * x;
  }
  XL_UNROLL for (int i = 0; i < kRows; ++i, sums += kVectorBytes)
      Store(sums, Load<T>(sums) + terms[i]);
}

// Adds kDepth rows of B to the sums, in which the vectors of C's rows take
// turns. Rows past the last repeat it.
template <typename T, typename Stored, int kRows, int kDepth>
XL_SIMD_INLINE void StreamSomeRows(const StreamArgs& args, int64_t first) {
  const std::byte* b[kDepth];
  T factors[kDepth][kRows];
  XL_UNROLL for (int k = 0; k < kDepth; ++k) {
    b[k] = args.b + args.b_depth[first + k];
    XL_UNROLL for (int i = 0; i < kRows; ++i) {
      factors[k][i] =
          LoadScalar<T>(args.a + args.a_rows[i < 3 ? i : args.rows - 1] +
                        args.a_depth[first + k]);
    }
  }
  std::byte* sums = args.sums;
  const int64_t columns = args.columns;
  int64_t j = 0;
  XL_NO_UNROLL for (; j + kLanes<T> <= columns;
                    j += kLanes<T>, sums += kRows * kVectorBytes) {
    StreamStep<T, Stored, false>(factors, b, j, 0, sums);
  }
  if (j < columns)
    StreamStep<T, Stored, true>(factors, b, j, columns - j, sums);
}

template <typename T, typename Stored, int kRows>
XL_SIMD [[gnu::noinline]] void StreamAllRows(const StreamArgs& arguments) {
  const StreamArgs args = arguments;
  constexpr int kStep = StreamArgs::kDepthStep;
  std::memset(
      args.sums, 0,
      (args.columns + kLanes<T> - 1) / kLanes<T> * kRows * kVectorBytes);
  int64_t k = 0;
  for (; k + kStep <= args.depth; k += kStep)
    StreamSomeRows<T, Stored, kRows, kStep>(args, k);
  XL_NO_UNROLL for (; k < args.depth; ++k)
      StreamSomeRows<T, Stored, kRows, 1>(args, k);
  for (int64_t i = 0; i < args.rows; ++i) {
    const std::byte* from = args.sums + i * kVectorBytes;
    std::byte* to = args.c + args.c_rows[i];
    int64_t left = args.columns;
    for (; left >= kLanes<T>;
         left -= kLanes<T>, from += kRows * kVectorBytes, to += kVectorBytes) {
      Store(to, args.accumulate ? Load<T>(from) + Load<T>(to) : Load<T>(from));
    }
    if (left > 0)
      StoreFirst<T>(to,
                    args.accumulate ? Load<T>(from) + LoadFirst<T>(to, left)
                                    : Load<T>(from),
                    left);
  }
}

template <typename T, typename Stored>
XL_SIMD void StreamedRows(const StreamArgs& args) {
  if (args.rows == 1) return StreamAllRows<T, Stored, 1>(args);
  if (args.rows == 2) return StreamAllRows<T, Stored, 2>(args);
  StreamAllRows<T, Stored, StreamArgs::kMaxRows>(args);
}

}  // namespace xla_lite::cpu::XL_SIMD_NAMESPACE

#endif  // XLA_LITE_CPU_DOT_THIN_KERNELS_H_
