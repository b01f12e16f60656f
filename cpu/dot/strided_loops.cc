#include "cpu/dot/strided_loops.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace xla_lite::cpu {

IndexRange IndexRange::Part(int64_t i, int64_t parts, int64_t unit) const {
  if (parts == 1) return *this;
  const int64_t units = (size() + unit - 1) / unit;
  const int64_t each = units / parts;
  const int64_t larger = units % parts;
  const auto start = [&](int64_t part) {
    return std::min(end, begin + (part * each + part * larger / parts) * unit);
  };
  return {start(i), start(i + 1)};
}

StridedLoops::StridedLoops(std::vector<Axis> axes, AxisStride order) {
  std::erase_if(axes, [](const Axis& axis) { return axis.size == 1; });
  while (!axes.empty()) {
    const auto outer = std::ranges::max_element(
        axes, {}, [&](const Axis& axis) { return std::abs(axis.*order); });
    Axis axis = *outer;
    axes.erase(outer);
    size_ *= axis.size;
    if (!axes_.empty() && inner().a == axis.a * axis.size &&
        inner().b == axis.b * axis.size && inner().c == axis.c * axis.size) {
      axis.size *= inner().size;
      axes_.pop_back();
    }
    axes_.push_back(axis);
  }
  if (size_ <= 1) axes_ = {{.size = size_}};
}

bool StridedLoops::IsLinear(AxisStride array) const {
  for (size_t i = 1; i < axes_.size(); ++i) {
    if (axes_[i - 1].*array != axes_[i].*array * axes_[i].size) return false;
  }
  return true;
}

Axis StridedLoops::OffsetsAt(int64_t index) const {
  Axis offsets;
  for (size_t i = axes_.size(); index != 0;) {
    const Axis& axis = axes_[--i];
    const int64_t outer = i == 0 ? 0 : index / axis.size;
    const int64_t trip = index - outer * axis.size;
    offsets.a += trip * axis.a;
    offsets.b += trip * axis.b;
    offsets.c += trip * axis.c;
    index = outer;
  }
  return offsets;
}

IndexRange StridedLoops::FirstRun(IndexRange range) const {
  if (axes_.size() == 1) return range;
  const int64_t length = inner().size;
  return {range.begin,
          std::min(range.end, (range.begin / length + 1) * length)};
}

void StridedLoops::FillOffsets(AxisStride array, IndexRange range,
                               int64_t* offsets) const {
  const int64_t stride = inner().*array;
  while (range.size() > 0) {
    const int64_t count = FirstRun(range).size();
    int64_t offset = OffsetsAt(range.begin).*array;
    for (int64_t i = 0; i < count; ++i, offset += stride) offsets[i] = offset;
    offsets += count;
    range.begin += count;
  }
}

int64_t StridedLoops::CountBelow(int64_t limit) const {
  if (limit <= 0 || size_ == 0) return 0;
  if (size_ == 1) return 1;
  int64_t last = 0;
  for (const Axis& axis : axes_) {
    const int64_t trip = std::min(axis.size - 1, (limit - 1) / axis.c);
    last = last * axis.size + trip;
    limit -= trip * axis.c;
  }
  return last + 1;
}

}  // namespace xla_lite::cpu
