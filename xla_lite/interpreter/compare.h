#ifndef XLA_LITE_INTERPRETER_COMPARE_H_
#define XLA_LITE_INTERPRETER_COMPARE_H_

#include <optional>

#include "absl/status/status.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// How far a floating-point element may be from the expected one:
//
//   |actual - expected| <= max(abs, rel * |expected|)
struct ErrorBounds {
  // By default `rel` times the median non-zero magnitude of the expected array,
  // which forgives cancellation, and at least the largest subnormal of a type
  // whose subnormals may be flushed (bf16, f32 and f64).
  std::optional<double> abs;
  // By default 2^-5 for bf16, 2^-8 for f16, 3e-5 for f32 and c64, 1e-11 for f64
  // and c128, and zero for narrower types.
  std::optional<double> rel;
  // Whether -0 differs from +0.
  bool signed_zeros = false;
  // If set, the defaults suit the results of a whole program, whose errors come
  // from many roundings, to types as narrow as this one. `rel` is then at least
  // that of this type or of bf16, whichever is wider, and `abs` is `rel` times
  // the array's scale: see LargestRelativeError.
  std::optional<PrimitiveType> computed_in;

  // Equal values, with zeros of equal sign.
  static ErrorBounds Exact() { return {0.0, 0.0, true}; }
};

// Compares two values, ignoring layouts. Integers and preds must be equal, as
// must infinities. Any NaN matches any other.
//
//   absl::Status same = CompareLiterals(expected, actual, {.rel = 1e-3});
//
// The error says how many elements differ, and shows the first few:
//
//   2 of 6 elements of f32[2,3] at tuple index {1} differ (...)
//     [0,2]: expected 1.5, got 1.75
//     [1,0]: expected -3, got nan
absl::Status CompareLiterals(const Literal& expected, const Literal& actual,
                             const ErrorBounds& bounds = {});

// The largest error in two arrays of one floating-point or complex shape, over
// the expected array's scale. That is its largest magnitude among the elements
// that differ at all, or the median of its distinct magnitudes if that is more.
// So a mask such as -1e30 hides no errors beside it.
double LargestRelativeError(const Literal& expected, const Literal& actual);

// The floating-point type with the fewest digits that the module rounds a value
// to, or f64.
PrimitiveType NarrowestRoundedType(const HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_INTERPRETER_COMPARE_H_
