#ifndef XLA_LITE_PASSES_SPMD_COLLECTIVE_OVERLAPPER_H_
#define XLA_LITE_PASSES_SPMD_COLLECTIVE_OVERLAPPER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// `collective-overlapper`: after `collective-expander`, puts each wait for a
// collective as late in its computation as its readers allow, so that the
// messages travel while other work is done.
//
//   send(a)  ra = receive  b = dot(..)  send(b)  rb = receive  use(ra, rb)
//     =>
//   send(a)  b = dot(..)  send(b)  ra = receive  rb = receive  use(ra, rb)
//
// Light work on what was received waits with it. The second step of a
// collective is taken when the next one starts, and one that sends only what is
// there from the start, such as a weight, starts with the one before it.
// Nothing moves past another effect.
absl::StatusOr<bool> OverlapCollectives(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_COLLECTIVE_OVERLAPPER_H_
