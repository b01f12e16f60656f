#ifndef XLA_LITE_PASSES_PRECISION_FP_CONVERSION_SIMPLIFIER_H_
#define XLA_LITE_PASSES_PRECISION_FP_CONVERSION_SIMPLIFIER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Replaces a chain of conversions among floats by at most one. That drops the
// roundings in between, so it changes results, and no back end runs it.
absl::StatusOr<bool> SimplifyFloatConversions(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_PRECISION_FP_CONVERSION_SIMPLIFIER_H_
