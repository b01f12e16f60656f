#include "xla_lite/rewriting/dots.h"

#include <utility>

#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/rewriting/products.h"

namespace xla_lite {

HloInstruction* DotLike(Builder& b, const HloInstruction& like,
                        const DotFactor& lhs, const DotFactor& rhs) {
  const IntList sizes =
      Join(Pick(lhs.sizes, lhs.dims.batch), Pick(lhs.sizes, lhs.dims.free),
           Pick(rhs.sizes, rhs.dims.free));
  AttributeMap attributes = DimensionNumbers(lhs, rhs);
  attributes.CopyFrom(like.attributes(), attr::kOperandPrecision)
      .CopyFrom(like.attributes(), attr::kDotAlgorithm)
      .CopyFrom(like.attributes(), attr::kFrontendAttributes);
  return b.Op(HloOpcode::kDot, Shape(like.element_type(), sizes),
              {lhs.value, rhs.value}, std::move(attributes));
}

void MakeMatrices(Builder& b, DotFactor& factor, bool free_last) {
  DotOperandDimensions& dims = factor.dims;
  const IntList depth = {factor.Count(dims.contracting)};
  const IntList free =
      dims.free.empty() ? IntList() : IntList{factor.Count(dims.free)};
  const IntList batch = Pick(factor.sizes, dims.batch);
  factor.Transpose(b, free_last
                          ? Join(dims.batch, dims.contracting, dims.free)
                          : Join(dims.batch, dims.free, dims.contracting));
  factor.sizes =
      free_last ? Join(batch, depth, free) : Join(batch, free, depth);
  factor.value = b.Reshape(factor.value, factor.sizes);
  dims.batch = Sequence(std::ssize(batch));
  dims.contracting = {free_last ? std::ssize(batch)
                                : std::ssize(factor.sizes) - 1};
  dims.free =
      OtherDimensions(std::ssize(factor.sizes), dims.batch, dims.contracting);
}

}  // namespace xla_lite
