#ifndef XLA_LITE_CPU_DOT_CONTRACTION_SPEC_H_
#define XLA_LITE_CPU_DOT_CONTRACTION_SPEC_H_

#include <cstdint>
#include <vector>

namespace xla_lite::cpu {

// What sums are computed in. Integers wrap, so signed ones need no kernels of
// their own. With kS16Pairs an element of A or B is two s16s, and both products
// go into one 32-bit sum.
enum class Arithmetic : uint8_t { kF32, kF64, kU32, kU64, kS16Pairs };

// How an operand lies in memory, if that is narrower than its arithmetic. kF32
// reads all of these, and kU32 reads kS8 and kU8. The numbers are saved.
enum class Storage : uint8_t { kFull, kBf16, kF16, kS8, kU8, kS4 };
inline constexpr int kStorageCount = 6;

inline int64_t StoredBytes(Storage storage, int64_t full) {
  return storage == Storage::kFull ? full : storage <= Storage::kF16 ? 2 : 1;
}

// One loop over the three arrays of C = A B: its trip count, and how far each
// trip moves in each array.
struct Axis {
  int64_t size = 1;
  int64_t a = 0;
  int64_t b = 0;
  int64_t c = 0;
};

// C = the sum of A * B over `depth`, as loops with strides in elements. Dots
// and convolutions of any layout have this form. A 2x3 by 3x4 product is
//
//   {.rows = {{.size = 2, .a = 3, .c = 4}},
//    .columns = {{.size = 4, .b = 1, .c = 1}},
//    .depth = {{.size = 3, .a = 1, .b = 4}}}
//
// The order within a list is free. Strides in A and B may overlap or be
// negative. Those in C are the strides of a row-major array, or of a strided
// slice of one.
struct ContractionSpec {
  Arithmetic arithmetic = Arithmetic::kF32;
  Storage b_storage = Storage::kFull;
  std::vector<Axis> batch;
  std::vector<Axis> rows;     // These do not move in B,
  std::vector<Axis> columns;  // nor these in A,
  std::vector<Axis> depth;    // nor these in C.
};

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_DOT_CONTRACTION_SPEC_H_
