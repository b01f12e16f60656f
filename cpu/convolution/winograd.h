#ifndef XLA_LITE_CPU_CONVOLUTION_WINOGRAD_H_
#define XLA_LITE_CPU_CONVOLUTION_WINOGRAD_H_

#include <cstdint>
#include <memory>

#include "cpu/convolution/convolution_plan.h"
#include "cpu/runtime/kernel.h"

namespace xla_lite::cpu {

// A 3x3 convolution, or its filter's gradient, by Winograd's F(2x2, 3x3): each
// tile of 2x2 outputs takes 16 multiplications per pair of features instead of
// 36, as 16 matrix products.
class Winograd {
 public:
  // Null unless the method applies and is expected to be faster.
  static std::unique_ptr<Winograd> Plan(const ConvolutionPlan& plan,
                                        int vector_bits);
  virtual ~Winograd() = default;

  virtual int64_t thread_scratch_bytes() const = 0;

  // If it returns false, the result must be computed directly: either it was
  // not finite, and the transforms turn infinities into NaN, or the work does
  // not divide well enough among the pool's threads.
  virtual bool Run(void* const* buffers,
                   const KernelContext& context) const = 0;
};

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_CONVOLUTION_WINOGRAD_H_
