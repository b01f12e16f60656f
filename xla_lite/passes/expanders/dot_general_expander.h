#ifndef XLA_LITE_PASSES_EXPANDERS_DOT_GENERAL_EXPANDER_H_
#define XLA_LITE_PASSES_EXPANDERS_DOT_GENERAL_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites dot-general, whose operands may be sparse or scaled by blocks, as
// elementwise operations that decode them, and a dot.
absl::StatusOr<bool> ExpandDotGenerals(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EXPANDERS_DOT_GENERAL_EXPANDER_H_
