#ifndef XLA_LITE_PASSES_EXPANDERS_SHUFFLE_EXPANDER_H_
#define XLA_LITE_PASSES_EXPANDERS_SHUFFLE_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites a rotation as two slices and a concatenate per dimension.
//
//   shuffle(x), dimensions={0}, mode=rotate, shifts={2}
//     =>  concatenate(x[2:], x[:2])
absl::StatusOr<bool> ExpandShuffles(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EXPANDERS_SHUFFLE_EXPANDER_H_
