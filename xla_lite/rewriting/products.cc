#include "xla_lite/rewriting/products.h"

#include <cstddef>
#include <cstdint>

#include "xla_lite/ir/dimensions.h"

namespace xla_lite {

PrimitiveType AccumulationType(const HloInstruction& instruction) {
  const PrimitiveType result = instruction.element_type();
  if (BitWidth(result) >= 32) return result;
  // A narrow integer is the low bits of a wide one, and a pred is whether a
  // count is not zero.
  return IsFloat(result) ? PrimitiveType::kF32 : PrimitiveType::kS32;
}

DotOperandDimensions::DotOperandDimensions(const HloInstruction& dot,
                                           int operand)
    : batch(dot.Get(operand == 0 ? attr::kLhsBatchDims : attr::kRhsBatchDims)),
      contracting(dot.Get(operand == 0 ? attr::kLhsContractingDims
                                       : attr::kRhsContractingDims)),
      free(OtherDimensions(dot.operand(operand)->shape().rank(), batch,
                           contracting)) {}

DotFactor::DotFactor(const HloInstruction& dot, int operand)
    : value(dot.operand(operand)),
      sizes(value->shape().dimensions()),
      dims(dot, operand) {}

int64_t DotFactor::Count(IntSpan dimensions) const {
  return Product(Pick(sizes, dimensions));
}

void DotFactor::Transpose(Builder& b, const IntList& order) {
  value = b.Transpose(value, order);
  sizes = Pick(sizes, order);
  const IntList position = InversePermutation(order);
  for (IntList* list : {&dims.batch, &dims.contracting, &dims.free}) {
    *list = Pick(position, *list);
  }
}

AttributeMap DimensionNumbers(const DotFactor& lhs, const DotFactor& rhs) {
  return AttributeMap()
      .Set(attr::kLhsBatchDims, lhs.dims.batch)
      .Set(attr::kLhsContractingDims, lhs.dims.contracting)
      .Set(attr::kRhsBatchDims, rhs.dims.batch)
      .Set(attr::kRhsContractingDims, rhs.dims.contracting);
}

// The products have the result's dimensions and then the contracted ones.
HloInstruction* BuildDotAsLoop(Builder& b, const HloInstruction& dot,
                               PrimitiveType type) {
  const DotFactor lhs(dot, 0), rhs(dot, 1);
  const IntList sizes =
      Join(dot.shape().dimensions(), Pick(lhs.sizes, lhs.dims.contracting));
  const IntList batch = Sequence(std::ssize(lhs.dims.batch));
  const IntList contracted =
      OtherDimensions(std::ssize(sizes), Sequence(dot.shape().rank()));
  int64_t next_free = std::ssize(batch);
  const auto broadcast = [&](const DotFactor& factor) {
    IntList targets = batch;
    for (size_t i = 0; i < factor.dims.free.size(); ++i) {
      targets.push_back(next_free++);
    }
    const IntList order =
        Join(factor.dims.batch, factor.dims.free, factor.dims.contracting);
    return b.Broadcast(b.Transpose(b.Convert(factor.value, type), order), sizes,
                       Join(targets, contracted));
  };
  HloInstruction* left = broadcast(lhs);
  HloInstruction* products = b.Multiply(left, broadcast(rhs));
  HloInstruction* zero = b.Scalar(type, 0);
  // Adding zero turns -0 into the +0 that a sum gives.
  if (contracted.empty()) return b.Add(products, b.Broadcast(zero, sizes));
  return b.Reduce({products}, {zero}, contracted,
                  b.BinaryComputation(HloOpcode::kAdd, type));
}

}  // namespace xla_lite
