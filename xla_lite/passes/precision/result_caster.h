#ifndef XLA_LITE_PASSES_PRECISION_RESULT_CASTER_H_
#define XLA_LITE_PASSES_PRECISION_RESULT_CASTER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Computes a dot or convolution whose result is narrower than its operands in
// their type, and converts that:
//
//   bf16 dot(f32 a, f32 b)   =>   bf16 convert(f32 dot(a, b))
absl::StatusOr<bool> CastResults(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_PRECISION_RESULT_CASTER_H_
