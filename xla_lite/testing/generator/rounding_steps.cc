// Computations that go wrong if a compiler rounds too little, or too much.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "xla_lite/ir/dimensions.h"
#include "xla_lite/testing/generator/data.h"
#include "xla_lite/testing/generator/steps.h"

namespace xla_lite::generator {
namespace {

using enum HloOpcode;
using PrimitiveType::kBF16, PrimitiveType::kF16, PrimitiveType::kF32,
    PrimitiveType::kF64;

// New positive numbers with all their digits, from `scale` to twice that.
Value Precise(Scope& s, const Shape& shape, double scale) {
  constexpr int64_t kMaxDistinct = 97;
  const int64_t count =
      std::min(shape.ElementCount(), s.choose.OneIn(3) ? 1 : kMaxDistinct);
  Literal numbers =
      Literal::Zeros(Shape(shape.element_type(), {count})).value();
  for (int64_t i = 0; i < count; ++i)
    numbers.SetDouble(i, scale * (1 + std::ldexp(s.choose.Bits() >> 11, -53)));
  return s.Fit(s.Input(numbers), shape);
}

// The start of a softmax of scaled scores, so large that a product's rounding
// error would show if one of its two users saw it unrounded.
Value ShiftByMaximum(Scope& s, Value x) {
  const Shape shape(s.choose.OneOf({kF32, kF32, kF64, kBF16}),
                    x->shape().dimensions());
  if (shape.rank() == 0) return nullptr;
  Value scores =
      s.b.Multiply(Precise(s, shape, s.choose.OneOf({-1e9, 1e6, 1e20})),
                   Precise(s, shape, 0.1));
  const int64_t d = s.choose.Below(shape.rank());
  Value largest =
      s.b.Reduce({scores}, {s.b.Scalar(shape.element_type(), -HUGE_VAL)}, {d},
                 s.b.BinaryComputation(kMaximum, shape.element_type()));
  return s.b.Subtract(scores,
                      s.b.Broadcast(largest, shape.dimensions(),
                                    OtherDimensions(shape.rank(), {d})));
}

// What a 16-bit sum or product has lost, which is zero if steps between are
// left unrounded.
Value RoundingError(Scope& s, Value x) {
  const Shape shape(s.choose.OneOf({kBF16, kF16}), x->shape().dimensions());
  Value a = s.choose.OneIn(2) ? s.b.Convert(x, shape.element_type())
                              : Precise(s, shape, 100);
  Value b = Precise(s, shape, 0.3);
  if (s.choose.OneIn(3))
    return s.b.Subtract(s.b.Divide(s.b.Multiply(a, b), b), a);
  return s.b.Subtract(b, s.b.Subtract(s.b.Add(a, b), a));
}

// A sum, or a few of the running sums, of thousands of terms along any axis.
Value LongSum(Scope& s, Value) {
  if (!s.IsEntry() || s.choose.OneIn(2)) return nullptr;
  const PrimitiveType type =
      s.choose.OneOf({kF32, kF32, kF32, kF64, kBF16, kF16});
  IntList sizes = {s.choose.OneOf({1, 1, 2, 3}), s.choose.OneOf({1, 1, 3, 9})};
  const int64_t length = s.choose.Between(20'000, 120'000) / Product(sizes);
  const int64_t d = s.choose.Below(3);
  sizes.insert(sizes.begin() + d, length);
  Value terms = Precise(s, Shape(type, sizes), 0.1);
  Value zero = s.b.Scalar(type, 0);
  HloComputation* add = s.b.BinaryComputation(kAdd, type);
  if (s.choose.OneIn(2)) return s.b.Reduce({terms}, {zero}, {d}, add);
  Window window(3);
  window[d].size = length;
  (s.choose.OneIn(3) ? window[d].padding_high : window[d].padding_low) =
      length - 1;
  Value sums = s.b.Op(kReduceWindow, {terms, zero},
                      AttributeMap().Set(attr::kWindow, window), {add});
  return s.b.SliceInDimension(sums, d, {0, length, length - 1});
}

}  // namespace

std::vector<Step> RoundingSteps() {
  return {ShiftByMaximum, RoundingError, LongSum};
}

}  // namespace xla_lite::generator
