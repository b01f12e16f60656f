#ifndef XLA_LITE_CPU_SORT_SORT_KEY_H_
#define XLA_LITE_CPU_SORT_SORT_KEY_H_

#include <cstddef>
#include <cstdint>

#include "cpu/parallel/vector_dispatch.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite::cpu {

// How stored elements map to ranks: unsigned integers of as many bits, which
// ascend in the wanted order. An element's bits are flipped, by a mask that
// depends on its top bit.
struct KeyFormat {
  enum class Kind : uint8_t {
    kUnsigned,
    kSigned,
    kTotalOrder,  // Sign and magnitude, with -0 below +0.
    kFloat,       // Likewise, but the zeros tie.
  };

  int bytes = 4;
  int bits = 32;
  Kind kind = Kind::kUnsigned;
  bool descending = false;
};

// A KeyFormat in a form that vectorizes. T is unsigned and has its bytes.
template <typename T>
class Ranking {
 public:
  explicit Ranking(const KeyFormat& format) : sign_(T{1} << (format.bits - 1)) {
    using enum KeyFormat::Kind;
    const T all = sign_ | (sign_ - 1);
    flip_ =
        (format.kind == kUnsigned ? 0 : sign_) ^ (format.descending ? all : 0);
    if (format.kind == kTotalOrder || format.kind == kFloat)
      magnitude_ = sign_ - 1;
    if (format.kind == kFloat) other_zero_ = sign_;
  }

  XL_INLINE T Rank(T element) const {
    return DistinctRank(element == other_zero_ ? 0 : element);
  }
  // Without ties between zeros. Element is its inverse.
  XL_INLINE T DistinctRank(T element) const { return Reflect(element) ^ flip_; }
  XL_INLINE T Element(T rank) const { return Reflect(rank ^ flip_); }

 private:
  XL_INLINE T Reflect(T x) const {
    return (x & sign_) != 0 ? x ^ magnitude_ : x;
  }

  T sign_;
  T flip_;
  T magnitude_ = 0;
  T other_zero_ = 0;
};

// Calls `body` with a zero of the unsigned type that has 1, 2, 4 or 8 bytes.
template <typename Body>
auto WithUnsignedType(int bytes, Body body) {
  switch (bytes) {
    case 1:
      return body(uint8_t{0});
    case 2:
      return body(uint16_t{0});
    case 4:
      return body(uint32_t{0});
    default:
      return body(uint64_t{0});
  }
}

// One of the arrays that a sort is ordered by.
struct SortKey {
  int operand = 0;
  KeyFormat format;
};

// Where one row lies in each of several arrays, in elements.
struct Row {
  void* const* arrays;
  int64_t first;
  int64_t stride;
  int64_t length;
  ThreadPool* pool = nullptr;  // If its threads may share this row.

  template <typename T>
  T* In(int64_t array) const {
    return static_cast<T*>(arrays[array]) + first;
  }
};

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_SORT_SORT_KEY_H_
