#ifndef XLA_LITE_CPU_FFT_LONG_TRANSFORM_H_
#define XLA_LITE_CPU_FFT_LONG_TRANSFORM_H_

#include <complex>
#include <cstdint>
#include <vector>

#include "cpu/fft/axis_transform.h"
#include "cpu/runtime/kernel.h"

namespace xla_lite::cpu {

// Transforms contiguous lines that are too few to fill a tile's lanes, or too
// long for a tile to stay in cache.
//
// A line is seen as a matrix, and takes a transform along each side with a
// twist between them, which all threads share. One whose length has no such
// factors becomes a convolution at a length that has. A real one is made
// complex first.
template <typename T>
class LongTransform {
 public:
  static bool Suits(const AxisPlan& plan);
  explicit LongTransform(const AxisPlan& plan);

  ScratchSize scratch() const;
  // The arrays must not overlap.
  void Run(const T* from, T* to, const KernelContext& context) const;

 private:
  using Complex = std::complex<T>;

  void RunBothSides(const T* from, T* to, const KernelContext& context) const;
  void Widen(const T* from, Complex* to, const KernelContext& context) const;
  void Narrow(const Complex* from, T* to, const KernelContext& context) const;
  void PlanConvolution();

  AxisPlan plan_;
  int64_t size_;
  int64_t side_;
  AxisTransform<T> first_;
  AxisTransform<T> second_;
  std::vector<Complex> chirp_;  // Empty unless it is a convolution.
  std::vector<Complex> filter_;
};

extern template class LongTransform<float>;
extern template class LongTransform<double>;

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_FFT_LONG_TRANSFORM_H_
