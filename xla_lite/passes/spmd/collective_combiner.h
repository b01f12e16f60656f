#ifndef XLA_LITE_PASSES_SPMD_COLLECTIVE_COMBINER_H_
#define XLA_LITE_PASSES_SPMD_COLLECTIVE_COMBINER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// `collective-combiner`: joins small collectives that do the same among the
// same devices, so that they wait for the network once.
//
//   a = all-reduce(x), to_apply=add        both = all-reduce(x, y),
//   to_apply=add b = all-reduce(y), to_apply=add   =>   a =
//   get-tuple-element(both), index=0
//
// It takes all-reduce, all-gather and reduce-scatter of at most 128 KiB, up to
// 1 MiB together. None moves past a side effect.
absl::StatusOr<bool> CombineCollectives(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_COLLECTIVE_COMBINER_H_
