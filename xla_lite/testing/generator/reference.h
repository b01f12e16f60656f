#ifndef XLA_LITE_TESTING_GENERATOR_REFERENCE_H_
#define XLA_LITE_TESTING_GENERATOR_REFERENCE_H_

#include <vector>

#include "absl/status/status.h"
#include "xla_lite/ir/literal.h"

namespace xla_lite::generator {

// How a correct platform's array of floats may differ from the interpreter's.
struct Slack {
  // The error of an approximation, as in ErrorBounds.
  double abs = 0;
  double rel = 0;
  // It is a rounded product, which an addition may take in before that.
  bool unrounded = false;
  // It has a NaN whose sign and payload are unspecified.
  bool computed_nan = false;

  bool approximate() const { return abs > 0 || rel > 0; }
};

// The interpreter's value, with the slack of each leaf.
struct Reference {
  Literal value;
  std::vector<Slack> slack;

  static Reference Exact(Literal value);

  // Whether `actual` is a correct result. Without slack it must be equal, the
  // signs of zeros included.
  absl::Status Check(const Literal& actual) const;
};

}  // namespace xla_lite::generator

#endif  // XLA_LITE_TESTING_GENERATOR_REFERENCE_H_
