#ifndef XLA_LITE_LINALG_BLOCKED_H_
#define XLA_LITE_LINALG_BLOCKED_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "xla_lite/ir/dimensions.h"
#include "xla_lite/linalg/matrix.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite::linalg {

// Factorizations and solves that use a pool's threads, each of which calls
// OpenBLAS on a block of columns. The blocks depend on the sizes alone, so any
// number of threads gives the same bits.

// Blocks of columns. Narrow ones give more tasks and a shorter critical path,
// and wide ones faster products.
struct Panels {
  explicit Panels(int columns)
      : columns(columns),
        width(columns <= 256    ? 32
              : columns <= 1280 ? 64
                                : 128) {}

  int Count(int within) const {
    return static_cast<int>(CeilDiv(within, width));
  }
  int Start(int panel) const { return panel * width; }
  int Width(int panel, int within) const {
    return std::min(width, within - Start(panel));
  }

  int columns;
  int width;
};

// Below this many multiplications, one call does it all.
inline constexpr double kMinSharedWork = 2e6;

// A factorization that sweeps from left to right over `pivots` columns.
// `factor(k)` finishes panel k, and `update(k, first, count)` applies it to
// later columns. Whoever updates the next panel goes on to factor it, while the
// others update the rest.
template <typename Factor, typename Update>
void Sweep(ThreadPool& pool, const Panels& panels, int pivots, Factor factor,
           Update update) {
  factor(0);
  for (int k = 0; k < panels.Count(pivots); ++k) {
    const int first = panels.Start(k) + panels.Width(k, pivots),
              rest = first + panels.width, wide = 2 * panels.width;
    if (first >= panels.columns) break;
    pool.ParallelFor(1 + CeilDiv(std::max(panels.columns - rest, 0), wide),
                     [&](int64_t task, int) {
                       const int start =
                           task == 0 ? first
                                     : rest + static_cast<int>(task - 1) * wide;
                       update(k, start,
                              std::min(task == 0 ? panels.width : wide,
                                       panels.columns - start));
                       if (task == 0 && first < pivots) factor(k + 1);
                     });
  }
}

template <typename T>
void Lu(ThreadPool& pool, Matrix<T> a, int* pivots, int* info) {
  const int steps = std::min(a.rows, a.columns);
  *info = 0;
  if (steps == 0) return;
  if (1.0 * a.rows * a.columns * steps / 3 < kMinSharedWork)
    return Call<T, "getrf">(a.rows, a.columns, a.data, a.stride, pivots, info);
  const Panels panels(a.columns);
  const auto factor = [&](int k) {
    const int start = panels.Start(k), width = panels.Width(k, steps);
    int singular = 0;
    Call<T, "getrf">(a.rows - start, width, a.At(start, start), a.stride,
                     pivots + start, &singular);
    if (*info == 0 && singular > 0) *info = start + singular;
    for (int i = start; i < start + width; ++i) pivots[i] += start;
  };
  Sweep(pool, panels, steps, factor, [&](int k, int column, int count) {
    const int start = panels.Start(k), width = panels.Width(k, steps),
              end = start + width;
    Call<T, "laswp">(count, a.At(0, column), a.stride, start + 1, end, pivots,
                     1);
    Call<T, "trsm">('L', 'L', 'N', 'U', width, count, T(1), a.At(start, start),
                    a.stride, a.At(start, column), a.stride);
    Call<T, "gemm">('N', 'N', a.rows - end, count, width, T(-1),
                    a.At(end, start), a.stride, a.At(start, column), a.stride,
                    T(1), a.At(end, column), a.stride);
  });
  // Later exchanges of rows reach the columns to their left only now.
  pool.ParallelFor(panels.Count(steps) - 1, [&](int64_t k, int) {
    const int start = panels.Start(static_cast<int>(k));
    Call<T, "laswp">(panels.width, a.At(0, start), a.stride,
                     start + panels.width + 1, steps, pivots, 1);
  });
}

template <typename T>
void Cholesky(ThreadPool& pool, char triangle, Matrix<T> a, int* info) {
  const int n = a.rows;
  const bool is_lower = triangle == 'L';
  // The upper factor is the lower one's adjoint, so its panels are rows.
  const auto at = [&](int row, int column) {
    return is_lower ? a.At(row, column) : a.At(column, row);
  };
  *info = 0;
  if (n == 0) return;
  if (1.0 * n * n * n / (kIsComplex<T> ? 1.5 : 6) < kMinSharedWork) {
    Call<T, "potrf">(triangle, n, a.data, a.stride, info);
  } else {
    const Panels panels(n);
    const auto factor = [&](int k) {
      if (*info != 0) return;
      const int start = panels.Start(k), width = panels.Width(k, n),
                below = n - start - width;
      Call<T, "potrf">(triangle, width, at(start, start), a.stride, info);
      if (*info != 0) *info += start;
      if (below > 0)
        Call<T, "trsm">(is_lower ? 'R' : 'L', triangle, kAdjoint<T>, 'N',
                        is_lower ? below : width, is_lower ? width : below,
                        T(1), at(start, start), a.stride,
                        at(start + width, start), a.stride);
    };
    Sweep(pool, panels, n, factor, [&](int k, int column, int count) {
      const int start = panels.Start(k), end = column + count;
      Call<T, "syrk|herk">(triangle, is_lower ? 'N' : kAdjoint<T>, count,
                           panels.width, Real<T>(-1), at(column, start),
                           a.stride, Real<T>(1), at(column, column), a.stride);
      if (end == n) return;
      if (is_lower) {
        Call<T, "gemm">('N', kAdjoint<T>, n - end, count, panels.width, T(-1),
                        at(end, start), a.stride, at(column, start), a.stride,
                        T(1), at(end, column), a.stride);
      } else {
        Call<T, "gemm">(kAdjoint<T>, 'N', count, n - end, panels.width, T(-1),
                        at(column, start), a.stride, at(end, start), a.stride,
                        T(1), at(end, column), a.stride);
      }
    });
  }
  // OpenBLAS does not count a NaN as a pivot that fails.
  for (int i = 0; i < (*info == 0 ? n : *info); ++i) {
    if (!(std::real(*a.At(i, i)) > 0)) *info = i + 1;
  }
}

