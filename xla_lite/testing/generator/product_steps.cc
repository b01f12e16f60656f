// Dots and convolutions.

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/testing/generator/data.h"
#include "xla_lite/testing/generator/steps.h"

namespace xla_lite::generator {

namespace {

using enum HloOpcode;
using PrimitiveType::kF32, PrimitiveType::kS32;

// Narrow types are often accumulated in a wider one.
Value Product(Scope& s, HloOpcode opcode, const Values& operands,
              const AttributeMap& attributes) {
  Value product = s.b.Op(opcode, operands, attributes);
  if (product == nullptr) return nullptr;
  const PrimitiveType type = operands[0]->element_type();
  if (BitWidth(type) >= 32 || s.choose.OneIn(3)) return product;
  return s.b.Op(opcode,
                product->shape().WithElementType(IsFloat(type) ? kF32 : kS32),
                operands, attributes);
}

// A size for a new dimension of an array that has `others` elements without it.
int64_t FreeSize(Scope& s, int64_t others) {
  const int64_t room = s.max_elements / std::max<int64_t>(others, 1);
  return s.choose.Between(
      1, std::clamp<int64_t>(room, 2, s.choose.OneOf({4, 20, 70, 150})));
}

Value Dot(Scope& s, Value x) {
  const IntList& sizes = x->shape().dimensions();
  const int64_t rank = std::ssize(sizes);
  // The dimensions that both sides have: the batch, and then the contracted.
  IntList own = s.choose.Permutation(rank);
  if (rank > 0 && s.choose.OneIn(2)) own = {rank - 1};
  if (!own.empty())
    own.resize(s.choose.Between(!s.choose.OneIn(10), std::ssize(own)));
  const int64_t shared = std::ssize(own);
  const int64_t batch =
      std::max<int64_t>(0, shared - s.choose.OneOf({0, 1, 1, 1, 1, 2, 3}));
  IntList parts = Pick(sizes, own);
  int64_t largest =
      std::max(xla_lite::Product(parts),
               xla_lite::Product(Pick(
                   sizes, OtherDimensions(rank, IntSpan(own).subspan(batch)))));
  for (int more = s.choose.OneOf({0, 1, 1, 1, 2}); more > 0; --more)
    largest *= parts.emplace_back(FreeSize(s, largest));
  const IntList places = s.choose.Permutation(std::ssize(parts));
  Values operands = {s.choose.OneIn(2) ? s.Tamed(x) : x,
                     s.Operand(Shape(x->element_type(),
                                     Pick(parts, InversePermutation(places))))};
  IntList other(places.begin(), places.begin() + shared);
  if (s.choose.OneIn(3)) {
    std::swap(operands[0], operands[1]);
    std::swap(own, other);
  }
  AttributeMap attributes;
  attributes.Set(attr::kLhsBatchDims, {own.begin(), own.begin() + batch})
      .Set(attr::kRhsBatchDims, {other.begin(), other.begin() + batch})
      .Set(attr::kLhsContractingDims, {own.begin() + batch, own.end()})
      .Set(attr::kRhsContractingDims, {other.begin() + batch, other.end()});
  if (!IsFloat(x->element_type()) || !s.choose.OneIn(8))
    return Product(s, kDot, operands, attributes);
  for (int side = 0; side < 2; ++side) {
    IntList blocks = operands[side]->shape().dimensions();
    for (int64_t& size : blocks) size /= size % 2 == 0 ? 2 : size;
    operands.push_back(s.Operand(Shape(kF32, blocks)));
  }
  if (s.choose.OneIn(2)) return Product(s, kScaledDot, operands, attributes);
  attributes.Set(attr::kBlockScalingConfig,
                 {.lhs = {{.scales = 2}}, .rhs = {{.scales = 3}}});
  return Product(s, kDotGeneral, operands, attributes);
}

// The groups cut either the rows or the depth.
Value RaggedDot(Scope& s, Value x) {
  if (x->shape().rank() != 2) return nullptr;
  const int64_t groups = s.choose.Between(1, 3);
  const int64_t ragged = s.choose.Below(2);
  Literal counts = Literal::Zeros(Shape(kS32, {groups})).value();
  for (int64_t i = 0; i < groups; ++i) {
    counts.SetInteger(
        i, RandomIndex(s.choose, kS32, x->shape().dimension(ragged) / 2 + 1));
  }
  IntList sizes = {x->shape().dimension(1), s.choose.Between(1, 5)};
  AttributeMap attributes;
  attributes.Set(attr::kLhsContractingDims, {1})
      .Set(attr::kRhsContractingDims, {0})
      .Set(attr::kLhsRaggedDims, {ragged});
  if (ragged == 0) {
    sizes.push_back(groups);
    attributes.Set(attr::kRhsGroupDims, {2});
  }
  return Product(
      s, kRaggedDot,
      {x, s.Operand(Shape(x->element_type(), sizes)), s.Input(counts)},
      attributes);
}

int64_t Divisor(Choices& choose, int64_t n) {
  int64_t divisor = choose.Between(1, std::max<int64_t>(n, 1));
  while (n % divisor != 0) ++divisor;
  return divisor;
}

// `in` names the batch, feature and spatial dimensions of `x`.
Value Convolve(Scope& s, Value x, const IntList& in, const Window& window,
               int64_t outputs, bool grouped) {
  const int64_t rank = std::ssize(in);
  const bool by_batch = s.choose.OneIn(3);
  const int64_t groups =
      grouped ? Divisor(s.choose, x->shape().dimension(in[by_batch ? 0 : 1]))
              : 1;
  IntList sizes = {x->shape().dimension(in[1]) / (by_batch ? 1 : groups),
                   CeilDiv(outputs, groups) * groups};
  for (const WindowDimension& w : window) sizes.push_back(w.size);
  const IntList kernel = s.choose.Permutation(rank);
  const IntList out = s.choose.OneIn(2) ? in : s.choose.Permutation(rank);
  const auto spatial = [](const IntList& all) {
    return IntList(all.begin() + 2, all.end());
  };
  if (xla_lite::Product(sizes) > 8 * s.max_elements) return nullptr;
  Value weights = s.Operand(
      Shape(x->element_type(), Pick(sizes, InversePermutation(kernel))));
  if (s.choose.OneIn(6)) weights = s.b.Reverse(weights, spatial(kernel));
  return Product(
      s, kConvolution, {s.choose.OneIn(2) ? s.Tamed(x) : x, weights},
      AttributeMap()
          .Set(attr::kWindow, window)
          .Set(attr::kDimLabels,
               {in[0], in[1], spatial(in), kernel[0], kernel[1],
                spatial(kernel), out[0], out[1], spatial(out)})
          .Set(by_batch ? attr::kBatchGroupCount : attr::kFeatureGroupCount,
               groups));
}

Value Convolution(Scope& s, Value x) {
  const Shape& shape = x->shape();
  if (shape.rank() < 2 || shape.rank() > 5) return nullptr;
  const IntList in = s.choose.Permutation(shape.rank());
  Window window;
  for (const int64_t d : IntSpan(in).subspan(2)) {
    window.push_back(RandomWindowDimension(s.choose, shape.dimension(d)));
    window.back().reversed = s.choose.OneIn(5);
  }
  const int64_t positions =
      shape.ElementCount() / std::max<int64_t>(1, shape.dimension(in[1]));
  return Convolve(s, x, in, window, FreeSize(s, positions), s.choose.OneIn(2));
}

// A layer of an image network, which has kernels of its own.
Value ImageLayer(Scope& s, Value x) {
  if (s.max_elements < 2000) return Convolution(s, x);
  const IntList sizes = {s.choose.Between(1, 2), s.choose.Between(3, 14),
                         s.choose.Between(3, 14), s.choose.Between(16, 36)};
  const int64_t pad = s.choose.Below(2);
  const WindowDimension w = {
      .size = 3, .padding_low = pad, .padding_high = pad};
  return Convolve(s, s.Fit(x, Shape(x->element_type(), sizes)), {0, 3, 1, 2},
                  {w, w}, s.choose.Between(16, 36), s.choose.OneIn(4));
}

}  // namespace

std::vector<Step> ProductSteps() {
  return {Dot, Dot, Dot, Dot, RaggedDot, Convolution, Convolution, ImageLayer};
}

}  // namespace xla_lite::generator
