#include "xla_lite/interpreter/compare.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/float_format.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {

namespace {

constexpr int kMismatchesShown = 5;

double DefaultRelativeBound(PrimitiveType type) {
  switch (ComponentType(type)) {
    case PrimitiveType::kBF16:
      return 0x1p-5;
    case PrimitiveType::kF16:
      return 0x1p-8;
    case PrimitiveType::kF32:
      return 3e-5;
    case PrimitiveType::kF64:
      return 1e-11;
    default:
      return 0;
  }
}

// The error that the smallest numbers may have.
double UnderflowBound(PrimitiveType type) {
  switch (ComponentType(type)) {
    case PrimitiveType::kF16:
      return 0x1p-24;
    case PrimitiveType::kBF16:
    case PrimitiveType::kF32:
      return std::nextafter(0x1p-126, 0.0);
    case PrimitiveType::kF64:
      return std::nextafter(0x1p-1022, 0.0);
    default:
      return 0;
  }
}

// That of the larger finite part.
double Magnitude(std::complex<double> value) {
  const auto size = [](double x) { return std::isfinite(x) ? std::abs(x) : 0; };
  return std::max(size(value.real()), size(value.imag()));
}

std::vector<double> NonZeroMagnitudes(const Literal& array) {
  std::vector<double> sizes;
  for (int64_t i = 0, count = array.shape().ElementCount(); i < count; ++i) {
    const double size = Magnitude(array.GetComplex(i));
    if (size > 0) sizes.push_back(size);
  }
  return sizes;
}

double Median(std::vector<double> sizes) {
  if (sizes.empty()) return 0;
  const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
  std::nth_element(sizes.begin(), middle, sizes.end());
  return *middle;
}

double Scale(const Literal& expected, const Literal& actual) {
  std::vector<double> sizes = NonZeroMagnitudes(expected);
  std::ranges::sort(sizes);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  double scale = Median(std::move(sizes));
  for (int64_t i = 0, count = expected.shape().ElementCount(); i < count; ++i) {
    const std::complex<double> value = expected.GetComplex(i);
    if (value != actual.GetComplex(i))
      scale = std::max(scale, Magnitude(value));
  }
  return scale;
}

double ProgramRelativeBound(PrimitiveType type, PrimitiveType computed_in) {
  const double own = DefaultRelativeBound(type);
  const double narrowest = DefaultRelativeBound(computed_in);
  if (own == 0) return 0;
  return std::max(own, narrowest > 0
                           ? narrowest
                           : DefaultRelativeBound(PrimitiveType::kBF16));
}

bool Near(double expected, double actual, double bound, bool signed_zeros) {
  if (std::isnan(expected)) return std::isnan(actual);
  if (expected == actual)
    return !signed_zeros || std::signbit(expected) == std::signbit(actual);
  return std::isfinite(expected - actual) &&
         std::abs(expected - actual) <= bound;
}

std::string IndexToString(const Shape& shape, int64_t position) {
  IntList index = RowMajorStrides(shape.dimensions());
  for (int64_t d = 0; d < shape.rank(); ++d)
    index[d] = position / index[d] % shape.dimension(d);
  return absl::StrCat("[", absl::StrJoin(index, ","), "]");
}

absl::Status CompareArrays(const Literal& expected, const Literal& actual,
                           const ErrorBounds& bounds, IntSpan tuple_index) {
  if (expected == actual) return absl::OkStatus();
  const Shape& shape = expected.shape();
  const PrimitiveType type = shape.element_type();
  const bool inexact = IsFloat(type) || IsComplex(type);
  const double rel = bounds.rel.value_or(
      bounds.computed_in ? ProgramRelativeBound(type, *bounds.computed_in)
                         : DefaultRelativeBound(type));
  double abs = bounds.abs.value_or(0);
  if (inexact && !bounds.abs.has_value()) {
    const double scale = bounds.computed_in
                             ? Scale(expected, actual)
                             : Median(NonZeroMagnitudes(expected));
    abs = std::max(rel * scale, UnderflowBound(type));
  }
  const auto matches = [&](int64_t i) {
    if (!inexact) return expected.GetBits(i) == actual.GetBits(i);
    const std::complex<double> e = expected.GetComplex(i);
    const std::complex<double> a = actual.GetComplex(i);
    const double bound = std::max(abs, rel * Magnitude(e));
    return Near(e.real(), a.real(), bound, bounds.signed_zeros) &&
           Near(e.imag(), a.imag(), bound, bounds.signed_zeros);
  };

  const int64_t count = shape.ElementCount();
  int64_t mismatches = 0;
  std::string examples;
  for (int64_t i = 0; i < count; ++i) {
    if (matches(i) || ++mismatches > kMismatchesShown) continue;
    absl::StrAppend(&examples, "\n  ", IndexToString(shape, i), ": expected ",
                    expected.ElementToString(i), ", got ",
                    actual.ElementToString(i));
  }
  if (mismatches == 0) return absl::OkStatus();
  std::string message = absl::StrCat(mismatches, " of ", count, " elements of ",
                                     shape.ToString(false));
  if (!tuple_index.empty()) {
    absl::StrAppend(&message, " at tuple index {",
                    absl::StrJoin(tuple_index, ","), "}");
  }
  absl::StrAppend(&message, " differ");
  if (inexact)
    absl::StrAppend(&message, " (bounds: abs ", abs, ", rel ", rel, ")");
  return absl::FailedPreconditionError(message + examples);
}

}  // namespace

