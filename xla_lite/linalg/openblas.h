#ifndef XLA_LITE_LINALG_OPENBLAS_H_
#define XLA_LITE_LINALG_OPENBLAS_H_

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "absl/status/status.h"

namespace xla_lite::linalg {

// Loads OpenBLAS, on the first call. It is made to compute on the calling
// thread alone, since our pool shares out the work, unless the process had
// loaded it already.
absl::Status LoadOpenBlas();

template <typename T>
inline constexpr bool kIsComplex = !std::is_floating_point_v<T>;
template <typename T>
using Real = decltype(std::abs(T()));

// A routine's name without the letter for its type. Where the complex one has
// another, "real|complex".
template <size_t kSize>
struct Name {
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr Name(const char (&name)[kSize]) { std::copy_n(name, kSize, text); }
  char text[kSize];
};

void* FindRoutine(char type, std::string_view name);

// Calls a routine as Fortran does, once LoadOpenBlas has succeeded. Arrays and
// results are given as pointers, and the rest as values.
//
//   Call<T, "potrf">('L', n, a, n, &info);
template <typename T, Name kName, typename... Arguments>
void Call(Arguments... arguments) {
  static_assert((!std::is_same_v<Arguments, int64_t> && ...),
                "LAPACK's integers have 32 bits");
  static void* const routine = FindRoutine(
      "sdcz"[2 * kIsComplex<T> + (sizeof(Real<T>) == 8)], kName.text);
  const auto reference = []<typename A>(A& argument) -> const void* {
    if constexpr (std::is_pointer_v<A>) {
      return argument;
    } else {
      return &argument;
    }
  };
  // The lengths of its strings follow. None has more than four, each of one
  // letter.
  using Routine = void (*)(decltype(reference(arguments))..., size_t, size_t,
                           size_t, size_t);
  reinterpret_cast<Routine>(routine)(reference(arguments)..., 1, 1, 1, 1);
}

}  // namespace xla_lite::linalg

#endif  // XLA_LITE_LINALG_OPENBLAS_H_
