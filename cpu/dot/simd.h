#ifndef XLA_LITE_CPU_DOT_SIMD_H_
#define XLA_LITE_CPU_DOT_SIMD_H_

// Vectors of XL_VECTOR_BITS bits, which the including source file defines.
//
// Every function that uses them is marked XL_SIMD, which enables the width's
// instructions for that function alone. A compiler flag would enable them for
// the inline functions of other headers too, and the linker might then pick
// those copies for a CPU that cannot run them.

#include <immintrin.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#if XL_VECTOR_BITS == 512 && defined(XL_AVX512_ON_AVX2)
#define XL_SIMD [[gnu::target("avx2,fma,f16c")]]
#define XL_SIMD_NAMESPACE simd512
#define XL_INTRINSIC_BITS 0
#elif XL_VECTOR_BITS == 512
#define XL_SIMD \
  [[gnu::target("avx512f,avx512vl,avx512bw,avx512dq,avx2,fma,f16c")]]
#define XL_SIMD_NAMESPACE simd512
#define XL_INTRINSIC_BITS 512
#elif XL_VECTOR_BITS == 256
#define XL_SIMD [[gnu::target("avx2,fma,f16c")]]
#define XL_SIMD_NAMESPACE simd256
#define XL_INTRINSIC_BITS 256
#else
#define XL_SIMD
#define XL_SIMD_NAMESPACE simd128
#define XL_INTRINSIC_BITS 128
#endif

#define XL_SIMD_INLINE XL_SIMD [[gnu::always_inline]] inline
// For loops over an array of vectors that must live in registers.
#define XL_UNROLL _Pragma("GCC unroll 16")
#define XL_NO_UNROLL _Pragma("GCC unroll 1")

