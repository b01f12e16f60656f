#ifndef XLA_LITE_CPU_DOT_STRIDED_LOOPS_H_
#define XLA_LITE_CPU_DOT_STRIDED_LOOPS_H_

#include <cstdint>
#include <vector>

#include "cpu/dot/contraction_spec.h"

namespace xla_lite::cpu {

// Names one of the arrays: &Axis::a, &Axis::b or &Axis::c.
using AxisStride = int64_t Axis::*;

// Indices in [begin, end).
struct IndexRange {
  int64_t size() const { return end - begin; }
  // Part `i` of `parts` that are as equal as whole multiples of `unit` can be.
  IndexRange Part(int64_t i, int64_t parts, int64_t unit = 1) const;
  bool operator==(const IndexRange&) const = default;

  int64_t begin = 0;
  int64_t end = 0;
};

// Nested loops, seen as one loop whose index counts their trips.
class StridedLoops {
 public:
  // One trip.
  StridedLoops() : axes_(1) {}
  // Nests the loops by their stride in the array `order`, the largest
  // outermost, and merges those that step through all arrays as one would.
  StridedLoops(std::vector<Axis> axes, AxisStride order);

  int64_t size() const { return size_; }
  // Outermost first, and never empty.
  const std::vector<Axis>& axes() const { return axes_; }
  const Axis& inner() const { return axes_.back(); }
  // Whether the offsets in that array are evenly spaced.
  bool IsLinear(AxisStride array) const;

  // The offsets of trip `index` in all three arrays.
  Axis OffsetsAt(int64_t index) const;
  // Writes the offset of each trip in `range`.
  void FillOffsets(AxisStride array, IndexRange range, int64_t* offsets) const;
  // The part of `range`, from its beginning, that the innermost loop covers
  // without starting over.
  IndexRange FirstRun(IndexRange range) const;
  // How many trips have an offset in C below `limit`. For nests ordered by C.
  int64_t CountBelow(int64_t limit) const;

 private:
  std::vector<Axis> axes_;
  int64_t size_ = 1;
};

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_DOT_STRIDED_LOOPS_H_
