#ifndef XLA_LITE_PASSES_SPMD_SHARDING_PROPAGATION_H_
#define XLA_LITE_PASSES_SPMD_SHARDING_PROPAGATION_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// `sharding-propagation`: gives every instruction a sharding that suits those
// that the module states, in Shardy's form or HLO's.
//
//   x = f32[8,4] parameter(0), sharding={devices=[2,1]0,1}
//   y = f32[8] reduce(x, zero), dimensions={1}
//     =>
//   y = f32[8] reduce(x, zero), dimensions={1}, sharding={devices=[2]0,1}
//
// What it writes is in HLO's form, and also says along which devices a value is
// manual. A parameter or a result of the entry that has no sharding is
// replicated, unless the module's allow_spmd_sharding_propagation_to_parameters
// or _to_output says otherwise. Does nothing unless num_partitions is above 1.
absl::StatusOr<bool> PropagateShardings(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_SHARDING_PROPAGATION_H_
