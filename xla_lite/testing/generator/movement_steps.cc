// Operations that move elements to places known at compile time.

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "xla_lite/ir/dimensions.h"
#include "xla_lite/testing/generator/data.h"
#include "xla_lite/testing/generator/steps.h"

namespace xla_lite::generator {

namespace {

using enum HloOpcode;

// Other sizes for as many elements.
IntList Regrouped(Choices& choose, IntList sizes) {
  if (choose.OneIn(2)) std::erase(sizes, 1);
  if (sizes.size() > 1 && choose.OneIn(3)) {
    const int64_t d = choose.Between(1, std::ssize(sizes) - 1);
    sizes[d - 1] *= sizes[d];
    sizes.erase(sizes.begin() + d);
  } else if (int64_t rest = Product(sizes); rest > 0 && !choose.OneIn(3)) {
    sizes.clear();
    while (rest > 1) {
      int64_t factor =
          sizes.size() == 3 ? rest : std::min(rest, choose.Between(2, 12));
      while (rest % factor != 0) ++factor;
      rest /= sizes.emplace_back(factor);
    }
    sizes = choose.Shuffled(sizes);
  }
  if (choose.OneIn(3))
    sizes.insert(sizes.begin() + choose.Between(0, std::ssize(sizes)), 1);
  return sizes;
}

Value Reshape(Scope& s, Value x) {
  return s.b.Reshape(x, Regrouped(s.choose, x->shape().dimensions()));
}

Value Bitcast(Scope& s, Value x) {
  PrimitiveType type = x->element_type();
  const int bits = BitWidth(type);
  if (bits >= 8 && bits <= 64 && s.choose.OneIn(4)) type = SignedType(bits);
  if (bits < 8 && s.choose.OneIn(4)) type = PrimitiveType::kU8;
  const Shape shape(type, Regrouped(s.choose, x->shape().dimensions()));
  return s.b.Op(kBitcast, s.LaidOut(shape), {x});
}

Value Transpose(Scope& s, Value x) {
  return s.b.Transpose(x, s.choose.Permutation(x->shape().rank()));
}

Value Reverse(Scope& s, Value x) {
  return s.b.Reverse(x, s.choose.Some(Sequence(x->shape().rank())));
}

Value Broadcast(Scope& s, Value x) {
  const int64_t room =
      s.max_elements / std::max<int64_t>(1, x->shape().ElementCount());
  const IntList added = room > 4 && s.choose.OneIn(2)
                            ? RandomSizes(s.choose, room)
                            : IntList{s.choose.Between(1, 3)};
  const int64_t rank = x->shape().rank();
  IntList places = s.choose.Permutation(rank + std::ssize(added));
  if (!s.choose.OneIn(5)) std::sort(places.begin(), places.begin() + rank);
  return s.b.Broadcast(
      x, Pick(Join(x->shape().dimensions(), added), InversePermutation(places)),
      IntSpan(places).first(rank));
}

Value Slice(Scope& s, Value x) {
  SliceRanges ranges;
  for (const int64_t size : x->shape().dimensions()) {
    SliceDimension& range = ranges.emplace_back(SliceDimension{0, size});
    if (size == 0 || s.choose.OneIn(3)) continue;
    if (s.choose.OneIn(2)) range.start = s.choose.Below(size);
    if (s.choose.OneIn(2))
      range.limit = s.choose.Between(range.start + 1, size);
    if (s.choose.OneIn(40)) range.limit = range.start;
    range.stride = s.choose.OneOf({1, 1, 1, 1, 2, 2, 3, 5});
  }
  return s.b.Slice(x, ranges);
}

Value Pad(Scope& s, Value x) {
  Padding padding;
  for (const int64_t size : x->shape().dimensions()) {
    const PaddingDimension d = {s.choose.Between(-2, size > 8 ? 9 : 3),
                                s.choose.Between(-2, 3),
                                s.choose.OneOf({0, 0, 0, 1, 2})};
    const int64_t padded =
        d.low + d.high + size + std::max<int64_t>(0, size - 1) * d.interior;
    padding.push_back(padded < 0 || s.choose.OneIn(2) ? PaddingDimension() : d);
  }
  const PrimitiveType type = x->element_type();
  Value fill =
      s.choose.OneIn(2) ? s.b.Scalar(type, 0) : s.Operand(Shape::Scalar(type));
  return padding.empty() ? nullptr : s.b.Pad(x, fill, padding);
}

Value Concatenate(Scope& s, Value x) {
  IntList sizes = x->shape().dimensions();
  if (sizes.empty()) return nullptr;
  const int64_t d = s.choose.Below(std::ssize(sizes));
  Values parts = {x};
  for (int more = s.choose.OneOf({0, 1, 1, 1, 2, 5}); more > 0; --more) {
    if (s.choose.OneIn(2)) sizes[d] = s.choose.Between(0, 3);
    parts.push_back(s.Operand(Shape(x->element_type(), sizes)));
  }
  std::swap(parts[0], parts[s.choose.Below(std::ssize(parts))]);
  return s.b.Concatenate(parts, d);
}

// Cuts `x` in two and joins the pieces again, most often the other way round.
Value Roll(Scope& s, Value x) {
  if (x->shape().rank() == 0) return nullptr;
  const int64_t d = s.choose.Below(x->shape().rank());
  const int64_t size = x->shape().dimension(d);
  if (s.choose.OneIn(3)) {
    return s.b.Op(
        kShuffle, {x},
        AttributeMap()
            .Set(attr::kDimensions, {d})
            .Set(attr::kShuffleMode, ShuffleMode::kRotate)
            .Set(attr::kShifts, {s.choose.Between(-size - 1, size + 1)}));
  }
  const int64_t cut = s.choose.Between(0, size);
  Value head = s.b.SliceInDimension(x, d, {0, cut});
  Value tail = s.b.SliceInDimension(
      s.choose.OneIn(3) ? s.Operand(x->shape()) : x, d, {cut, size});
  return s.choose.OneIn(4) ? s.b.Concatenate({head, tail}, d)
                           : s.b.Concatenate({tail, head}, d);
}

// Combines each element with a neighbour, which cannot be done in place.
Value Stencil(Scope& s, Value x) {
  Padding shift(x->shape().rank());
  if (shift.empty()) return nullptr;
  const int64_t by = s.choose.OneOf({-2, -1, 1, 1});
  shift[s.choose.Below(std::ssize(shift))] = {by, -by};
  return s.b.Add(x, s.b.Pad(x, s.b.Scalar(x->element_type(), 0), shift));
}

}  // namespace

std::vector<Step> MovementSteps() {
  return {Reshape, Reshape,   Reshape,     Bitcast,     Transpose, Transpose,
          Reverse, Transpose, Broadcast,   Broadcast,   Slice,     Slice,
          Pad,     Pad,       Concatenate, Concatenate, Roll,      Stencil};
}

}  // namespace xla_lite::generator
