#ifndef XLA_LITE_PASSES_EFFECT_ORDERER_H_
#define XLA_LITE_PASSES_EFFECT_ORDERER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Makes the order in which a computation lists its effects a rule that later
// passes must keep, whatever they inline, move or fuse.
//
//   a = custom-call(x), custom_call_has_side_effect=true
//   b = custom-call(y), custom_call_has_side_effect=true
//     =>
//   b = custom-call(y), ..., control-predecessors={a}
//
// An effect is a custom call with a side effect, or a call, loop or conditional
// that holds one. Drawing random numbers is none: any order gives good ones.
absl::StatusOr<bool> OrderEffects(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EFFECT_ORDERER_H_
