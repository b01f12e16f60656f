#ifndef XLA_LITE_SEMANTICS_RNG_COUNTER_H_
#define XLA_LITE_SEMANTICS_RNG_COUNTER_H_

#include "xla_lite/ir/module.h"

namespace xla_lite {

// `rng` and `rng-get-and-update-state` share a hidden counter, which starts
// somewhere else in each run. Compiled code gets that start as a last argument,
// which WithRngCounter (xla_lite/runtime/rng_sequence.h) supplies.

// Whether any instruction uses the counter.
bool UsesRngCounter(const HloModule& module);

// Adds the entry's parameter for the start, if the module uses the counter.
// Returns whether it did.
bool AddRngCounterParameter(HloModule& module);

// That parameter, or null.
HloInstruction* RngCounterParameter(const HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_RNG_COUNTER_H_