absl::Status CompareLiterals(const Literal& expected, const Literal& actual,
                             const ErrorBounds& bounds) {
  if (!expected.shape().Compatible(actual.shape())) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the shapes differ: expected ", expected.shape().ToString(false),
        ", got ", actual.shape().ToString(false)));
  }
  const std::vector<ShapeIndex> indices = expected.shape().LeafIndices();
  const std::vector<Literal> expected_leaves = expected.Leaves();
  const std::vector<Literal> actual_leaves = actual.Leaves();
  for (size_t i = 0; i < indices.size(); ++i) {
    if (!expected_leaves[i].shape().IsArray()) continue;
    XL_RETURN_IF_ERROR(CompareArrays(expected_leaves[i], actual_leaves[i],
                                     bounds, indices[i]));
  }
  return absl::OkStatus();
}

double LargestRelativeError(const Literal& expected, const Literal& actual) {
  if (expected == actual) return 0;
  const auto distance = [](double e, double a) {
    if (Near(e, a, 0, false)) return 0.0;
    return std::isfinite(e - a) ? std::abs(e - a) : HUGE_VAL;
  };
  double largest = 0;
  for (int64_t i = 0, count = expected.shape().ElementCount(); i < count; ++i) {
    const std::complex<double> e = expected.GetComplex(i);
    const std::complex<double> a = actual.GetComplex(i);
    largest = std::max(
        {largest, distance(e.real(), a.real()), distance(e.imag(), a.imag())});
  }
  return largest == 0 ? 0 : largest / Scale(expected, actual);
}

PrimitiveType NarrowestRoundedType(const HloModule& module) {
  PrimitiveType narrowest = PrimitiveType::kF64;
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* instruction : computation->Instructions()) {
      const HloOpcode opcode = instruction->opcode();
      if (!instruction->shape().IsArray() || opcode == HloOpcode::kSelect ||
          !(IsElementwise(opcode) || opcode == HloOpcode::kDot ||
            opcode == HloOpcode::kConvolution || opcode == HloOpcode::kFft))
        continue;
      const PrimitiveType type = ComponentType(instruction->element_type());
      if (IsFloat(type) && FloatFormatOf(type).mantissa_bits <
                               FloatFormatOf(narrowest).mantissa_bits)
        narrowest = type;
    }
  }
  return narrowest;
}

}  // namespace xla_lite
