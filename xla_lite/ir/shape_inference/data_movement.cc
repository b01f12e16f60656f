// Operations that rearrange elements without computing on them.

#include <cstdint>
#include <iterator>
#include <string_view>
#include <utility>

#include "xla_lite/ir/shape_inference/rules.h"

namespace xla_lite {

namespace {

absl::Status RequireOnePerDimension(std::string_view name, size_t length,
                                    const Shape& operand) {
  return RequireLength(name, static_cast<int64_t>(length), operand.rank(),
                       "dimension of the operand");
}

// The operands from `first` on say where a slice of operand 0 starts: a scalar
// per dimension or, in an older form, one vector.
absl::Status RequireStartIndices(const Operation& op, int64_t first) {
  const int64_t rank = op.operand(0).rank();
  const int64_t count = op.operand_count() - first;
  const bool is_vector = count == 1 && op.operand(first).rank() == 1;
  XL_REQUIRE(is_vector || count == rank, "expected ", rank,
             " start indices, one per dimension of ", op.operand(0), ", got ",
             count);
  if (count == 0) return absl::OkStatus();
  const PrimitiveType type = op.operand(first).element_type();
  XL_REQUIRE(IsInteger(type), "expected integer start indices, got ",
             op.operand(first));
  if (is_vector) return op.RequireOperand(first, Shape(type, {rank}));
  for (int64_t i = first; i < op.operand_count(); ++i) {
    XL_RETURN_IF_ERROR(op.RequireScalarOperand(i, type));
  }
  return absl::OkStatus();
}

absl::Status RequireFits(std::string_view what, IntSpan sizes,
                         const Shape& operand) {
  XL_RETURN_IF_ERROR(RequireOnePerDimension(what, sizes.size(), operand));
  for (int64_t i = 0; i < operand.rank(); ++i) {
    XL_REQUIRE(sizes[i] >= 0 && sizes[i] <= operand.dimension(i), "expected ",
               what, " to fit in ", operand, ", got ", sizes);
  }
  return absl::OkStatus();
}

}  // namespace

ShapeOrError InferIota(const Operation& op) {
  const Shape& result = *op.declared;
  XL_RETURN_IF_ERROR(RequireDimensions(
      "iota_dimension", {op.Get(attr::kIotaDimension)}, result.rank()));
  XL_REQUIRE(result.element_type() != PrimitiveType::kPred,
             "expected a numeric type, got ", result);
  return result;
}

ShapeOrError InferBroadcast(const Operation& op) {
  const Shape& x = op.operand(0);
  const Shape& result = *op.declared;
  const IntList& dimensions = op.Get(attr::kDimensions);
  XL_RETURN_IF_ERROR(
      RequireOnePerDimension("dimensions", dimensions.size(), x));
  XL_RETURN_IF_ERROR(
      RequireDimensions("dimensions", dimensions, result.rank()));
  for (int64_t i = 0; i < x.rank(); ++i) {
    XL_REQUIRE(result.dimension(dimensions[i]) == x.dimension(i),
               "expected dimension ", dimensions[i],
               " of the result to have size ", x.dimension(i),
               ", like dimension ", i, " of ", x, ", got ", result);
  }
  return result.WithElementType(x.element_type());
}

ShapeOrError InferReshape(const Operation& op) {
  const Shape& x = op.operand(0);
  const Shape& result = *op.declared;
  XL_REQUIRE(result.ElementCount() == x.ElementCount(), "expected ",
             x.ElementCount(), " elements, as in the operand ", x, ", got ",
             result.ElementCount(), " in ", result);
  return result.WithElementType(x.element_type());
}

ShapeOrError InferDynamicReshape(const Operation& op) {
  XL_REQUIRE(op.operand_count() - 1 == op.declared->rank(), "expected ",
             op.declared->rank(), " sizes, one per dimension of ", *op.declared,
             ", got ", op.operand_count() - 1);
  for (int64_t i = 1; i < op.operand_count(); ++i) {
    XL_RETURN_IF_ERROR(op.RequireScalarOperand(i, PrimitiveType::kS32));
  }
  return InferReshape(op);
}

ShapeOrError InferTranspose(const Operation& op) {
  const Shape& x = op.operand(0);
  const IntList& permutation = op.Get(attr::kDimensions);
  XL_RETURN_IF_ERROR(
      RequireOnePerDimension("dimensions", permutation.size(), x));
  XL_RETURN_IF_ERROR(RequireDimensions("dimensions", permutation, x.rank()));
  Shape result =
      ArrayShapeBuilder().AddFrom(x, permutation).Build(x.element_type());
  // Like XLA, infer the layout under which no element moves.
  const Layout* layout = x.layout();
  if (op.declared == nullptr && layout != nullptr &&
      std::ssize(layout->minor_to_major) == x.rank() &&
      IsPermutation(layout->minor_to_major)) {
    result.set_layout(
        {Pick(InversePermutation(permutation), layout->minor_to_major),
         layout->details});
  }
  return result;
}

ShapeOrError InferReverse(const Operation& op) {
  XL_RETURN_IF_ERROR(RequireDimensions("dimensions", op.Get(attr::kDimensions),
                                       op.operand(0).rank()));
  return op.operand(0);
}

ShapeOrError InferShuffle(const Operation& op) {
  const IntList& dimensions = op.Get(attr::kDimensions);
  XL_REQUIRE(!dimensions.empty(), "expected at least one dimension to shuffle");
  XL_RETURN_IF_ERROR(RequireLength("shifts", std::ssize(op.Get(attr::kShifts)),
                                   std::ssize(dimensions),
                                   "shuffled dimension"));
  return InferReverse(op);
}

ShapeOrError InferSlice(const Operation& op) {
  const Shape& x = op.operand(0);
  const SliceRanges& ranges = op.Get(attr::kSlice);
  XL_RETURN_IF_ERROR(RequireOnePerDimension("slice", ranges.size(), x));
  ArrayShapeBuilder result;
  for (int64_t i = 0; i < x.rank(); ++i) {
    const auto [start, limit, stride] = ranges[i];
    XL_REQUIRE(0 <= start && start <= limit && limit <= x.dimension(i),
               "expected 0 <= start <= limit <= ", x.dimension(i),
               " in dimension ", i, ", got [", start, ":", limit, "]");
    XL_REQUIRE(stride > 0, "expected a positive stride in dimension ", i,
               ", got ", stride);
    const int64_t size = CeilDiv(limit - start, stride);
    result.Add(size, size != 1 && x.is_dynamic_dimension(i));
  }
  return result.Build(x.element_type());
}

ShapeOrError InferPad(const Operation& op) {
  const Shape& x = op.operand(0);
  const Padding& padding = op.Get(attr::kPadding);
  XL_RETURN_IF_ERROR(op.RequireScalarOperand(1, x.element_type()));
  XL_RETURN_IF_ERROR(RequireOnePerDimension("padding", padding.size(), x));
  IntList sizes(x.rank());
  for (int64_t i = 0; i < x.rank(); ++i) {
    XL_REQUIRE(padding[i].interior >= 0,
               "expected interior padding of at least 0 in dimension ", i,
               ", got ", padding[i].interior);
    XL_ASSIGN_OR_RETURN(sizes[i], PaddedSize(x.dimension(i), padding[i]));
    XL_REQUIRE(sizes[i] >= 0,
               "expected a padded size of at least 0 in "
               "dimension ",
               i, ", got ", sizes[i]);
  }
  return Resize(x, sizes);
}

ShapeOrError InferConcatenate(const Operation& op) {
  const Shape& first = op.operand(0);
  XL_ASSIGN_OR_RETURN(const int64_t along, op.SoleDimension(first.rank()));
  int64_t total = 0;
  bool dynamic = false;
  for (int64_t i = 0; i < op.operand_count(); ++i) {
    const Shape& part = op.operand(i);
    bool fits = part.element_type() == first.element_type() &&
                part.rank() == first.rank();
    for (int64_t d = 0; fits && d < first.rank(); ++d) {
      fits = d == along || part.dimension(d) == first.dimension(d);
    }
    XL_REQUIRE(fits, "expected operand ", i, " to differ from ", first,
               " only in dimension ", along, ", got ", part);
    XL_REQUIRE(part.dimension(along) < kSizeLimit - total,
               "the size of dimension ", along, " overflows");
    total += part.dimension(along);
    dynamic |= part.is_dynamic_dimension(along);
  }
  Shape result = ResizeDimension(first, along, total);
  if (dynamic) result.set_dynamic_dimension(along, true);
  return result;
}

ShapeOrError InferDynamicSlice(const Operation& op) {
  const IntList& sizes = op.Get(attr::kDynamicSliceSizes);
  XL_RETURN_IF_ERROR(RequireStartIndices(op, 1));
  XL_RETURN_IF_ERROR(RequireFits("dynamic_slice_sizes", sizes, op.operand(0)));
  return Shape(op.operand(0).element_type(), sizes);
}

ShapeOrError InferDynamicUpdateSlice(const Operation& op) {
  const Shape& x = op.operand(0);
  const Shape& update = op.operand(1);
  XL_RETURN_IF_ERROR(RequireStartIndices(op, 2));
  XL_RETURN_IF_ERROR(
      RequireFits("the update's dimensions", update.dimensions(), x));
  XL_REQUIRE(update.element_type() == x.element_type(),
             "expected an update of type ", x.element_type(), ", got ", update);
  return x;
}

ShapeOrError InferGetDimensionSize(const Operation& op) {
  XL_ASSIGN_OR_RETURN(const int64_t dimension,
                      op.SoleDimension(op.operand(0).rank()));
  XL_REQUIRE(op.operand(0).dimension(dimension) <= INT32_MAX,
             "expected a size that fits in s32, got ",
             op.operand(0).dimension(dimension));
  return Shape::Scalar(PrimitiveType::kS32);
}

ShapeOrError InferSetDimensionSize(const Operation& op) {
  XL_ASSIGN_OR_RETURN(const Shape size, InferGetDimensionSize(op));
  XL_RETURN_IF_ERROR(op.RequireOperand(1, size));
  Shape result = op.operand(0);
  result.set_dynamic_dimension(op.Get(attr::kDimensions)[0], true);
  return result;
}

}  // namespace xla_lite
