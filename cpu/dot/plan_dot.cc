#include "cpu/dot/plan_dot.h"

#include <cstddef>
#include <cstdint>

#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/rewriting/products.h"

namespace xla_lite::cpu {

namespace {

// B is the operand numbered `packed`, and A the other.
ContractionSpec DescribeDot(const HloInstruction& dot, int packed) {
  const Shape& a = dot.operand(1 - packed)->shape();
  const Shape& b = dot.operand(packed)->shape();
  const DotOperandDimensions a_dims(dot, 1 - packed);
  const DotOperandDimensions b_dims(dot, packed);
  const IntList a_strides = RowMajorStrides(a.dimensions());
  const IntList b_strides = RowMajorStrides(b.dimensions());
  const IntList c_strides = RowMajorStrides(dot.shape().dimensions());
  const auto shared_axis = [&](int64_t in_a, int64_t in_b, int64_t c_stride) {
    return Axis{a.dimension(in_a), a_strides[in_a], b_strides[in_b], c_stride};
  };

  ContractionSpec spec = {
      .arithmetic = *ArithmeticOf(dot.element_type()),
      .b_is_bf16 = b.element_type() == PrimitiveType::kBF16};
  const size_t batch_rank = a_dims.batch.size();
  for (size_t i = 0; i < batch_rank; ++i) {
    spec.batch.push_back(
        shared_axis(a_dims.batch[i], b_dims.batch[i], c_strides[i]));
  }
  for (size_t i = 0; i < a_dims.contracting.size(); ++i) {
    spec.depth.push_back(
        shared_axis(a_dims.contracting[i], b_dims.contracting[i], 0));
  }
  size_t position = batch_rank + (packed == 0 ? b_dims.free.size() : 0);
  for (int64_t d : a_dims.free) {
    spec.rows.push_back({.size = a.dimension(d),
                         .a = a_strides[d],
                         .c = c_strides[position++]});
  }
  if (packed == 0) position = batch_rank;
  for (int64_t d : b_dims.free) {
    spec.columns.push_back({.size = b.dimension(d),
                            .b = b_strides[d],
                            .c = c_strides[position++]});
  }
  return spec;
}

}  // namespace

int PackedOperand(const HloInstruction& dot) {
  const IntList columns = Pick(dot.operand(1)->shape().dimensions(),
                               DotOperandDimensions(dot, 1).free);
  return Product(columns) == 1 ? 0 : 1;
}

bool IsLibraryDot(const HloInstruction& instruction) {
  if (instruction.opcode() != HloOpcode::kDot) return false;
  const PrimitiveType type = instruction.element_type();
  const int packed = PackedOperand(instruction);
  const PrimitiveType b_type = instruction.operand(packed)->element_type();
  return ArithmeticOf(type) &&
         instruction.operand(1 - packed)->element_type() == type &&
         (b_type == type ||
          (b_type == PrimitiveType::kBF16 && type == PrimitiveType::kF32));
}

absl::StatusOr<DotPlan> PlanDot(const HloInstruction& dot) {
  if (!IsLibraryDot(dot)) {
    return UnsupportedAt(
        dot,
        "no dot kernel takes these types; run cpu-dot-canonicalizer first");
  }
  const int packed = PackedOperand(dot);
  return DotPlan{DescribeDot(dot, packed), packed,
                 dot.shape().IsScalar() ? 1 : dot.shape().dimensions().back()};
}

}  // namespace xla_lite::cpu
