#include "cpu/convolution/winograd_geometry.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "cpu/dot/dot_kernel.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::cpu {

namespace {

constexpr int64_t kMinFeatures = 16;
constexpr double kMinThreadCycles = 10e3;

// An array in one of the three parts, and which dimensions play which.
struct Role {
  explicit Role(const ConvolutionPlan::Array& array) {
    const Shape& shape = array.shape;
    const IntList order = Join({array.batch}, array.spatial, {array.feature});
    sizes = Pick(shape.dimensions(), order);
    strides = Pick(RowMajorStrides(shape.dimensions()), order);
    for (int64_t& stride : strides) stride *= ByteWidth(shape.element_type());
  }

  // For the input and the output: batch, height, width and features. For the
  // filter: input features, height, width and output features.
  IntList sizes;
  IntList strides;
};

// Finds kSide by kSide pixels from (y, x) on.
template <int kSide>
void FindSquare(std::byte* image, int64_t y, int64_t x, Axis height, Axis width,
                AxisStride array, std::byte* outside, std::byte** pixels) {
  for (int64_t i = y; i < y + kSide; ++i) {
    for (int64_t j = x; j < x + kSide; ++j) {
      const bool inside = i >= 0 && i < height.size && j >= 0 && j < width.size;
      *pixels++ =
          inside ? image + i * height.*array + j * width.*array : outside;
    }
  }
}

struct TilePlace {
  TilePlace(const WinogradGeometry& geometry, int64_t tile) {
    const int64_t down = (geometry.spatial[0].size + 1) / 2;
    const int64_t across = (geometry.spatial[1].size + 1) / 2;
    image = tile / across / down;
    y = tile / across % down * 2;
    x = tile % across * 2;
  }

  int64_t image;
  int64_t y;
  int64_t x;
};

}  // namespace

int64_t WinogradGeometry::tiles() const {
  return batch.size * CeilDiv(spatial[0].size, 2) * CeilDiv(spatial[1].size, 2);
}

double WinogradGeometry::DirectCycles() const {
  return 9.0 / 2 * batch.size * spatial[0].size * spatial[1].size *
         features.size * CeilDiv(columns.size, kernels->lanes);
}

int64_t WinogradGeometry::ThreadsFor(double cycles, const ThreadPool& pool) {
  return std::clamp<double>(cycles / kMinThreadCycles, 1, pool.size());
}

void WinogradGeometry::FindInputs(int64_t tile, std::byte* input,
                                  std::byte* outside,
                                  std::byte** pixels) const {
  const TilePlace place(*this, tile);
  FindSquare<4>(input + place.image * batch.a, place.y - padding[0],
                place.x - padding[1], {input_sizes[0], spatial[0].a},
                {input_sizes[1], spatial[1].a}, &Axis::a, outside, pixels);
}

void WinogradGeometry::FindOutputs(int64_t tile, std::byte* output,
                                   std::byte* outside,
                                   std::byte** pixels) const {
  const TilePlace place(*this, tile);
  FindSquare<2>(output + place.image * batch.c, place.y, place.x, spatial[0],
                spatial[1], &Axis::c, outside, pixels);
}

std::unique_ptr<Winograd> Winograd::Plan(const ConvolutionPlan& plan,
                                         int vector_bits) {
  const std::vector<ConvolutionPlan::Window>& window = plan.window;
  const PrimitiveType type = plan.output.shape.element_type();
  const auto is_dense = [](const ConvolutionPlan::Window& d) {
    return d.stride == 1 && d.base_dilation == 1 && d.window_dilation == 1;
  };
  if (window.size() != 2 || !std::ranges::all_of(window, is_dense) ||
      !IsFloat(type) || plan.highest_precision || plan.feature_groups != 1 ||
      plan.batch_groups != 1) {
    return nullptr;
  }
  const bool gradient = window[0].size != 3 || window[1].size != 3;
  Role input(plan.input);
  Role filter(plan.filter);
  Role output(plan.output);
  if (gradient) {
    std::swap(filter, output);
    std::swap(input.sizes[0], input.sizes[3]);
    std::swap(input.strides[0], input.strides[3]);
    if (filter.sizes[1] != 3 || filter.sizes[2] != 3 || window[0].reversed ||
        window[1].reversed) {
      return nullptr;
    }
  }

  const MicroKernels& kernels =
      GetMicroKernels(*ArithmeticOf(type), vector_bits);
  WinogradGeometry geometry = {
      .kernels = &kernels,
      .transforms = GetWinogradTransforms(kernels),
      .batch = {output.sizes[0], input.strides[0], 0, output.strides[0]},
      .features = {input.sizes[3], input.strides[3], filter.strides[0], 0},
      .columns = {output.sizes[3], 0, filter.strides[3], output.strides[3]}};
  for (int d : {0, 1}) {
    Axis& axis = geometry.spatial[d];
    axis = {output.sizes[d + 1], input.strides[d + 1], filter.strides[d + 1],
            output.strides[d + 1]};
    if (window[d].reversed) {
      geometry.first_tap += 2 * axis.b;
      axis.b = -axis.b;
    }
    geometry.input_sizes[d] = input.sizes[d + 1];
    geometry.padding[d] = window[d].padding_low;
  }
  const Axis& features = geometry.features;
  const Axis& columns = geometry.columns;
  const int64_t element = kernels.element_bytes;
  if (geometry.tiles() == 0 ||
      std::min(features.size, columns.size) < kMinFeatures ||
      features.a != element || columns.c != element ||
      (columns.b != element && (gradient || features.b != element))) {
    return nullptr;
  }
  return gradient ? PlanWinogradFilterGradient(geometry)
                  : PlanWinogradForward(geometry);
}

}  // namespace xla_lite::cpu
