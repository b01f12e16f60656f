#ifndef XLA_LITE_PASSES_WHILE_LOOP_SIMPLIFIER_H_
#define XLA_LITE_PASSES_WHILE_LOOP_SIMPLIFIER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// `simplify-while-loops`: removes loops that make no trip, inlines those that
// make one, and leaves the others with the least state:
//
//   - nested tuples are flattened;
//   - constant elements move inside, as by `while-loop-constant-sinking`;
//   - elements that start equal and change alike are merged, such as the two
//     counters of a JAX `fori_loop`;
//   - results that the last trip gives one value are read once;
//   - dead elements go, as by `dce`;
//   - what reads an unchanged array after the loop reads its initial value.
//
// A condition with a side effect is never dropped, and control dependencies on
// a loop or on its state keep that state as it is.
absl::StatusOr<bool> SimplifyWhileLoops(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_WHILE_LOOP_SIMPLIFIER_H_
