#ifndef XLA_LITE_PASSES_EXPANDERS_RNG_EXPANDER_H_
#define XLA_LITE_PASSES_EXPANDERS_RNG_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Makes the hidden counter of rng and rng-get-and-update-state an ordinary
// value, which is passed into and out of the calls, loops and conditionals that
// need it. Each rng becomes an rng-bit-generator, and draws what the
// interpreter draws.
//
// The counter starts from RngCounterParameter, or without one from where the
// interpreter's does. Fails if a reducer, a comparator or the like draws
// numbers. Expand maps and scans first.
absl::StatusOr<bool> ExpandRng(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EXPANDERS_RNG_EXPANDER_H_
