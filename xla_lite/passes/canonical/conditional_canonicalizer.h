#ifndef XLA_LITE_PASSES_CANONICAL_CONDITIONAL_CANONICALIZER_H_
#define XLA_LITE_PASSES_CANONICAL_CONDITIONAL_CANONICALIZER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Makes the result of each `conditional`, and the argument of each of its
// branches, a tuple: of one element, if it was none.
absl::StatusOr<bool> CanonicalizeConditionals(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CANONICAL_CONDITIONAL_CANONICALIZER_H_
