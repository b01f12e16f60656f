#include "xla_lite/passes/dynamic/bounded_arrays.h"

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {
namespace {

// The first corner of `array`, with zeros where that ends.
absl::StatusOr<Literal> Resized(const Literal& array, IntSpan sizes) {
  const IntList& old = array.shape().dimensions();
  if (IntSpan(old) == sizes) return array;
  HloModule module("resize");
  Builder b(module.AddComputation("resize"));
  Padding padding;
  for (size_t d = 0; d < sizes.size(); ++d)
    padding.push_back({.high = sizes[d] - old[d]});
  HloInstruction* zero = b.Scalar(array.shape().element_type(), 0);
  XL_ASSIGN_OR_RETURN(const HloInstruction* pad,
                      b.Finish(b.Pad(b.Constant(array), zero, padding)));
  return InterpretInstruction(*pad, {array, zero->Get(attr::kLiteral)});
}

}  // namespace

absl::StatusOr<std::vector<Literal>> PadToBounds(
    absl::Span<const Shape> declared, absl::Span<const Literal> arrays) {
  if (arrays.size() != declared.size())
    return absl::InvalidArgumentError(absl::StrCat(
        "expected ", declared.size(), " arrays, got ", arrays.size()));
  std::vector<Literal> padded(arrays.size());
  for (size_t i = 0; i < arrays.size(); ++i) {
    const Shape& shape = arrays[i].shape();
    bool fits = shape.element_type() == declared[i].element_type() &&
                shape.rank() == declared[i].rank();
    for (int64_t d = 0; fits && d < shape.rank(); ++d) {
      const bool is_dynamic = declared[i].is_dynamic_dimension(d);
      fits = is_dynamic ? shape.dimension(d) <= declared[i].dimension(d)
                        : shape.dimension(d) == declared[i].dimension(d);
      if (is_dynamic)
        padded.push_back(
            Literal::IntegerScalar(PrimitiveType::kS32, shape.dimension(d)));
    }
    if (!fits) {
      return absl::InvalidArgumentError(
          absl::StrCat("array ", i, " is ", shape.ToString(false),
                       ", which does not fit ", declared[i].ToString(false)));
    }
    XL_ASSIGN_OR_RETURN(padded[i],
                        Resized(arrays[i], declared[i].dimensions()));
  }
  return padded;
}

absl::StatusOr<std::vector<Literal>> CutToSizes(
    absl::Span<const Shape> declared, absl::Span<const Literal> padded) {
  std::vector<Literal> arrays;
  size_t next = declared.size();
  for (const Shape& shape : declared) {
    IntList sizes = shape.dimensions();
    for (int64_t d = 0; d < shape.rank(); ++d) {
      if (!shape.is_dynamic_dimension(d)) continue;
      if (next >= padded.size() ||
          !padded[next].shape().Compatible(Shape::Scalar(PrimitiveType::kS32)))
        return absl::InvalidArgumentError("a size is missing after the arrays");
      sizes[d] = padded[next++].GetInteger(0);
    }
    if (arrays.size() >= padded.size() ||
        padded[arrays.size()].shape().rank() != shape.rank())
      return absl::InvalidArgumentError(absl::StrCat(
          "expected an array of the shape ", shape.ToString(false)));
    XL_ASSIGN_OR_RETURN(Literal array, Resized(padded[arrays.size()], sizes));
    arrays.push_back(std::move(array));
  }
  return arrays;
}

}  // namespace xla_lite
