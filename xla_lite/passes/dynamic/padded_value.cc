#include "xla_lite/passes/dynamic/padded_value.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

PaddedValue PaddedValue::Whole(HloInstruction* value) {
  PaddedValue whole = {value};
  for (const Shape& leaf : value->shape().Leaves())
    whole.leaves.emplace_back(leaf.rank());
  return whole;
}

bool PaddedValue::IsDynamic() const {
  return std::ranges::any_of(leaves, [](const RunSizes& sizes) {
    return std::ranges::count(sizes, nullptr) < std::ssize(sizes);
  });
}

HloInstruction* PaddedValue::SizeOrBound(Builder& b, int64_t d) const {
  return size(d) != nullptr ? size(d)
                            : b.IntegerScalar(PrimitiveType::kS32,
                                              value->shape().dimension(d));
}

HloInstruction* PaddedValue::Inside(Builder& b, IntSpan dimensions) const {
  const Shape indices(PrimitiveType::kS32, value->shape().dimensions());
  HloInstruction* inside = nullptr;
  for (const int64_t d : dimensions) {
    if (size(d) == nullptr) continue;
    HloInstruction* index = b.Iota(indices, d);
    HloInstruction* below =
        b.Compare(ComparisonDirection::kLt, index,
                  b.Broadcast(size(d), indices.dimensions()));
    inside = inside == nullptr ? below : b.And(inside, below);
  }
  return inside;
}

HloInstruction* PaddedValue::Masked(Builder& b, IntSpan dimensions,
                                    HloInstruction* fill) const {
  HloInstruction* inside = Inside(b, dimensions);
  if (inside == nullptr) return value;
  return b.Select(inside, value,
                  b.Broadcast(b.Convert(fill, value->element_type()),
                              value->shape().dimensions()));
}

Shape AtBounds(const Shape& shape) {
  Shape bounds = shape;
  for (int64_t d = 0; d < shape.rank(); ++d)
    bounds.set_dynamic_dimension(d, false);
  if (!shape.IsTuple()) return bounds;
  std::vector<Shape> elements;
  for (const Shape& element : shape.tuple_shapes())
    elements.push_back(AtBounds(element));
  return Shape::Tuple(std::move(elements));
}

}  // namespace xla_lite
