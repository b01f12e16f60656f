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
  // A pair counts as one element.
  const bool pairs = IsDotOfPairs(dot);
  const auto strides_of = [&](const Shape& shape) {
    return RowMajorStrides(
        IntSpan(shape.dimensions()).first(shape.rank() - pairs));
  };
  const IntList a_strides = strides_of(a);
  const IntList b_strides = strides_of(b);
  const IntList c_strides = RowMajorStrides(dot.shape().dimensions());
  const auto shared_axis = [&](int64_t in_a, int64_t in_b, int64_t c_stride) {
    return Axis{a.dimension(in_a), a_strides[in_a], b_strides[in_b], c_stride};
  };

  ContractionSpec spec = {
      .arithmetic =
          pairs ? Arithmetic::kS16Pairs : *ArithmeticOf(dot.element_type()),
      .b_storage = StorageOf(b.element_type(), dot.element_type())
                       .value_or(Storage::kFull)};
  const size_t batch_rank = a_dims.batch.size();
  for (size_t i = 0; i < batch_rank; ++i) {
    spec.batch.push_back(
        shared_axis(a_dims.batch[i], b_dims.batch[i], c_strides[i]));
  }
  for (size_t i = 0; i + pairs < a_dims.contracting.size(); ++i) {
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

std::optional<Storage> StorageOf(PrimitiveType stored, PrimitiveType type) {
  using enum PrimitiveType;
  if (stored == type) return Storage::kFull;
  if (!ArithmeticOf(type) || BitWidth(type) != 32) return std::nullopt;
  if (stored == kS8) return Storage::kS8;
  if (stored == kU8 || stored == kPred) return Storage::kU8;
  if (type != kF32) return std::nullopt;
  if (stored == kBF16) return Storage::kBf16;
  if (stored == kF16) return Storage::kF16;
  return stored == kS4 ? std::optional(Storage::kS4) : std::nullopt;
}

bool IsDotOfPairs(const HloInstruction& dot) {
  if (ArithmeticOf(dot.element_type()) != Arithmetic::kU32) return false;
  for (const int i : {0, 1}) {
    const Shape& shape = dot.operand(i)->shape();
    const DotOperandDimensions dims(dot, i);
    if (shape.element_type() != PrimitiveType::kS16 ||
        dims.contracting.empty() ||
        dims.contracting.back() != shape.rank() - 1 ||
        shape.dimensions().back() != 2 ||
        Product(Pick(shape.dimensions(), dims.free)) < kMinPairedSide)
      return false;
  }
  return true;
}

bool IsLibraryDot(const HloInstruction& instruction) {
  if (instruction.opcode() != HloOpcode::kDot) return false;
  const PrimitiveType type = instruction.element_type();
  const int packed = PackedOperand(instruction);
  const PrimitiveType b_type = instruction.operand(packed)->element_type();
  return IsDotOfPairs(instruction) ||
         (ArithmeticOf(type) &&
          instruction.operand(1 - packed)->element_type() == type &&
          StorageOf(b_type, type));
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
