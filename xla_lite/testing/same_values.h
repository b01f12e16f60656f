#ifndef XLA_LITE_TESTING_SAME_VALUES_H_
#define XLA_LITE_TESTING_SAME_VALUES_H_

#include <optional>

#include "absl/status/status.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

struct SameValuesOptions {
  // The relative error that floats may have. Without one they must be equal,
  // and so must the signs of their zeros.
  std::optional<double> tolerance;
  // Whether to try NaN, infinities, zeros and extreme integers too.
  bool special_values = true;
  // Tries no special values, has each type's usual tolerance by default, and
  // accepts anything where `before` gives NaN or an infinity.
  bool fast_math = false;
};

// Runs two verified modules on the interpreter with the same seeded inputs, and
// fails if their results differ, if either cannot be run, or if only `after`
// makes a false claim about its indices.
//
//   std::unique_ptr<HloModule> before = CloneModule(*module);
//   ASSERT_TRUE(MyPass(*module).ok());
//   EXPECT_EQ(CheckSameValues(*before, *module), absl::OkStatus());
absl::Status CheckSameValues(const HloModule& before, const HloModule& after,
                             const SameValuesOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_TESTING_SAME_VALUES_H_
