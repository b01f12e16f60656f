#ifndef XLA_LITE_STABLEHLO_SHARDY_IN_HLO_H_
#define XLA_LITE_STABLEHLO_SHARDY_IN_HLO_H_

#include "absl/status/status.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::stablehlo {

// When JAX converts a program to HLO, Shardy's attributes become MLIR text in
// frontend attributes, and a `shard_map` has one custom call for all that goes
// in and one for all that comes out. This rewrites them as ReadStableHlo would
// have given them, which is what the partitioner reads.
absl::Status ReadShardyInHlo(HloModule& module);

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_SHARDY_IN_HLO_H_
