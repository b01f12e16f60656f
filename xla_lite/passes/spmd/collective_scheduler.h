#ifndef XLA_LITE_PASSES_SPMD_COLLECTIVE_SCHEDULER_H_
#define XLA_LITE_PASSES_SPMD_COLLECTIVE_SCHEDULER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// `collective-scheduler`: once the order of messages is settled, puts the work
// between them. Each is sent as soon as it can be computed, and a receive waits
// for the products that the next send needs, as far as they can be had.
//
//   a = dot(..)  b = dot(..)  send(a)  receive  send(b)
//     =>
//   a = dot(..)  send(a)  b = dot(..)  receive  send(b)
absl::StatusOr<bool> ScheduleAroundCollectives(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_COLLECTIVE_SCHEDULER_H_
