// Products whose operands are stored sparsely, or in scaled blocks.

#include <cstdint>
#include <optional>
#include <string_view>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/shape_inference/rules.h"

namespace xla_lite {

namespace {

// Further operands, which the two configs refer to by number.
class ExtraOperands {
 public:
  explicit ExtraOperands(const Operation& op) : op_(op) {}

  absl::StatusOr<const Shape*> Take(std::string_view key, int64_t i) {
    XL_REQUIRE(i >= 2 && i < op_.operand_count(), "expected ", key,
               " to name an operand after the first two, got ", i);
    taken_.push_back(i);
    return &op_.operand(i);
  }

  absl::Status RequireAllTaken() const {
    for (int64_t i = 2; i < op_.operand_count(); ++i) {
      XL_REQUIRE(
          Contains(taken_, i),
          "neither sparsity_config nor block_scaling_config names operand ", i);
    }
    return absl::OkStatus();
  }

 private:
  const Operation& op_;
  IntList taken_;
};

// The blocks of dimension `d` of `x`, of which there are `count` scales.
absl::Status RequireBlocks(const BlockScalingConfig::Operand& scaling,
                           const Shape& x, int64_t d, int64_t count) {
  const int64_t size = x.dimension(d);
  if (size == 0) return absl::OkStatus();
  XL_REQUIRE(count > 0, "expected a scale for dimension ", d, " of ", x);
  const bool is_given = !scaling.block_sizes.empty();
  const int64_t block = is_given ? scaling.block_sizes[d] : size / count;
  XL_REQUIRE(
      is_given ? block > 0 && (size - 1) / block < count : size % count == 0,
      count, " blocks do not cover dimension ", d, " of ", x);
  const int64_t step = scaling.steps.empty() ? 0 : scaling.steps[d];
  const int64_t stride = scaling.strides.empty() ? 0 : scaling.strides[d];
  XL_REQUIRE(step == stride || (step > 0 && stride > 0 && block % step == 0 &&
                                stride % step == 0 && size % stride == 0 &&
                                size / stride % (block / step) == 0),
             "blocks of ", block, " with step ", step, " and stride ", stride,
             " do not tile dimension ", d, " of ", x);
  return absl::OkStatus();
}

absl::Status RequireScales(const BlockScalingConfig::Operand& scaling,
                           const Shape& x, ExtraOperands& extra) {
  XL_ASSIGN_OR_RETURN(const Shape* scales,
                      extra.Take("scale_idx", scaling.scales));
  if (scaling.zero_points) {
    XL_ASSIGN_OR_RETURN(const Shape* zeros,
                        extra.Take("zero_idx", *scaling.zero_points));
    XL_REQUIRE(zeros->dimensions() == scales->dimensions(),
               "expected a zero point for each of the scales ", *scales,
               ", got ", *zeros);
  }
  // Such scales have a shape of their own, and do not run.
  if (!scaling.scale_subdimensions.empty()) return absl::OkStatus();
  XL_REQUIRE(scales->rank() == x.rank(), "expected scales of the rank of ", x,
             ", got ", *scales);
  for (const IntList* list :
       {&scaling.strides, &scaling.steps, &scaling.block_sizes}) {
    XL_REQUIRE(
        list->empty() || std::ssize(*list) == x.rank(),
        "expected block_scaling_config to have an entry per dimension of ", x,
        ", got ", *list);
  }
  for (int64_t d = 0; d < x.rank(); ++d)
    XL_RETURN_IF_ERROR(RequireBlocks(scaling, x, d, scales->dimension(d)));
  return absl::OkStatus();
}

// The shape of `x` with the zeros that it leaves out.
ShapeOrError DenseShape(const SparsityConfig::Operand& sparsity, const Shape& x,
                        ExtraOperands& extra) {
  XL_ASSIGN_OR_RETURN(const Shape* indices,
                      extra.Take("idx", sparsity.indices));
  XL_REQUIRE(IsInteger(indices->element_type()) &&
                 indices->dimensions() == x.dimensions(),
             "expected an integer index for each element of ", x, ", got ",
             *indices);
  XL_RETURN_IF_ERROR(RequireDimensions("the sparse dimension",
                                       {sparsity.dimension}, x.rank()));
  const int64_t size = x.dimension(sparsity.dimension);
  XL_REQUIRE(sparsity.non_zero > 0 &&
                 sparsity.block_size >= sparsity.non_zero &&
                 sparsity.stride > 0 && size % sparsity.non_zero == 0 &&
                 size / sparsity.non_zero % sparsity.stride == 0 &&
                 x.ElementCount() < kSizeLimit / 16 / sparsity.block_size &&
                 size < kSizeLimit / sparsity.block_size,
             "sparsity=", sparsity.non_zero, "x", sparsity.block_size,
             " with stride ", sparsity.stride, " does not suit dimension ",
             sparsity.dimension, " of ", x);
  return ResizeDimension(x, sparsity.dimension,
                         size / sparsity.non_zero * sparsity.block_size);
}

// Applies `rule` to the two operands that the encoded ones stand for.
ShapeOrError InferDecoded(const Operation& op,
                          ShapeOrError (*rule)(const Operation&)) {
  const SparsityConfig& sparsity = op.Get(attr::kSparsityConfig);
  const BlockScalingConfig& scaling = op.Get(attr::kBlockScalingConfig);
  ExtraOperands extra(op);
  Shape sides[] = {op.operand(0), op.operand(1)};
  for (const int side : {0, 1}) {
    if (const auto& scaled = side == 0 ? scaling.lhs : scaling.rhs)
      XL_RETURN_IF_ERROR(RequireScales(*scaled, sides[side], extra));
    if (const auto& sparse = side == 0 ? sparsity.lhs : sparsity.rhs) {
      XL_ASSIGN_OR_RETURN(sides[side], DenseShape(*sparse, sides[side], extra));
    }
  }
  XL_RETURN_IF_ERROR(extra.RequireAllTaken());
  const Shape* const operands[] = {&sides[0], &sides[1]};
  Operation dense = op;
  dense.operands = operands;
  return rule(dense);
}

}  // namespace

ShapeOrError InferDotGeneral(const Operation& op) {
  return InferDecoded(op, InferDot);
}

// Older XLA gives a sparse convolution no operand for its indices.
ShapeOrError InferConvolution(const Operation& op) {
  if (op.operand_count() == 2 && !op.attributes.Has(attr::kBlockScalingConfig))
    return InferDenseConvolution(op);
  return InferDecoded(op, InferDenseConvolution);
}

}  // namespace xla_lite
