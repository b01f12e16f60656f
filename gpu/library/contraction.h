#ifndef XLA_LITE_GPU_LIBRARY_CONTRACTION_H_
#define XLA_LITE_GPU_LIBRARY_CONTRACTION_H_

#include <cstdint>
#include <string>
#include <vector>

#include "xla_lite/ir/instruction.h"

namespace xla_lite::gpu {

// A dot or convolution as a batch of matrix products, whose matrices are never
// stored:
//
//   out[group, row, column] =
//       sum of lhs[group, row, depth] * rhs[group, depth, column]
//
// Each of those four indices stands for a list of axes.
struct Contraction {
  // What one step along an axis adds to the offset in each array, and to the
  // position on a spatial dimension of lhs.
  struct Axis {
    int64_t size;
    int64_t lhs = 0;
    int64_t rhs = 0;
    int64_t out = 0;
    int64_t spatial = -1;
    int64_t step = 0;
  };
  // The last varies fastest. None has size 1.
  using Axes = std::vector<Axis>;

  // Holds elements at the multiples of `dilation` in [0, extent). Terms at
  // all other positions are left out.
  struct SpatialDimension {
    int64_t start;  // The position when all axes are at 0.
    int64_t extent;
    int64_t dilation;
    int64_t stride;  // From one element to the next, in lhs.
    bool padded;     // Whether a position can be out of range.
  };

  static int64_t Count(const Axes& axes);
  // How far apart neighbours along `axis` are in lhs.
  int64_t LhsDistance(const Axis& axis) const;

  std::string name;
  PrimitiveType lhs_type;
  PrimitiveType rhs_type;
  PrimitiveType sum_type;
  PrimitiveType out_type;
  Axes groups;
  Axes rows;
  Axes columns;
  Axes depth;
  std::vector<SpatialDimension> spatial;
  int64_t rhs_start = 0;  // The offset when all axes are at 0.
  int64_t outputs;
  // Bounds the magnitude of every offset and position.
  double largest_index;
};

// No array may be empty.
Contraction DescribeDot(const HloInstruction& dot);
Contraction DescribeConvolution(const HloInstruction& convolution);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_LIBRARY_CONTRACTION_H_
