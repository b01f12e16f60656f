#ifndef XLA_LITE_TESTING_PROMISES_H_
#define XLA_LITE_TESTING_PROMISES_H_

#include "absl/status/status.h"
#include "absl/types/span.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// What a module promises or asks for, which its values do not show.

// Fails if `after` has other layouts in its signature than `before`, aliases or
// donates more, or has traded a stable sort, a precise product or an accurate
// function for a lesser one.
absl::Status CheckSameRequests(const HloModule& before, const HloModule& after,
                               bool may_change_layouts = false);

// For InterpreterOptions::observe. Fails if `op` claims sorted or unique
// indices and the ones among `operands` are not.
absl::Status CheckIndexClaims(const HloInstruction& op,
                              absl::Span<const Literal> operands);

}  // namespace xla_lite

#endif  // XLA_LITE_TESTING_PROMISES_H_
