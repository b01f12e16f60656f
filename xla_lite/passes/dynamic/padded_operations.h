#ifndef XLA_LITE_PASSES_DYNAMIC_PADDED_OPERATIONS_H_
#define XLA_LITE_PASSES_DYNAMIC_PADDED_OPERATIONS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/passes/dynamic/padded_value.h"

namespace xla_lite {

// Builds `op` on padded operands, of which some have dynamic sizes. It is no
// parameter, call, branch or loop. The error is Unimplemented if padding would
// reach the result.
absl::StatusOr<PaddedValue> BuildPadded(Builder& b, const HloInstruction& op,
                                        const std::vector<PaddedValue>& in);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_DYNAMIC_PADDED_OPERATIONS_H_
