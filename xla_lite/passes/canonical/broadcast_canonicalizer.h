#ifndef XLA_LITE_PASSES_CANONICAL_BROADCAST_CANONICALIZER_H_
#define XLA_LITE_PASSES_CANONICAL_BROADCAST_CANONICALIZER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Makes the `dimensions` of each broadcast ascend, by a transpose of its
// operand.
absl::StatusOr<bool> CanonicalizeBroadcasts(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CANONICAL_BROADCAST_CANONICALIZER_H_
