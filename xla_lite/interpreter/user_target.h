#ifndef XLA_LITE_INTERPRETER_USER_TARGET_H_
#define XLA_LITE_INTERPRETER_USER_TARGET_H_

#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/runtime/custom_call.h"

namespace xla_lite {

// Runs a custom call whose target is one of `targets`.
absl::StatusOr<Literal> CallUserTarget(const HloInstruction& call,
                                       const std::vector<Literal>& operands,
                                       const CustomCallTargets* targets,
                                       const RunContext& context);

}  // namespace xla_lite

#endif  // XLA_LITE_INTERPRETER_USER_TARGET_H_
