#include "cpu/convolution/padding_repair.h"

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "absl/types/span.h"

namespace xla_lite::cpu {

namespace {

// On the bits, and without stopping early, so that it runs in vectors.
template <typename T>
bool AllFinite(absl::Span<const T> values) {
  using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
  constexpr auto kExponent =
      std::bit_cast<Bits>(std::numeric_limits<T>::infinity());
  constexpr auto kOne = std::bit_cast<Bits>(std::numeric_limits<T>::min());
  // Only the top exponent carries into the sign.
  Bits carries = 0;
  for (const T value : values)
    carries |= (std::bit_cast<Bits>(value) & kExponent) + kOne;
  return carries >> (8 * sizeof(T) - 1) == 0;
}

int64_t Stride(const ConvolutionPlan::Array& array, int64_t dimension) {
  int64_t stride = 1;
  for (int64_t d = dimension + 1; d < array.shape.rank(); ++d)
    stride *= array.shape.dimension(d);
  return stride;
}

// One element of the output, by its definition.
template <typename T>
class DirectSum {
 public:
  DirectSum(const ConvolutionPlan& plan, int64_t position)
      : plan_(plan), position_(position) {}

  T Compute(const T* input, const T* filter) const {
    const int64_t feature = Coordinate(plan_.output.feature);
    const int64_t groups = plan_.feature_groups * plan_.batch_groups;
    const int64_t group =
        feature / (plan_.output.shape.dimension(plan_.output.feature) / groups);
    int64_t batch = Coordinate(plan_.output.batch);
    if (plan_.batch_groups > 1) {
      batch += group * plan_.output.shape.dimension(plan_.output.batch);
    } else {
      input += group * Depth() * Stride(plan_.input, plan_.input.feature);
    }
    return static_cast<T>(
        Taps(0, input + batch * Stride(plan_.input, plan_.input.batch),
             filter + feature * Stride(plan_.filter, plan_.filter.feature)));
  }

 private:
  int64_t Depth() const {
    return plan_.filter.shape.dimension(plan_.filter.batch);
  }

  int64_t Coordinate(int64_t dimension) const {
    return position_ / Stride(plan_.output, dimension) %
           plan_.output.shape.dimension(dimension);
  }

  // Over the spatial dimensions from `d` on. Both loops stop at a NaN, so an
  // input that is full of them costs little.
  double Taps(size_t d, const T* input, const T* filter) const {
    double sum = 0;
    if (d == plan_.window.size()) {
      const int64_t a = Stride(plan_.input, plan_.input.feature);
      const int64_t b = Stride(plan_.filter, plan_.filter.batch);
      for (int64_t i = 0; i < Depth() && !std::isnan(sum); ++i)
        sum += double{input[i * a]} * filter[i * b];
      return sum;
    }
    const ConvolutionPlan::Window& window = plan_.window[d];
    const int64_t first = Coordinate(plan_.output.spatial[d]) * window.stride -
                          window.padding_low;
    for (int64_t tap = 0; tap < window.size && !std::isnan(sum); ++tap) {
      const int64_t at = first + tap * window.window_dilation;
      const int64_t element = at / window.base_dilation;
      if (at < 0 || at % window.base_dilation != 0 ||
          element >= plan_.input.shape.dimension(plan_.input.spatial[d]))
        continue;
      const int64_t weight = window.reversed ? window.size - 1 - tap : tap;
      sum += Taps(
          d + 1, input + element * Stride(plan_.input, plan_.input.spatial[d]),
          filter + weight * Stride(plan_.filter, plan_.filter.spatial[d]));
    }
    return sum;
  }

  const ConvolutionPlan& plan_;
  int64_t position_;
};

template <typename T>
void Repair(const ConvolutionPlan& plan, void* const* buffers, int64_t begin,
            int64_t end) {
  const absl::Span<const T> filter(static_cast<const T*>(buffers[1]),
                                   plan.filter.shape.ElementCount());
  T* const output = static_cast<T*>(buffers[2]);
  const absl::Span<const T> outputs(output + begin, end - begin);
  if ((outputs.size() < filter.size() && AllFinite(outputs)) ||
      AllFinite(filter))
    return;
  for (int64_t i = begin; i < end; ++i) {
    if (std::isnan(output[i]))
      output[i] = DirectSum<T>(plan, i).Compute(
          static_cast<const T*>(buffers[0]), filter.data());
  }
}

}  // namespace

void RepairPadding(const ConvolutionPlan& plan, void* const* buffers,
                   int64_t begin, int64_t end) {
  const PrimitiveType type = plan.output.shape.element_type();
  if (type == PrimitiveType::kF32) Repair<float>(plan, buffers, begin, end);
  if (type == PrimitiveType::kF64) Repair<double>(plan, buffers, begin, end);
}

}  // namespace xla_lite::cpu
