#include "xla_lite/semantics/dot_general.h"

#include <algorithm>
#include <cstdint>
#include <initializer_list>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

// `sizes` with several in the place of dimension `d`.
IntList Split(IntList sizes, int64_t d, std::initializer_list<int64_t> parts) {
  sizes.insert(sizes.erase(sizes.begin() + d), parts);
  return sizes;
}

// Views dimension `d` as [outer, inner], and gives [outer, repeats, inner].
HloInstruction* Repeat(Builder& b, HloInstruction* x, int64_t d,
                       int64_t repeats, int64_t inner) {
  if (x == nullptr) return nullptr;
  const IntList& sizes = x->shape().dimensions();
  const int64_t outer = sizes[d] / inner;
  return b.Reshape(b.Broadcast(b.Reshape(x, Split(sizes, d, {outer, inner})),
                               Split(sizes, d, {outer, repeats, inner}),
                               OtherDimensions(std::ssize(sizes) + 2, {d + 1})),
                   Split(sizes, d, {sizes[d] * repeats}));
}

// Gives each element of an array of `sizes` the value of its block.
HloInstruction* Spread(Builder& b, HloInstruction* values,
                       const BlockScalingConfig::Operand& scaling,
                       IntSpan sizes) {
  for (int64_t d = 0; d < std::ssize(sizes) && values != nullptr; ++d) {
    const int64_t block = scaling.block_sizes.empty()
                              ? sizes[d] / values->shape().dimension(d)
                              : std::min(scaling.block_sizes[d], sizes[d]);
    const int64_t blocks = CeilDiv(sizes[d], block);
    if (blocks < values->shape().dimension(d))
      values = b.SliceInDimension(values, d, {0, blocks});
    if (block == 1) continue;
    const int64_t step = scaling.steps.empty() ? 0 : scaling.steps[d];
    const int64_t stride = scaling.strides.empty() ? 0 : scaling.strides[d];
    // Where runs lie apart, stride / step blocks take turns.
    values = step == stride ? Repeat(b, values, d, block, 1)
                            : Repeat(b, Repeat(b, values, d, step, 1), d,
                                     block / step, stride);
    if (blocks * block > sizes[d])
      values = b.SliceInDimension(values, d, {0, sizes[d]});
  }
  return values;
}

HloInstruction* Scale(Builder& b, HloInstruction* x,
                      const BlockScalingConfig::Operand& scaling,
                      InstructionSpan operands) {
  const auto per_element = [&, shape = x->shape()](int64_t operand) {
    return Spread(b, b.Convert(operands[operand], shape.element_type()),
                  scaling, shape.dimensions());
  };
  if (scaling.zero_points) x = b.Subtract(x, per_element(*scaling.zero_points));
  return b.Multiply(x, per_element(scaling.scales));
}

HloInstruction* Densify(Builder& b, HloInstruction* x,
                        const SparsityConfig::Operand& sparsity,
                        InstructionSpan operands) {
  constexpr PrimitiveType kS64 = PrimitiveType::kS64;
  const auto repeat = [&](HloInstruction* stored) {
    return Repeat(b, stored, sparsity.dimension, sparsity.block_size,
                  sparsity.stride);
  };
  x = repeat(x);
  if (x == nullptr) return nullptr;
  HloInstruction* place =
      b.Iota(Shape(kS64, x->shape().dimensions()), sparsity.dimension);
  place = WithInteger(b, HloOpcode::kDivide, place, sparsity.stride);
  place = WithInteger(b, HloOpcode::kRemainder, place, sparsity.block_size);
  HloInstruction* stored =
      b.Compare(ComparisonDirection::kEq, place,
                repeat(b.Convert(operands[sparsity.indices], kS64)));
  return b.Select(stored, x, b.SplatLike(x, 0));
}

// The type that scaled operands are computed in.
PrimitiveType ScaledType(const HloInstruction& dot) {
  const bool has_fractions = std::ranges::any_of(
      dot.operands(),
      [](const HloInstruction* x) { return IsFloat(x->element_type()); });
  return IsInteger(dot.element_type()) && has_fractions
             ? PrimitiveType::kF64
             : AtLeastF32(dot.element_type());
}

}  // namespace

absl::StatusOr<HloInstruction*> BuildDotGeneral(const HloInstruction& dot,
                                                InstructionSpan operands,
                                                Builder& b) {
  const BlockScalingConfig& scaling = dot.Get(attr::kBlockScalingConfig);
  const SparsityConfig& sparsity = dot.Get(attr::kSparsityConfig);
  if (IsEmptyArray(operands[0]->shape()) || IsEmptyArray(operands[1]->shape()))
    return b.Finish(Zeros(b, dot.shape()));
  const PrimitiveType type =
      scaling.lhs || scaling.rhs ? ScaledType(dot) : dot.element_type();
  Instructions sides = {operands[0], operands[1]};
  for (const int side : {0, 1}) {
    HloInstruction*& x = sides[side];
    if (const auto& scaled = side == 0 ? scaling.lhs : scaling.rhs) {
      if (!scaled->scale_subdimensions.empty())
        return UnsupportedAt(dot,
                             "cannot run dot-general with scale_subdimensions");
      XL_ASSIGN_OR_RETURN(x, b.Finish(b.Convert(x, type)));
      x = Scale(b, x, *scaled, operands);
    }
    if (const auto& sparse = side == 0 ? sparsity.lhs : sparsity.rhs) {
      if (sparse->non_zero != 1)
        return UnsupportedAt(dot,
                             "cannot run dot-general with more than one stored "
                             "element per group");
      x = Densify(b, x, *sparse, operands);
    }
  }
  AttributeMap attributes = dot.attributes();
  attributes.Erase(attr::kBlockScalingConfig).Erase(attr::kSparsityConfig);
  return b.Finish(
      b.Convert(b.Op(HloOpcode::kDot, Shape(type, dot.shape().dimensions()),
                     sides, attributes),
                dot.element_type()));
}

}  // namespace xla_lite
