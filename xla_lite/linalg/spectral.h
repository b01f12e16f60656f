#ifndef XLA_LITE_LINALG_SPECTRAL_H_
#define XLA_LITE_LINALG_SPECTRAL_H_

#include <algorithm>
#include <cmath>
#include <complex>
#include <vector>

#include "xla_lite/linalg/matrix.h"

namespace xla_lite::linalg {

// The decompositions that iterate. Each gives LAPACK's `info`.
//
// On NaN or infinity some of LAPACK's loop for ever, and others print. So such
// input does not reach them, and gives this.
inline constexpr int kNotFinite = -4;

// `triangle` is 'L', 'U' or, for all, anything else.
template <typename T>
bool IsFinite(Matrix<T> a, char triangle = 'A') {
  for (int column = 0; column < a.columns; ++column) {
    if (!std::all_of(
            a.At(triangle == 'L' ? column : 0, column),
            a.At(triangle == 'U' ? column + 1 : a.rows, column), [](T x) {
              return std::isfinite(std::real(x)) && std::isfinite(std::imag(x));
            }))
      return false;
  }
  return true;
}

template <typename T>
int HermitianEigen(char mode, char triangle, Matrix<T> a, Real<T>* values) {
  if (!IsFinite(a, triangle)) return kNotFinite;
  const int n = a.rows;
  int info = 0;
  std::vector<int> integers(3 + 5 * static_cast<size_t>(n));
  const auto count = [](const auto& list) {
    return static_cast<int>(std::min<size_t>(list.size(), INT32_MAX));
  };
  std::vector<Real<T>> reals(
      kIsComplex<T> ? 1 + 5 * static_cast<size_t>(n) +
                          (mode == 'V' ? 2 * a.Elements().size() : 0)
                    : 0);
  WithWorkspace<T>([&](T* work, int size) {
    if constexpr (kIsComplex<T>) {
      Call<T, "heevd">(mode, triangle, n, a.data, a.stride, values, work, size,
                       reals.data(), count(reals), integers.data(),
                       count(integers), &info);
    } else {
      Call<T, "syevd">(mode, triangle, n, a.data, a.stride, values, work, size,
                       integers.data(), count(integers), &info);
    }
  });
  return info;
}

template <typename T>
int SingularValues(bool divides, char mode, Matrix<T> a, Real<T>* values,
                   Matrix<T> u, Matrix<T> vt) {
  if (!IsFinite(a)) return kNotFinite;
  const size_t least = std::min(a.rows, a.columns),
               most = std::max(a.rows, a.columns);
  if (least == 0) {
    for (const Matrix<T>& side : {u, vt}) {
      for (int i = 0; i < std::min(side.rows, side.columns); ++i)
        *side.At(i, i) = 1;
    }
    return 0;
  }
  int info = 0;
  std::vector<int> integers(8 * least);
  std::vector<Real<T>> reals(
      kIsComplex<T>
          ? least * (divides && mode != 'N'
                         ? std::max(5 * least + 7, 2 * most + 2 * least + 1)
                         : 7)
          : 0);
  WithWorkspace<T>([&](T* work, int size) {
    const auto call = [&](auto... last) {
      if (divides)
        return Call<T, "gesdd">(mode, a.rows, a.columns, a.data, a.stride,
                                values, u.data, u.stride, vt.data, vt.stride,
                                work, size, last..., integers.data(), &info);
      Call<T, "gesvd">(mode, mode, a.rows, a.columns, a.data, a.stride, values,
                       u.data, u.stride, vt.data, vt.stride, work, size,
                       last..., &info);
    };
    if constexpr (kIsComplex<T>) {
      call(reals.data());
    } else {
      call();
    }
  });
  return info;
}

// A complex matrix has no `imaginary` values apart.
template <typename T>
int Schur(char mode, Matrix<T> a, Matrix<T> vectors, T* values, T* imaginary) {
  if (!IsFinite(a)) return kNotFinite;
  int info = 0, selected = 0;
  void* const none = nullptr;
  std::vector<Real<T>> reals(a.rows + 1);
  WithWorkspace<T>([&](T* work, int size) {
    if constexpr (kIsComplex<T>) {
      Call<T, "gees">(mode, 'N', none, a.rows, a.data, a.stride, &selected,
                      values, vectors.data, vectors.stride, work, size,
                      reals.data(), none, &info);
    } else {
      Call<T, "gees">(mode, 'N', none, a.rows, a.data, a.stride, &selected,
                      values, imaginary, vectors.data, vectors.stride, work,
                      size, none, &info);
    }
  });
  return info;
}

// LAPACK keeps the vectors of a conjugate pair of values as one's real and
// imaginary parts.
template <typename R>
void UnpackPairs(const std::vector<R>& packed, const R* imaginary,
                 Matrix<std::complex<R>> out) {
  const int64_t n = out.rows;
  for (int column = 0; column < n; ++column) {
    const R* real = packed.data() + column * n;
    const bool is_pair = imaginary[column] != 0 && column + 1 < n;
    for (int row = 0; row < n; ++row) {
      *out.At(row, column) = {real[row], is_pair ? real[n + row] : 0};
      if (is_pair) *out.At(row, column + 1) = std::conj(*out.At(row, column));
    }
    column += is_pair;
  }
}

template <typename T>
int Eigen(char left_mode, char right_mode, Matrix<T> input, T* values,
          T* imaginary, Matrix<std::complex<Real<T>>> left,
          Matrix<std::complex<Real<T>>> right) {
  if (!IsFinite(input)) return kNotFinite;
  std::vector<T> a(input.Elements().begin(), input.Elements().end());
  const int n = input.rows, stride = input.stride;
  int info = 0;
  if constexpr (kIsComplex<T>) {
    std::vector<Real<T>> reals(2 * static_cast<size_t>(n) + 1);
    WithWorkspace<T>([&](T* work, int size) {
      Call<T, "geev">(left_mode, right_mode, n, a.data(), stride, values,
                      left.data, stride, right.data, stride, work, size,
                      reals.data(), &info);
    });
  } else {
    std::vector<T> packed_left(left_mode == 'V' ? a.size() : 1),
        packed_right(right_mode == 'V' ? a.size() : 1);
    WithWorkspace<T>([&](T* work, int size) {
      Call<T, "geev">(left_mode, right_mode, n, a.data(), stride, values,
                      imaginary, packed_left.data(), stride,
                      packed_right.data(), stride, work, size, &info);
    });
    if (left_mode == 'V') UnpackPairs(packed_left, imaginary, left);
    if (right_mode == 'V') UnpackPairs(packed_right, imaginary, right);
  }
  return info;
}

}  // namespace xla_lite::linalg

#endif  // XLA_LITE_LINALG_SPECTRAL_H_
