#ifndef XLA_LITE_CPU_DOT_DOT_CANONICALIZER_H_
#define XLA_LITE_CPU_DOT_DOT_CANONICALIZER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::cpu {

// Leaves only dots that PlanDot takes and is good at.
//
// - Narrow and mixed types are converted to one that the kernels compute in,
//   and a complex dot becomes four real ones.
// - Where a fused loop is faster, a dot becomes broadcast, multiply and reduce:
//   for small matrices, for a tiny one times a long one, and where the depth or
//   the result has only a few elements.
// - An operand is transposed only if the kernel would have to gather it.
// - If the only user is a transpose that makes a free dimension of the left
//   operand the last, the operands swap, which often removes that transpose:
//
//     d = f32[8,64] dot(a, b)
//     t = f32[64,8] transpose(d)     =>     t = f32[64,8] dot(b, a)
//
// No dimensions are merged. A second run changes nothing.
absl::StatusOr<bool> CanonicalizeDots(HloModule& module);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_DOT_DOT_CANONICALIZER_H_
