#ifndef XLA_LITE_PASSES_EXPANDERS_LONE_COLLECTIVE_EXPANDER_H_
#define XLA_LITE_PASSES_EXPANDERS_LONE_COLLECTIVE_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites a collective that each device takes part in alone as what device 0
// gets from it, which is mostly its operands.
//
//   all-reduce(x), replica_groups={{0}}   =>   x
//
// Collectives among several devices stay.
absl::StatusOr<bool> ExpandLoneCollectives(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EXPANDERS_LONE_COLLECTIVE_EXPANDER_H_
