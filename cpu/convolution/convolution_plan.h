#ifndef XLA_LITE_CPU_CONVOLUTION_CONVOLUTION_PLAN_H_
#define XLA_LITE_CPU_CONVOLUTION_CONVOLUTION_PLAN_H_

#include <cstdint>
#include <vector>

#include "xla_lite/ir/shape.h"

namespace xla_lite::cpu {

// A convolution whose three arrays have one type, of f32, f64, s32, u32, s64
// and u64. The fields mean what HLO's attributes do.
struct ConvolutionPlan {
  // An array, and which of its dimensions plays which part.
  struct Array {
    Shape shape;
    int64_t batch = 0;    // Of the filter: its input features,
    int64_t feature = 0;  // and its output features.
    IntList spatial;
  };

  struct Window {
    int64_t size = 1;
    int64_t stride = 1;
    int64_t padding_low = 0;
    int64_t base_dilation = 1;
    int64_t window_dilation = 1;
    bool reversed = false;
  };

  Array input;
  Array filter;
  Array output;
  std::vector<Window> window;
  int64_t feature_groups = 1;
  int64_t batch_groups = 1;
  // Each product must be that of two elements, which rules out Winograd's
  // method.
  bool highest_precision = false;
};

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_CONVOLUTION_CONVOLUTION_PLAN_H_
