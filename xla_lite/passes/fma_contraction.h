#ifndef XLA_LITE_PASSES_FMA_CONTRACTION_H_
#define XLA_LITE_PASSES_FMA_CONTRACTION_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// `fma-contraction`: fuses a product of f32 or f64 with the addition or
// subtraction that is its only use, so that the two round once.
//
//   add(multiply(a, b), c)   =>   fma(a, b, c)
//
// A product with several uses stays, since all must see the same bits. In a
// softmax of x * c, the maximum would otherwise see the rounded product and the
// subtraction the exact one, and their difference can overflow the exponential.
// So this runs before fusion, which copies products, and LLVM contracts
// nothing.
absl::StatusOr<bool> ContractMultiplyAdds(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_FMA_CONTRACTION_H_
