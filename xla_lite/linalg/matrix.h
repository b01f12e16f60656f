#ifndef XLA_LITE_LINALG_MATRIX_H_
#define XLA_LITE_LINALG_MATRIX_H_

#include <cstdint>
#include <vector>

#include "absl/types/span.h"
#include "xla_lite/linalg/openblas.h"

namespace xla_lite::linalg {

// A view of a column-major matrix.
template <typename T>
struct Matrix {
  T* At(int row, int column) const {
    return data + row + int64_t{column} * stride;
  }
  absl::Span<T> Elements() const {
    return {data, static_cast<size_t>(rows) * columns};
  }

  T* data;
  int rows;
  int columns;
  int stride = std::max(rows, 1);
};

// The letter that asks for the conjugate transpose.
template <typename T>
inline constexpr char kAdjoint = kIsComplex<T> ? 'C' : 'T';

// Calls `routine(work, size)` twice: to ask how much workspace it wants, and
// then with that.
template <typename T, typename Routine>
void WithWorkspace(Routine routine) {
  T wanted = 0;
  routine(&wanted, -1);
  // A float may have rounded the size down.
  std::vector<T> work(static_cast<size_t>(
      std::min<double>(std::real(wanted) * 1.0001 + 1, INT32_MAX)));
  routine(work.data(), static_cast<int>(work.size()));
}

}  // namespace xla_lite::linalg

#endif  // XLA_LITE_LINALG_MATRIX_H_
