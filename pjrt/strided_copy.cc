#include "pjrt/strided_copy.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "xla_lite/ir/dimensions.h"

namespace xla_lite::pjrt {
namespace {

struct Axis {
  int64_t size = 1, from = 0, to = 0;
};

// In tiles, so that a transpose finds both arrays in the cache.
template <int kWidth>
void CopyPlane(Axis rows, Axis columns, const std::byte* from, std::byte* to) {
  constexpr int64_t kTile = 32;
  for (int64_t first = 0; first < columns.size; first += kTile) {
    const int64_t last = std::min(first + kTile, columns.size);
    for (int64_t i = 0; i < rows.size; ++i) {
      for (int64_t j = first; j < last; ++j)
        std::memcpy(to + i * rows.to + j * columns.to,
                    from + i * rows.from + j * columns.from, kWidth);
    }
  }
}

// The axes are in the destination's order, but for the last but one.
void Copy(absl::Span<const Axis> axes, int width, const std::byte* from,
          std::byte* to) {
  const Axis inner = axes.back();
  const bool is_run = inner.from == width && inner.to == width;
  if (is_run && axes.size() == 1) {
    std::memcpy(to, from, inner.size * width);
  } else if (!is_run && axes.size() == 2) {
    (width == 1   ? CopyPlane<1>
     : width == 2 ? CopyPlane<2>
     : width == 4 ? CopyPlane<4>
     : width == 8 ? CopyPlane<8>
                  : CopyPlane<16>)(axes[0], inner, from, to);
  } else {
    for (int64_t i = 0; i < axes[0].size; ++i)
      Copy(axes.subspan(1), width, from + i * axes[0].from,
           to + i * axes[0].to);
  }
}

}  // namespace

void CopyStrided(IntSpan sizes, int width, const std::byte* from,
                 IntSpan from_strides, std::byte* to, IntSpan to_strides) {
  if (Product(sizes) == 0) return;
  if (SameStrides(sizes, from_strides, to_strides) &&
      SameStrides(
          sizes, to_strides,
          ByteStrides(sizes, width,
                      Layout::RowMajor(std::ssize(sizes)).minor_to_major))) {
    std::memcpy(to, from, Product(sizes) * width);
    return;
  }
  std::vector<Axis> axes;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] > 1)
      axes.push_back({sizes[i], from_strides[i], to_strides[i]});
  }
  std::ranges::sort(axes, std::ranges::greater(), &Axis::to);
  if (axes.size() < 2) axes.insert(axes.begin(), 2 - axes.size(), Axis());
  std::iter_swap(std::ranges::min_element(
                     axes.begin(), axes.end() - 1, {},
                     [](const Axis& axis) { return std::abs(axis.from); }),
                 axes.end() - 2);
  Copy(axes, width, from, to);
}

IntList ByteStrides(IntSpan sizes, int width, IntSpan minor_to_major) {
  IntList strides(sizes.size());
  int64_t stride = width;
  for (const int64_t dimension : minor_to_major) {
    strides[dimension] = stride;
    stride *= std::max<int64_t>(sizes[dimension], 1);
  }
  return strides;
}

bool SameStrides(IntSpan sizes, IntSpan a, IntSpan b) {
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] > 1 && a[i] != b[i]) return false;
  }
  return true;
}

}  // namespace xla_lite::pjrt
