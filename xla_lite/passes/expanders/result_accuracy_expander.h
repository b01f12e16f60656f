#ifndef XLA_LITE_PASSES_EXPANDERS_RESULT_ACCURACY_EXPANDER_H_
#define XLA_LITE_PASSES_EXPANDERS_RESULT_ACCURACY_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Computes a function that has a `result_accuracy` in f64 or c128, and rounds
// that once, which leaves an error of barely over half a unit in the last
// place. Functions of f64 and c128 stay as they are.
absl::StatusOr<bool> ExpandResultAccuracies(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EXPANDERS_RESULT_ACCURACY_EXPANDER_H_
