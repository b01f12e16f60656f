#ifndef XLA_LITE_CPU_DIRECT_PLAN_DIRECT_H_
#define XLA_LITE_CPU_DIRECT_PLAN_DIRECT_H_

#include <optional>

#include "cpu/direct/direct_kernel.h"
#include "xla_lite/ir/instruction.h"

namespace xla_lite::cpu {

// The steps of a loop fusion, if there are loops for all that it does. It takes
// about how long they run from `nanoseconds`, and gives up once that is below
// zero.
std::optional<DirectPlan> PlanDirect(const HloInstruction& fusion,
                                     double& nanoseconds);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_DIRECT_PLAN_DIRECT_H_
