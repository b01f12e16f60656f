#include "cpu/dot/micro_kernels.h"

#include <algorithm>
#include <bit>

#include "xla_lite/target/cpu_features.h"

#define XL_VECTOR_BITS 128
#include "cpu/dot/product_kernels.h"

namespace xla_lite::cpu {

template <>
const MicroKernels& MicroKernelsOfWidth<128>(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::kU64) return simd128::kKernels<uint64_t>;
  return simd128::KernelsFor(arithmetic);
}

PrefetchQueue PrefetchQueue::Over(int64_t steps, const std::byte* base,
                                  const int64_t* begin, const int64_t* end,
                                  int64_t run_bytes) {
  // Shorter intervals cost more than the pieces that are left out.
  constexpr int64_t kMinInterval = 4;
  const int64_t pieces =
      (end - begin) * ((run_bytes + kPieceBytes - 1) / kPieceBytes);
  // A power of two tends to divide the depth, which keeps the loops regular.
  const uint64_t interval =
      std::max<int64_t>(kMinInterval, steps / std::max<int64_t>(1, pieces));
  return {base, begin, end, run_bytes,
          static_cast<int64_t>(std::bit_floor(interval))};
}

const MicroKernels& GetMicroKernels(Arithmetic arithmetic, int vector_bits) {
  [[maybe_unused]] const int bits =
      std::min(vector_bits, CpuFeatures::OfHost().vector_bits());
#if defined(__x86_64__)
  // Wide vectors multiply 64-bit integers too slowly to be worth their code.
  if (arithmetic != Arithmetic::kU64) {
    if (bits >= 512) return MicroKernelsOfWidth<512>(arithmetic);
    if (bits >= 256) return MicroKernelsOfWidth<256>(arithmetic);
  }
#endif
  return MicroKernelsOfWidth<128>(arithmetic);
}

}  // namespace xla_lite::cpu
