#ifndef XLA_LITE_GPU_PASSES_TF32_H_
#define XLA_LITE_GPU_PASSES_TF32_H_

#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::gpu {

// Marks the program's own f32 and c64 dots and convolutions that may round
// their operands to TF32. As in XLA, those are the ones with no `algorithm` and
// no operand of `highest` precision.
//
//   dot(a, b)   =>   dot(a, b), operand_precision={high,high}
//
// Products that later passes make have no such mark, and stay exact.
absl::StatusOr<bool> MarkTf32(HloModule& module);

inline bool MayUseTf32(const HloInstruction& product) {
  return product.Get(attr::kOperandPrecision) ==
         std::vector{Precision::kHigh, Precision::kHigh};
}

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_PASSES_TF32_H_
