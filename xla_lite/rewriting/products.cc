#include "xla_lite/rewriting/products.h"

#include <algorithm>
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
namespace {

// An operand with so many rows or columns is worth reading as it lies.
constexpr int64_t kLongSide = 64;

// The loop that each dimension of the operand steps with.
IntList LoopsOf(const DotFactor& factor, int64_t first_free,
                int64_t first_contracted) {
  IntList loops(factor.sizes.size());
  int64_t batch = 0;
  for (const int64_t d : factor.dims.batch) loops[d] = batch++;
  for (const int64_t d : factor.dims.free) loops[d] = first_free++;
  for (const int64_t d : factor.dims.contracting) loops[d] = first_contracted++;
  return loops;
}

// Moves each contracted loop to just before the operand's next one.
void FollowOperand(IntSpan loops, int64_t first_contracted, IntList& order) {
  for (int64_t d = std::ssize(loops) - 2; d >= 0; --d) {
    if (loops[d] < first_contracted) continue;
    order.erase(std::ranges::find(order, loops[d]));
    order.insert(std::ranges::find(order, loops[d + 1]), loops[d]);
  }
}

}  // namespace

HloInstruction* BuildDotAsLoop(Builder& b, const HloInstruction& dot,
                               PrimitiveType type) {
  const DotFactor lhs(dot, 0), rhs(dot, 1);
  // The loops are numbered as the result's dimensions, followed by the depth's.
  const int64_t rank = dot.shape().rank();
  const IntList extents =
      Join(dot.shape().dimensions(), Pick(lhs.sizes, lhs.dims.contracting));
  const IntList lhs_loops = LoopsOf(lhs, std::ssize(lhs.dims.batch), rank);
  const IntList rhs_loops =
      LoopsOf(rhs, rank - std::ssize(rhs.dims.free), rank);
  IntList order = Sequence(std::ssize(extents));
  const int64_t rows = lhs.Count(lhs.dims.free),
                columns = rhs.Count(rhs.dims.free);
  if (std::max(rows, columns) >= kLongSide)
    FollowOperand(rows > columns ? lhs_loops : rhs_loops, rank, order);

  const IntList sizes = Pick(extents, order);
  const IntList places = InversePermutation(order);
  const auto broadcast = [&](const DotFactor& factor, IntSpan loops) {
    IntList targets = Pick(places, loops);
    IntList permutation = Sequence(std::ssize(loops));
    std::ranges::sort(permutation, {}, [&](int64_t d) { return targets[d]; });
    return b.Broadcast(b.Transpose(b.Convert(factor.value, type), permutation),
                       sizes, Pick(targets, permutation));
  };
  HloInstruction* left = broadcast(lhs, lhs_loops);
  HloInstruction* products = b.Multiply(left, broadcast(rhs, rhs_loops));
  IntList contracted(places.begin() + rank, places.end());
  std::ranges::sort(contracted);
  HloInstruction* zero = b.Scalar(type, 0);
  // Adding zero turns -0 into the +0 that a sum gives.
  if (contracted.empty()) return b.Add(products, b.Broadcast(zero, sizes));
  return b.Reduce({products}, {zero}, contracted,
                  b.BinaryComputation(HloOpcode::kAdd, type));
}

}  // namespace xla_lite