namespace xla_lite::cpu::XL_SIMD_NAMESPACE {

inline constexpr int kVectorBytes = XL_VECTOR_BITS / 8;
inline constexpr int kCacheLineBytes = 64;
#if XL_VECTOR_BITS == 512
inline constexpr int kVectorRegisters = 32;
#else
inline constexpr int kVectorRegisters = 16;
#endif

template <typename T, int kBytes>
struct VectorOf {
  typedef T Type __attribute__((vector_size(kBytes)));
};
template <typename T>
using Vector = typename VectorOf<T, kVectorBytes>::Type;
template <typename T>
inline constexpr int kLanes = kVectorBytes / sizeof(T);

// The stored forms that C++ has no type for.
struct Bf16 {
  uint16_t bits;
};
struct F16 {
  uint16_t bits;
};
struct S4 {
  uint8_t low_bits;
};

// The loads read elements of type Stored, which is T or, if that has 32 bits,
// one of those, int8_t or uint8_t.
template <typename T, typename Stored = T>
XL_SIMD_INLINE Vector<T> Load(const std::byte* address) {
  if constexpr (std::is_same_v<Stored, T>) {
    Vector<T> value;
    std::memcpy(&value, address, sizeof(value));
    return value;
  } else if constexpr (std::is_same_v<Stored, Bf16>) {
    return reinterpret_cast<Vector<T>>(Load<uint32_t, uint16_t>(address) << 16);
  } else if constexpr (std::is_same_v<Stored, F16>) {
#if XL_INTRINSIC_BITS == 512
    return _mm512_cvtph_ps(
        _mm256_loadu_si256(reinterpret_cast<const __m256i*>(address)));
#elif XL_INTRINSIC_BITS == 256
    return _mm256_cvtph_ps(
        _mm_loadu_si128(reinterpret_cast<const __m128i*>(address)));
#else
    // Scaling corrects the exponent's bias, for subnormals too.
    const Vector<uint32_t> bits = Load<uint32_t, uint16_t>(address);
    const auto scaled =
        reinterpret_cast<Vector<float>>((bits & 0x7fff) << 13) * 0x1p112f;
    const auto is_special =
        reinterpret_cast<Vector<uint32_t>>((bits & 0x7c00) == 0x7c00);
    return reinterpret_cast<Vector<T>>(
        reinterpret_cast<Vector<uint32_t>>(scaled) | (is_special & 0x7f800000) |
        (bits & 0x8000) << 16);
#endif
  } else if constexpr (std::is_same_v<Stored, S4>) {
    const auto high = reinterpret_cast<Vector<int32_t>>(
        Load<uint32_t, uint8_t>(address) << 28);
    return __builtin_convertvector(high >> 28, Vector<T>);
  } else {
    typename VectorOf<Stored, kLanes<T> * sizeof(Stored)>::Type narrow;
    std::memcpy(&narrow, address, sizeof(narrow));
    return __builtin_convertvector(
        __builtin_convertvector(narrow, Vector<int32_t>), Vector<T>);
  }
}

template <typename T, typename Stored = T>
XL_SIMD_INLINE T LoadScalar(const std::byte* address) {
  if constexpr (std::is_same_v<Stored, T>) {
    T value;
    std::memcpy(&value, address, sizeof(value));
    return value;
  } else {
    std::byte copy[kVectorBytes / 2] = {};
    std::memcpy(copy, address, sizeof(Stored));
    return Load<T, Stored>(copy)[0];
  }
}

// Adds the products of the two s16s in each lane, wrapping.
XL_SIMD_INLINE Vector<uint32_t> MultiplyPairs(Vector<uint32_t> x,
                                              Vector<uint32_t> y) {
#if XL_INTRINSIC_BITS == 512
  return reinterpret_cast<Vector<uint32_t>>(_mm512_madd_epi16(
      reinterpret_cast<__m512i>(x), reinterpret_cast<__m512i>(y)));
#elif XL_INTRINSIC_BITS == 256
  return reinterpret_cast<Vector<uint32_t>>(_mm256_madd_epi16(
      reinterpret_cast<__m256i>(x), reinterpret_cast<__m256i>(y)));
#elif XL_INTRINSIC_BITS == 128
  return reinterpret_cast<Vector<uint32_t>>(_mm_madd_epi16(
      reinterpret_cast<__m128i>(x), reinterpret_cast<__m128i>(y)));
#else
  const auto low = ((x & 0xffff) ^ 0x8000) - 0x8000;
  const auto high = ((x >> 16) ^ 0x8000) - 0x8000;
  return low * (((y & 0xffff) ^ 0x8000) - 0x8000) +
         high * (((y >> 16) ^ 0x8000) - 0x8000);
#endif
}

template <typename V>
XL_SIMD_INLINE void Store(std::byte* address, V value) {
  std::memcpy(address, &value, sizeof(value));
}

#if XL_INTRINSIC_BITS == 256
XL_SIMD_INLINE __m256i FirstWords(int count) {
  return _mm256_cmpgt_epi32(_mm256_set1_epi32(count),
                            _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}
#endif

// Reads from 1 to kLanes<T> elements. The other lanes are zero.
template <typename T, typename Stored = T>
XL_SIMD_INLINE Vector<T> LoadFirst(const std::byte* address, int count) {
  if constexpr (!std::is_same_v<Stored, T>) {
    std::byte copy[kVectorBytes / 2] = {};
    std::memcpy(copy, address, count * sizeof(Stored));
    return Load<T, Stored>(copy);
  } else {
    [[maybe_unused]] const int words = count * (sizeof(T) / 4);
#if XL_INTRINSIC_BITS == 512
    return reinterpret_cast<Vector<T>>(
        _mm512_maskz_loadu_ps((1u << words) - 1, address));
#elif XL_INTRINSIC_BITS == 256
    return reinterpret_cast<Vector<T>>(_mm256_maskload_ps(
        reinterpret_cast<const float*>(address), FirstWords(words)));
#else
    Vector<T> value = {};
    XL_UNROLL for (int i = 0; i < kLanes<T>; ++i) {
      if (i == 0 || i < count) {
        value[i] = LoadScalar<T>(address + i * sizeof(T));
      }
    }
    return value;
#endif
  }
}

// A kernel loads under a mask only at an edge.
template <typename T, typename Stored, bool kPartial>
XL_SIMD_INLINE Vector<T> LoadAtEdge(const std::byte* address, int lanes) {
  return kPartial ? LoadFirst<T, Stored>(address, lanes)
                  : Load<T, Stored>(address);
}

// Writes from 1 to kLanes<T> elements.
template <typename T>
XL_SIMD_INLINE void StoreFirst(std::byte* address, Vector<T> value, int count) {
  [[maybe_unused]] const int words = count * (sizeof(T) / 4);
#if XL_INTRINSIC_BITS == 512
  _mm512_mask_storeu_ps(address, (1u << words) - 1,
                        reinterpret_cast<__m512>(value));
#elif XL_INTRINSIC_BITS == 256
  _mm256_maskstore_ps(reinterpret_cast<float*>(address), FirstWords(words),
                      reinterpret_cast<__m256>(value));
#else
  XL_UNROLL for (int i = 0; i < kLanes<T>; ++i) {
    if (i == 0 || i < count) Store<T>(address + i * sizeof(T), value[i]);
  }
#endif
}

}  // namespace xla_lite::cpu::XL_SIMD_NAMESPACE

#endif  // XLA_LITE_CPU_DOT_SIMD_H_
