#ifndef XLA_LITE_CPU_PARALLEL_VECTOR_DISPATCH_H_
#define XLA_LITE_CPU_PARALLEL_VECTOR_DISPATCH_H_

#include "xla_lite/target/cpu_features.h"

namespace xla_lite::cpu {

// Runs a lambda, compiled for the widest vectors that this CPU has, up to a
// limit. The lambda, and what it calls for its inner loops, must be XL_INLINE.
//
//   WithVectorsUpTo<512>([&]() XL_INLINE {
//     for (int64_t i = 0; i < n; ++i) y[i] += x[i];
//   });

#define XL_INLINE __attribute__((always_inline))

// Shorter loops gain less than the call costs.
inline constexpr unsigned kShortestVectorized = 16;

#if defined(__x86_64__)
template <typename Body>
[[gnu::target("avx2,fma")]] void RunWithAvx2(Body body) {
  body();
}

template <typename Body>
[[gnu::target("avx512f,avx512vl,avx512bw,avx512dq,avx2,fma")]] void
RunWithAvx512(Body body) {
  body();
}
#endif

template <int kBits, typename Body>
void WithVectorsUpTo(Body body) {
#if defined(__x86_64__)
  static const int host_bits = CpuFeatures::OfHost().vector_bits();
#ifndef XL_AVX512_ON_AVX2
  if constexpr (kBits >= 512) {
    if (host_bits >= 512) return RunWithAvx512(body);
  }
#endif
  if (host_bits >= 256) return RunWithAvx2(body);
#endif
  body();
}

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_PARALLEL_VECTOR_DISPATCH_H_
