#ifndef XLA_LITE_CPU_CONVOLUTION_WINOGRAD_GEOMETRY_H_
#define XLA_LITE_CPU_CONVOLUTION_WINOGRAD_GEOMETRY_H_

#include <cstddef>
#include <cstdint>
#include <memory>

#include "cpu/convolution/winograd.h"
#include "cpu/convolution/winograd_transforms.h"
#include "cpu/dot/micro_kernels.h"
#include "cpu/dot/strided_loops.h"

namespace xla_lite::cpu {

// What transforming a vector costs, in cycles.
inline constexpr double kInputCycles = 40;
inline constexpr double kFilterCycles = 50;
inline constexpr double kOutputCycles = 30;
// And multiplying one by a tile's 16 points, at nearly two per cycle.
inline constexpr double kProductCycles = 8.8;

// A 3x3 convolution cut into tiles. The axes have strides in bytes: `a` in the
// input, `b` in the filter and `c` in the output. For a filter gradient this
// describes the convolution whose gradient it is.
struct WinogradGeometry {
  // An odd number of cache lines, so that such strides spread over the cache.
  static int64_t Staggered(int64_t bytes) {
    return ((bytes + 63) / 64 | 1) * 64;
  }

  int64_t tiles() const;
  // What the direct method would take.
  double DirectCycles() const;
  // How many of the pool's threads are worth using for that much work.
  static int64_t ThreadsFor(double cycles, const ThreadPool& pool);

  // Where the pixels of a tile are: 4x4 in the input, and 2x2 in the output.
  // Those beyond the array get the address `outside`.
  void FindInputs(int64_t tile, std::byte* input, std::byte* outside,
                  std::byte** pixels) const;
  void FindOutputs(int64_t tile, std::byte* output, std::byte* outside,
                   std::byte** pixels) const;
  int64_t TapOffset(int tap, int64_t input_feature, int64_t column) const {
    return first_tap + tap / 3 * spatial[0].b + tap % 3 * spatial[1].b +
           input_feature * features.b + column * columns.b;
  }

  const MicroKernels* kernels;
  WinogradTransforms transforms;
  Axis batch;
  Axis spatial[2];  // With the output's sizes.
  int64_t input_sizes[2];
  int64_t padding[2];
  Axis features;  // Of the input.
  Axis columns;   // The output's features.
  int64_t first_tap = 0;
};

// Both give null where the direct method is expected to be faster.
std::unique_ptr<Winograd> PlanWinogradForward(const WinogradGeometry& geometry);
std::unique_ptr<Winograd> PlanWinogradFilterGradient(
    const WinogradGeometry& geometry);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_CONVOLUTION_WINOGRAD_GEOMETRY_H_
