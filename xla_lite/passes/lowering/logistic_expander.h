#ifndef XLA_LITE_PASSES_LOWERING_LOGISTIC_EXPANDER_H_
#define XLA_LITE_PASSES_LOWERING_LOGISTIC_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// logistic(x) => 1 / (1 + exp(-x)), which rounds three times. Narrow floats
// work in f32, since exp(-x) would overflow long before the result is 0.
absl::StatusOr<bool> ExpandLogistics(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_LOWERING_LOGISTIC_EXPANDER_H_
