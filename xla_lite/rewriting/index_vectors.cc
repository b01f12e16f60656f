#include "xla_lite/rewriting/index_vectors.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

IndexVectors::IndexVectors(const HloInstruction& op)
    : vector_dimension(op.Get(attr::kIndexVectorDim)) {
  const bool gathers = op.opcode() == HloOpcode::kGather;
  value = op.operand(op.operand_count() / 2);
  targets =
      op.Get(gathers ? attr::kStartIndexMap : attr::kScatterDimsToOperandDims);
  collapsed =
      op.Get(gathers ? attr::kCollapsedSliceDims : attr::kInsertedWindowDims);
  operand_batching =
      op.Get(gathers ? attr::kOperandBatchingDims : attr::kInputBatchingDims);
  indices_batching = op.Get(gathers ? attr::kStartIndicesBatchingDims
                                    : attr::kScatterIndicesBatchingDims);
}

IntList IndexVectors::BatchSizes() const {
  return Pick(value->shape().dimensions(),
              OtherDimensions(value->shape().rank(), {vector_dimension}));
}

void IndexVectors::Unbatch(Builder& b) {
  if (operand_batching.empty()) return;
  IntList sizes = value->shape().dimensions();
  if (vector_dimension == std::ssize(sizes)) sizes.push_back(1);
  PrimitiveType type = value->element_type();
  if (std::bit_width<uint64_t>(
          std::ranges::max(Pick(sizes, indices_batching))) >= BitWidth(type))
    type = PrimitiveType::kS64;
  std::vector<HloInstruction*> parts = {
      b.Convert(b.Reshape(value, sizes), type)};
  sizes[vector_dimension] = 1;
  for (const int64_t d : indices_batching)
    parts.push_back(b.Iota(Shape(type, sizes), d));
  value = b.Concatenate(parts, vector_dimension);
  targets = Join(targets, operand_batching);
  collapsed = Join(collapsed, operand_batching);
  std::ranges::sort(collapsed);
  operand_batching.clear();
  indices_batching.clear();
}

void IndexVectors::Flatten(Builder& b) {
  const int64_t count = Product(BatchSizes());
  Unbatch(b);
  if (const int64_t rank = value->shape().rank(); vector_dimension < rank)
    value = b.Transpose(value, Join(OtherDimensions(rank, {vector_dimension}),
                                    {vector_dimension}));
  value = b.Reshape(value, {count, std::ssize(targets)});
  vector_dimension = 1;
}

std::vector<HloInstruction*> IndexVectors::Starts(Builder& b,
                                                  HloInstruction* matrix,
                                                  HloInstruction* row,
                                                  int64_t rank) const {
  std::vector<HloInstruction*> starts(rank,
                                      b.IntegerScalar(PrimitiveType::kS64, 0));
  HloInstruction* vector = DynamicSliceInDimension(b, matrix, 0, row, 1);
  for (int64_t k = 0; k < std::ssize(targets); ++k) {
    HloInstruction* start = b.Reshape(SliceAt(b, vector, 1, k), {});
    if (matrix->element_type() == PrimitiveType::kU64)
      start = WithInteger(b, HloOpcode::kMinimum, start, INT64_MAX);
    starts[targets[k]] = b.Convert(start, PrimitiveType::kS64);
  }
  return starts;
}

}  // namespace xla_lite
