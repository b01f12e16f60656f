#ifndef XLA_LITE_PASSES_WHILE_LOOP_INVARIANT_CODE_MOTION_H_
#define XLA_LITE_PASSES_WHILE_LOOP_INVARIANT_CODE_MOTION_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// `while-loop-invariant-code-motion`: computes before a loop what its body
// would compute alike on every trip, and passes it in as state.
//
//   while (x, w) { x = dot(x, exponential(w)) }
//     =>  e = exponential(w)  while (x, e) { x = dot(x, e) }
//
// What fuses into its users for free stays, unless something worth moving needs
// it: broadcasts, iotas, reshapes and slices, and cheap operations whose result
// is larger than the data it comes from. For the same reason it first runs
// `while-loop-constant-sinking`. A small dynamic slice of a large array does
// move. Control flow moves only out of a loop that is known to run, since it
// might not end. Side effects and `opt-barrier` stay.
//
// The frontend attribute `_xla_disable_loop_instr_hoisting` keeps a loop's work
// inside.
absl::StatusOr<bool> HoistLoopInvariants(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_WHILE_LOOP_INVARIANT_CODE_MOTION_H_
