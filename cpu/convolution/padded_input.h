#ifndef XLA_LITE_CPU_CONVOLUTION_PADDED_INPUT_H_
#define XLA_LITE_CPU_CONVOLUTION_PADDED_INPUT_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "cpu/dot/strided_loops.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite::cpu {

// A copy of an array with zeros around it, in which every tap of a window has
// an address.
class PaddedInput {
 public:
  // `extents` has the indices of each dimension that will be read. They may
  // reach beyond the array on either side.
  PaddedInput(const Shape& input, const std::vector<IndexRange>& extents);

  // Zero if no padding is needed. The array itself then serves as the copy.
  int64_t bytes() const { return bytes_; }
  // In elements, within the copy.
  int64_t stride(int64_t dimension) const { return strides_[dimension]; }
  int64_t origin() const { return origin_; }

  void Fill(const std::byte* input, std::byte* copy, ThreadPool& pool) const;
  // Fills at least the elements of the copy with these offsets.
  void FillPart(const std::byte* input, std::byte* copy,
                IndexRange elements) const;

 private:
  // A line is the contiguous part from the last padded dimension on.
  void FillLines(const std::byte* input, std::byte* copy,
                 IndexRange lines) const;

  IntList sizes_;
  IntList low_;
  IntList padded_sizes_;
  IntList strides_;
  int64_t element_bytes_;
  int64_t line_dimension_ = 0;
  int64_t line_bytes_ = 0;
  int64_t origin_ = 0;
  int64_t bytes_ = 0;
};

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_CONVOLUTION_PADDED_INPUT_H_
