#ifndef XLA_LITE_CPU_FFT_FFT_KERNEL_H_
#define XLA_LITE_CPU_FFT_FFT_KERNEL_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "cpu/runtime/kernel.h"

namespace xla_lite::cpu {

// Fourier transforms over the last dimensions of an array.
struct FftPlan {
  int64_t batch = 1;
  std::vector<int64_t> lengths;  // Of the signal. At least one.
  bool inverse = false;          // Also divides by the lengths.
  // The signal is real, and the last dimension of its spectrum has only the
  // first length / 2 + 1 elements.
  bool real = false;
  bool double_precision = false;
};

std::unique_ptr<Kernel> MakeFftKernel(const FftPlan& plan);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_FFT_FFT_KERNEL_H_
