#include "gpu/simulator/gemm.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

#include "xla_lite/ir/float_format.h"
#include "xla_lite/ir/primitive_type.h"

namespace xla_lite::gpu {

namespace {

// A task computes this many rows and columns of one product.
constexpr int64_t kTileRows = 64;
constexpr int64_t kTileColumns = 128;
// It adds up partial sums of this many terms, so that long sums stay accurate.
constexpr int64_t kDepth = 128;

float RoundToTf32(float x) {
  if (!std::isfinite(x)) return x;
  return std::bit_cast<float>((std::bit_cast<uint32_t>(x) + 0x1000) & ~0x1FFFU);
}

// One column-major matrix, as the product sees it. T is the type of sums.
template <typename T>
class Matrix {
 public:
  Matrix(DeviceSpan span, PrimitiveType type, int64_t first, int64_t leading,
         bool transposed)
      : component_(ComponentType(type)),
        component_bytes_(ByteWidth(component_)),
        row_step_(ByteWidth(type) * (transposed ? leading : 1)),
        column_step_(ByteWidth(type) * (transposed ? 1 : leading)),
        bytes_(reinterpret_cast<char*>(span.address) +
               first * ByteWidth(type)) {}

  // `part` is 0 for the real part and 1 for the imaginary one.
  T Get(int64_t row, int64_t column, int part) const {
    const char* const place = At(row, column, part);
    if (component_bytes_ == sizeof(T))
      return *reinterpret_cast<const T*>(place);
    return DecodeFloat(component_, *reinterpret_cast<const uint16_t*>(place));
  }

  void Set(int64_t row, int64_t column, int part, T value) const {
    char* const place = At(row, column, part);
    if (component_bytes_ == sizeof(T)) {
      *reinterpret_cast<T*>(place) = value;
    } else {
      *reinterpret_cast<uint16_t*>(place) = EncodeFloat(component_, value);
    }
  }

 private:
  char* At(int64_t row, int64_t column, int part) const {
    return bytes_ + row * row_step_ + column * column_step_ +
           part * component_bytes_;
  }

