#ifndef XLA_LITE_REWRITING_DEAD_LOOP_STATE_H_
#define XLA_LITE_REWRITING_DEAD_LOOP_STATE_H_

#include "xla_lite/ir/module.h"

namespace xla_lite {

// Removes the elements of loops' states that decide neither a result, nor a
// side effect, nor how long a needed loop runs, even where they feed each other
// through several loops. Loops that share a body or a condition keep theirs.
// Returns whether there were any.
bool RemoveDeadLoopState(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_REWRITING_DEAD_LOOP_STATE_H_