// The right-hand sides are independent, so each task takes some.
template <typename T>
void SolveTriangular(ThreadPool& pool, char side, char triangle, char form,
                     char diagonal, Matrix<T> a, Matrix<T> b) {
  const bool is_left = side == 'L';
  const int n = a.rows, sides = is_left ? b.columns : b.rows;
  if (n == 0 || sides == 0) return;
  if (sides == 1 && (is_left || form != 'C'))
    return Call<T, "trsv">(triangle,
                           is_left       ? form
                           : form == 'N' ? 'T'
                                         : 'N',
                           diagonal, n, a.data, a.stride, b.data, 1);
  // Each task copies all of the triangle, which takes as long as some tens of
  // sides do.
  const int64_t tasks = std::max<int64_t>(
      1, std::min<int64_t>(
             sides / 64,
             static_cast<int64_t>(1.0 * n * n * sides / kMinSharedWork)));
  const auto each = static_cast<int>(
      RoundUp(CeilDiv(sides, tasks > 2 ? tasks / 2 * 2 : tasks), 8));
  pool.ParallelFor(CeilDiv(sides, each), [&](int64_t task, int) {
    const int first = static_cast<int>(task) * each,
              count = std::min(each, sides - first);
    Call<T, "trsm">(side, triangle, form, diagonal, is_left ? n : count,
                    is_left ? count : n, T(1), a.data, a.stride,
                    is_left ? b.At(0, first) : b.At(first, 0), b.stride);
  });
}

// Householder reflections, applied a panel at a time as I - V T V^H.
template <typename T>
class Reflections {
 public:
  // `columns` is that of the matrices that they are applied to.
  Reflections(Matrix<T> vectors, int count, int columns)
      : v_(vectors),
        count_(count),
        panels_(columns),
        factors_(static_cast<size_t>(panels_.width) * count),
        work_(static_cast<size_t>(panels_.width) * columns) {}

  // Makes them, as geqrf does.
  void Factor(ThreadPool& pool, T* scales) {
    const auto factor = [&](int k) {
      const int start = panels_.Start(k), width = panels_.Width(k, count_);
      int info = 0;
      Call<T, "geqrt3">(v_.rows - start, width, v_.At(start, start), v_.stride,
                        FactorOf(k), panels_.width, &info);
      for (int i = 0; i < width; ++i)
        scales[start + i] = FactorOf(k)[i * (panels_.width + 1)];
    };
    Sweep(pool, panels_, count_, factor, [&](int k, int column, int count) {
      Apply(k, kAdjoint<T>, v_, column, count);
    });
  }

  // Writes the first columns of their product, as orgqr does.
  void Multiply(ThreadPool& pool, const T* scales, Matrix<T> q) {
    pool.ParallelFor(panels_.Count(count_), [&](int64_t panel, int) {
      const int k = static_cast<int>(panel), start = panels_.Start(k);
      Call<T, "larft">('F', 'C', v_.rows - start, panels_.Width(k, count_),
                       v_.At(start, start), v_.stride, scales + start,
                       FactorOf(k), panels_.width);
    });
    // The last columns take longest, so they go first.
    pool.ParallelFor(panels_.Count(q.columns), [&](int64_t task, int) {
      const int panel = panels_.Count(q.columns) - 1 - static_cast<int>(task),
                start = panels_.Start(panel),
                width = panels_.Width(panel, q.columns);
      std::fill(q.At(0, start), q.At(0, start + width), T(0));
      for (int i = start; i < start + width; ++i) *q.At(i, i) = 1;
      for (int k = std::min(panel, panels_.Count(count_) - 1); k >= 0; --k)
        Apply(k, 'N', q, start, width);
    });
  }

 private:
  T* FactorOf(int k) {
    return factors_.data() + int64_t{panels_.Start(k)} * panels_.width;
  }

  void Apply(int k, char form, Matrix<T> to, int column, int count) {
    const int start = panels_.Start(k);
    Call<T, "larfb">('L', form, 'F', 'C', v_.rows - start, count,
                     panels_.Width(k, count_), v_.At(start, start), v_.stride,
                     FactorOf(k), panels_.width, to.At(start, column),
                     to.stride, work_.data() + int64_t{column} * panels_.width,
                     count);
  }

  Matrix<T> v_;
  int count_;
  Panels panels_;
  std::vector<T> factors_;
  std::vector<T> work_;
};

}  // namespace xla_lite::linalg

#endif  // XLA_LITE_LINALG_BLOCKED_H_
