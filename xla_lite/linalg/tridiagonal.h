#ifndef XLA_LITE_LINALG_TRIDIAGONAL_H_
#define XLA_LITE_LINALG_TRIDIAGONAL_H_

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "xla_lite/linalg/matrix.h"

namespace xla_lite::linalg {

// Solves a tridiagonal system in place by elimination with exchanges of rows,
// as gtsv does. But a pivot that is tiny beside the factor's largest element is
// raised, so that inverse iteration gets a finite answer from a singular
// matrix. `below[0]` and the last of `above` are not read.
template <typename T>
void SolvePerturbed(const T* below, const T* diagonal, const T* above,
                    Matrix<T> b) {
  const int n = b.rows;
  if (n == 0) return;
  struct Row {
    T pivot, next, last;
  };
  std::vector<Row> u(n);
  u[0] = {diagonal[0], n > 1 ? above[0] : T(0), 0};
  for (int i = 1; i < n; ++i) {
    Row row = {below[i], diagonal[i], i + 1 < n ? above[i] : T(0)};
    const bool exchanges = std::abs(row.pivot) > std::abs(u[i - 1].pivot);
    if (exchanges) std::swap(row, u[i - 1]);
    const T factor = row.pivot == T(0) ? T(0) : row.pivot / u[i - 1].pivot;
    u[i] = {row.next - factor * u[i - 1].next,
            row.last - factor * u[i - 1].last, 0};
    for (int column = 0; column < b.columns; ++column) {
      T* x = b.At(i - 1, column);
      if (exchanges) std::swap(x[0], x[1]);
      x[1] -= factor * x[0];
    }
  }
  using Limits = std::numeric_limits<Real<T>>;
  Real<T> largest = 0;
  for (const Row& row : u)
    largest = std::max(
        {largest, std::abs(row.pivot), std::abs(row.next), std::abs(row.last)});
  const Real<T> least =
      std::max((largest > 0 ? largest : 1) * Limits::epsilon(), Limits::min());
  for (Row& row : u) {
    if (std::abs(row.pivot) < least)
      row.pivot = std::real(row.pivot) < 0 ? -least : least;
  }
  for (int column = 0; column < b.columns; ++column) {
    T* x = b.At(0, column);
    for (int i = n - 1; i >= 0; --i)
      x[i] = (x[i] - (i + 1 < n ? u[i].next * x[i + 1] : T(0)) -
              (i + 2 < n ? u[i].last * x[i + 2] : T(0))) /
             u[i].pivot;
  }
}

}  // namespace xla_lite::linalg

#endif  // XLA_LITE_LINALG_TRIDIAGONAL_H_
