// Dots, convolutions, Fourier transforms and solvers.

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string_view>
#include <tuple>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/shape_inference/rules.h"

namespace xla_lite {

namespace {

// Products are accumulated in whichever type is declared.
PrimitiveType ProductType(const Operation& op) {
  if (op.declared != nullptr && op.declared->IsArray()) {
    return op.declared->element_type();
  }
  const auto precision = [](PrimitiveType type) {
    return std::tuple(IsComplex(type), IsFloat(type), BitWidth(type),
                      type == PrimitiveType::kBF16, IsSignedInteger(type));
  };
  const PrimitiveType lhs = op.operand(0).element_type();
  const PrimitiveType rhs = op.operand(1).element_type();
  return precision(rhs) > precision(lhs) ? rhs : lhs;
}

absl::Status RequirePaired(const Operation& op,
                           const AttributeKey<IntList>& in_lhs,
                           const AttributeKey<IntList>& in_rhs) {
  const IntList lhs = Pick(op.operand(0).dimensions(), op.Get(in_lhs));
  const IntList rhs = Pick(op.operand(1).dimensions(), op.Get(in_rhs));
  XL_REQUIRE(lhs == rhs, "expected ", in_rhs.name, " to have the sizes of ",
             in_lhs.name, ", ", lhs, ", got ", rhs);
  return absl::OkStatus();
}

// Appends the batch dimensions and then each side's free ones to `result`. The
// dimensions `rhs_groups` are none of these.
ShapeOrError DotShape(const Operation& op, IntSpan rhs_groups,
                      ArrayShapeBuilder result) {
  const Shape& lhs = op.operand(0);
  const Shape& rhs = op.operand(1);
  const IntList& batch = op.Get(attr::kLhsBatchDims);
  const IntList lhs_taken = Join(batch, op.Get(attr::kLhsContractingDims));
  const IntList rhs_taken = Join(op.Get(attr::kRhsBatchDims),
                                 op.Get(attr::kRhsContractingDims), rhs_groups);
  XL_RETURN_IF_ERROR(RequireDimensions("lhs batch and contracting dimensions",
                                       lhs_taken, lhs.rank()));
  XL_RETURN_IF_ERROR(RequireDimensions("rhs batch and contracting dimensions",
                                       rhs_taken, rhs.rank()));
  XL_RETURN_IF_ERROR(
      RequirePaired(op, attr::kLhsBatchDims, attr::kRhsBatchDims));
  XL_RETURN_IF_ERROR(
      RequirePaired(op, attr::kLhsContractingDims, attr::kRhsContractingDims));
  return result.AddFrom(lhs, batch)
      .AddFrom(lhs, OtherDimensions(lhs.rank(), lhs_taken))
      .AddFrom(rhs, OtherDimensions(rhs.rank(), rhs_taken))
      .Build(ProductType(op));
}

// The dimensions of a ragged dot's lhs along which the group sizes may vary:
// the batch, and those of the ragged one's kind that come before it.
IntList OuterDimensions(const Operation& op) {
  const int64_t ragged = op.Get(attr::kLhsRaggedDims)[0];
  const IntList& batch = op.Get(attr::kLhsBatchDims);
  const IntList& contracting = op.Get(attr::kLhsContractingDims);
  IntList outer = Join(
      batch, Contains(contracting, ragged)
                 ? contracting
                 : OtherDimensions(op.operand(0).rank(), batch, contracting));
  outer.resize(IndexOf(outer, ragged));
  return outer;
}

absl::Status RequireLabels(std::string_view what, int64_t rank,
                           IntSpan non_spatial, IntSpan spatial,
                           int64_t spatial_count) {
  XL_REQUIRE(std::ssize(spatial) == spatial_count, "expected ", spatial_count,
             " spatial dimensions in the dim_labels of the ", what, ", got ",
             spatial.size());
  XL_REQUIRE(rank == spatial_count + 2, "expected the ", what, " to have rank ",
             spatial_count + 2, ", as in dim_labels, got ", rank);
  return RequireDimensions("dim_labels", Join(non_spatial, spatial), rank);
}

absl::Status RequireDivides(const Operation& op,
                            const AttributeKey<int64_t>& groups, int64_t size,
                            std::string_view what) {
  const int64_t count = op.Get(groups);
  XL_REQUIRE(count > 0 && size % count == 0, "expected ", groups.name,
             " to be a positive divisor of ", what, ", ", size, ", got ",
             count);
  return absl::OkStatus();
}

absl::Status RequireGroups(const Operation& op) {
  const ConvolutionDimensions& labels = op.Get(attr::kDimLabels);
  const int64_t features = op.operand(0).dimension(labels.input_feature);
  const int64_t batch = op.operand(0).dimension(labels.input_batch);
  const int64_t inputs = op.operand(1).dimension(labels.kernel_input_feature);
  const int64_t outputs = op.operand(1).dimension(labels.kernel_output_feature);
  XL_RETURN_IF_ERROR(RequireDivides(op, attr::kFeatureGroupCount, features,
                                    "the input's features"));
  XL_RETURN_IF_ERROR(
      RequireDivides(op, attr::kBatchGroupCount, batch, "the input's batch"));
  for (const auto* key : {&attr::kFeatureGroupCount, &attr::kBatchGroupCount}) {
    XL_RETURN_IF_ERROR(
        RequireDivides(op, *key, outputs, "the kernel's output features"));
  }
  const int64_t groups = op.Get(attr::kFeatureGroupCount);
  XL_REQUIRE(groups == 1 || op.Get(attr::kBatchGroupCount) == 1,
             "expected feature_group_count or batch_group_count to be 1, got ",
             groups, " and ", op.Get(attr::kBatchGroupCount));
  XL_REQUIRE(inputs == features / groups, "expected a kernel with ",
             features / groups, " input features, the input's ", features,
             " over feature_group_count, got ", inputs);
  return absl::OkStatus();
}

absl::Status RequireSquareMatrices(const Shape& a) {
  XL_REQUIRE(IsFloat(ComponentType(a.element_type())),
             "expected floating-point or complex operands, got ", a);
  XL_REQUIRE(
      a.rank() >= 2 && a.dimension(a.rank() - 2) == a.dimension(a.rank() - 1),
      "expected square matrices in the last two dimensions, got ", a);
  return absl::OkStatus();
}

}  // namespace

ShapeOrError InferDot(const Operation& op) { return DotShape(op, {}, {}); }

// Each scale covers a block of its operand; a single element covers it all.
ShapeOrError InferScaledDot(const Operation& op) {
  for (int64_t side = 0; side < 2; ++side) {
    const Shape& x = op.operand(side);
    const Shape& scale = op.operand(side + 2);
    if (scale.ElementCount() == 1) continue;
    bool divides = scale.rank() == x.rank();
    for (int64_t i = 0; divides && i < x.rank(); ++i) {
      divides = scale.dimension(i) > 0
                    ? x.dimension(i) % scale.dimension(i) == 0
                    : x.dimension(i) == 0;
    }
    XL_REQUIRE(divides, "expected the dimensions of operand ", side + 2,
               " to divide those of ", x, ", got ", scale);
  }
  return InferDot(op);
}

// The groups partition the ragged dimension of the lhs. If that is free, each
// group meets its own slice of the rhs. If it is contracted, each group has its
// own result.
ShapeOrError InferRaggedDot(const Operation& op) {
  const IntList& ragged = op.Get(attr::kLhsRaggedDims);
  const IntList& rhs_groups = op.Get(attr::kRhsGroupDims);
  const Shape& sizes = op.operand(2);
  XL_REQUIRE(ragged.size() == 1, "expected one entry in lhs_ragged_dims, got ",
             ragged);
  XL_RETURN_IF_ERROR(
      RequireDimensions("lhs_ragged_dims", ragged, op.operand(0).rank()));
  XL_REQUIRE(IsInteger(sizes.element_type()) && sizes.rank() > 0,
             "expected integer group sizes of rank 1 or more, got ", sizes);
  const int64_t groups = sizes.dimensions().back();
  const bool contracted =
      Contains(op.Get(attr::kLhsContractingDims), ragged[0]);
  const bool free =
      !contracted && !Contains(op.Get(attr::kLhsBatchDims), ragged[0]);
  XL_RETURN_IF_ERROR(RequireLength("rhs_group_dims", std::ssize(rhs_groups),
                                   free ? 1 : 0, "free ragged dimension"));
  XL_RETURN_IF_ERROR(
      RequireDimensions("rhs_group_dims", rhs_groups, op.operand(1).rank()));
  XL_REQUIRE(!free || op.operand(1).dimension(rhs_groups[0]) == groups,
             "expected ", groups, " groups in dimension ", rhs_groups[0],
             " of the rhs, got ", op.operand(1));
  ArrayShapeBuilder leading;
  if (contracted) leading.Add(groups);
  XL_ASSIGN_OR_RETURN(Shape result, DotShape(op, rhs_groups, leading));
  if (sizes.rank() == 1) return result;
  IntList expected = Pick(op.operand(0).dimensions(), OuterDimensions(op));
  expected.push_back(groups);
  XL_RETURN_IF_ERROR(
      op.RequireOperand(2, Shape(sizes.element_type(), expected)));
  return result;
}

ShapeOrError InferDenseConvolution(const Operation& op) {
  const Shape& input = op.operand(0);
  const Shape& kernel = op.operand(1);
  const ConvolutionDimensions& labels = op.Get(attr::kDimLabels);
  const Window& window = op.Get(attr::kWindow);
  const int64_t spatial = std::ssize(labels.input_spatial);
  XL_RETURN_IF_ERROR(RequireLabels("input", input.rank(),
                                   {labels.input_batch, labels.input_feature},
                                   labels.input_spatial, spatial));
  XL_RETURN_IF_ERROR(
      RequireLabels("kernel", kernel.rank(),
                    {labels.kernel_input_feature, labels.kernel_output_feature},
                    labels.kernel_spatial, spatial));
  XL_RETURN_IF_ERROR(RequireLabels("result", input.rank(),
                                   {labels.output_batch, labels.output_feature},
                                   labels.output_spatial, spatial));
  XL_RETURN_IF_ERROR(RequireGroups(op));
  XL_ASSIGN_OR_RETURN(
      const IntList positions,
      WindowedSizes(Pick(input.dimensions(), labels.input_spatial), window));

  IntList sizes(input.rank());
  sizes[labels.output_batch] =
      input.dimension(labels.input_batch) / op.Get(attr::kBatchGroupCount);
  sizes[labels.output_feature] = kernel.dimension(labels.kernel_output_feature);
  for (int64_t i = 0; i < spatial; ++i) {
    const int64_t size = kernel.dimension(labels.kernel_spatial[i]);
    XL_REQUIRE(window[i].size == size, "expected a window size of ", size,
               " in dimension ", i, ", like the kernel ", kernel, ", got ",
               window[i].size);
    sizes[labels.output_spatial[i]] = positions[i];
  }
  Shape result(ProductType(op), sizes);
  if (input.is_dynamic_dimension(labels.input_batch)) {
    result.set_dynamic_dimension(labels.output_batch, true);
  }
  for (int64_t i = 0; i < spatial; ++i) {
    if (input.is_dynamic_dimension(labels.input_spatial[i])) {
      result.set_dynamic_dimension(labels.output_spatial[i], true);
    }
  }
  return result;
}

ShapeOrError InferFft(const Operation& op) {
  const Shape& x = op.operand(0);
  const IntList& lengths = op.Get(attr::kFftLength);
  const FftType type = op.Get(attr::kFftType);
  const int64_t limit = std::min<int64_t>(3, x.rank());
  XL_REQUIRE(!lengths.empty() && std::ssize(lengths) <= limit,
             "expected from 1 to ", limit, " entries in fft_length, got ",
             lengths);
  XL_REQUIRE(*std::min_element(lengths.begin(), lengths.end()) >= 0,
             "expected no negative entry in fft_length, got ", lengths);
  if (type == FftType::kRfft) {
    XL_REQUIRE(ComplexType(x.element_type()) != PrimitiveType::kInvalid,
               "expected an f32 or f64 operand, got ", x);
  } else {
    XL_REQUIRE(IsComplex(x.element_type()), "expected a complex operand, got ",
               x);
  }
  if (type == FftType::kFft || type == FftType::kIfft) return x;

  // The spectrum of real data is symmetric, so only half of it is kept.
  IntList real = x.dimensions();
  std::copy_backward(lengths.begin(), lengths.end(), real.end());
  IntList spectrum = real;
  if (real.back() > 0 ||
      (type == FftType::kIrfft && x.dimensions().back() > 0)) {
    spectrum.back() = real.back() / 2 + 1;
  }
  const bool forward = type == FftType::kRfft;
  XL_RETURN_IF_ERROR(RequireShape({"the operand for fft_length=", lengths},
                                  Resize(x, forward ? real : spectrum), x));
  return Resize(x, forward ? spectrum : real)
      .WithElementType(forward ? ComplexType(x.element_type())
                               : ComponentType(x.element_type()));
}

ShapeOrError InferCholesky(const Operation& op) {
  XL_RETURN_IF_ERROR(RequireSquareMatrices(op.operand(0)));
  return op.operand(0);
}

ShapeOrError InferTriangularSolve(const Operation& op) {
  const Shape& a = op.operand(0);
  const Shape& b = op.operand(1);
  XL_RETURN_IF_ERROR(RequireSquareMatrices(a));
  XL_REQUIRE(b.rank() == a.rank(), "expected operand 1 to have rank ", a.rank(),
             ", got ", b);
  const int64_t free = a.rank() - (op.Get(attr::kLeftSide) ? 1 : 2);
  XL_RETURN_IF_ERROR(
      op.RequireOperand(1, ResizeDimension(a, free, b.dimension(free))));
  return b;
}

}  // namespace xla_lite