  PrimitiveType component_;
  int64_t component_bytes_;
  int64_t row_step_;
  int64_t column_step_;
  char* bytes_;
};

template <typename T>
void MultiplyTile(const BlasGemm& g, int64_t batch, int64_t top, int64_t left) {
  const Matrix<T> a(g.a, g.input_type, batch * g.stride_a, g.lda,
                    g.transpose_a);
  const Matrix<T> b(g.b, g.input_type, batch * g.stride_b, g.ldb,
                    g.transpose_b);
  const Matrix<T> c(g.c, g.output_type, batch * g.stride_c, g.ldc, false);
  const bool rounds =
      g.allow_tf32 && ComponentType(g.input_type) == PrimitiveType::kF32;
  const auto input = [&](T x) -> T { return rounds ? RoundToTf32(x) : x; };
  const int parts = IsComplex(g.input_type) ? 2 : 1;
  const int64_t rows = std::min(kTileRows, g.m - top);
  const int64_t columns = std::min(kTileColumns, g.n - left);

  std::vector<T> sums(parts * columns * rows);
  std::vector<T> panel(std::min(kDepth, g.k) * rows);
  // With an alpha of 0, A and B are not read.
  for (int64_t front = 0; front < g.k && g.alpha != 0; front += kDepth) {
    const int64_t depth = std::min(kDepth, g.k - front);
    for (int a_part = 0; a_part < parts; ++a_part) {
      for (int64_t l = 0; l < depth; ++l) {
        for (int64_t i = 0; i < rows; ++i)
          panel[l * rows + i] = input(a.Get(top + i, front + l, a_part));
      }
      for (int b_part = 0; b_part < parts; ++b_part) {
        const T sign = a_part == 1 && b_part == 1 ? -1 : 1;
        for (int64_t j = 0; j < columns; ++j) {
          T partial[kTileRows] = {};
          for (int64_t l = 0; l < depth; ++l) {
            const T factor = input(b.Get(front + l, left + j, b_part));
            for (int64_t i = 0; i < rows; ++i)
              partial[i] += panel[l * rows + i] * factor;
          }
          T* const sum = &sums[((a_part ^ b_part) * columns + j) * rows];
          for (int64_t i = 0; i < rows; ++i) sum[i] += sign * partial[i];
        }
      }
    }
  }

  const T* sum = sums.data();
  for (int part = 0; part < parts; ++part) {
    for (int64_t j = left; j < left + columns; ++j) {
      for (int64_t i = top; i < top + rows; ++i) {
        T value = static_cast<T>(g.alpha) * *sum++;
        if (g.beta != 0) value += static_cast<T>(g.beta) * c.Get(i, j, part);
        if (g.bias.size > 0)
          value += Matrix<T>(g.bias, g.output_type, 0, g.m, false).Get(i, 0, 0);
        // cuBLASLt does not promise to keep a NaN.
        c.Set(i, j, part, g.relu && !(value > 0) ? 0 : value);
      }
    }
  }
}

}  // namespace

void MultiplyOnHost(const BlasGemm& gemm, ThreadPool& pool) {
  const auto multiply = ComponentType(gemm.input_type) == PrimitiveType::kF64
                            ? MultiplyTile<double>
                            : MultiplyTile<float>;
  const int64_t down = (gemm.m + kTileRows - 1) / kTileRows;
  const int64_t across = (gemm.n + kTileColumns - 1) / kTileColumns;
  pool.ParallelFor(gemm.batch_count * across * down, [&](int64_t task, int) {
    multiply(gemm, task / down / across, task % down * kTileRows,
             task / down % across * kTileColumns);
  });
}

void ConvolveOnHost(const ConvolutionGeometry& g, DeviceSpan input,
                    DeviceSpan kernel, DeviceSpan out, ThreadPool& pool) {
  const auto place = [&](int64_t first, int64_t feature, int64_t features,
                         int64_t y, int64_t x, const IntList& size) {
    const int64_t pixel = y * size[1] + x, pixels = size[0] * size[1];
    return first * features * pixels + (g.features_last
                                            ? pixel * features + feature
                                            : feature * pixels + pixel);
  };
  const auto read = [&](DeviceSpan span, int64_t at) {
    const float value = Matrix<float>(span, g.type, 0, 0, false).Get(at, 0, 0);
    return g.allow_tf32 ? RoundToTf32(value) : value;
  };
  const int64_t inputs = g.input_features / g.groups,
                outputs = g.output_features / g.groups,
                taps = g.kernel_size[0] * g.kernel_size[1];
  std::vector<float> weights(g.output_features * taps * inputs);
  for (int64_t i = 0; i < std::ssize(weights); ++i) {
    const int64_t tap = i / inputs % taps;
    weights[i] = read(kernel, place(i / inputs / taps, i % inputs, inputs,
                                    tap / g.kernel_size[1],
                                    tap % g.kernel_size[1], g.kernel_size));
  }
  pool.ParallelFor(g.batch * g.output_size[0] * g.groups, [&](int64_t task,
                                                              int) {
    const int64_t group = task % g.groups,
                  y = task / g.groups % g.output_size[0],
                  image = task / g.groups / g.output_size[0];
    std::vector<float> patch(taps * inputs);
    for (int64_t x = 0; x < g.output_size[1]; ++x) {
      for (int64_t i = 0; i < std::ssize(patch); ++i) {
        const int64_t from_y = y * g.stride[0] +
                               i / inputs / g.kernel_size[1] * g.dilation[0] -
                               g.padding[0];
        const int64_t from_x = x * g.stride[1] +
                               i / inputs % g.kernel_size[1] * g.dilation[1] -
                               g.padding[1];
        const bool is_inside = from_y >= 0 && from_y < g.input_size[0] &&
                               from_x >= 0 && from_x < g.input_size[1];
        patch[i] = is_inside
                       ? read(input, place(image, group * inputs + i % inputs,
                                           g.input_features, from_y, from_x,
                                           g.input_size))
                       : 0;
      }
      for (int64_t feature = group * outputs; feature < (group + 1) * outputs;
           ++feature) {
        const float sum = std::transform_reduce(
            patch.begin(), patch.end(),
            weights.begin() + feature * std::ssize(patch), 0.0F);
        Matrix<float>(out, g.type, 0, 0, false)
            .Set(place(image, feature, g.output_features, y, x, g.output_size),
                 0, 0, sum);
      }
    }
  });
}

}  // namespace xla_lite::gpu
