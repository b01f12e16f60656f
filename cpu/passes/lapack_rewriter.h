#ifndef XLA_LITE_CPU_PASSES_LAPACK_REWRITER_H_
#define XLA_LITE_CPU_PASSES_LAPACK_REWRITER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::cpu {

// Hands large factorizations and triangular solves to LAPACK, before the
// expanders turn them into loops.
//
//   x = f32[500,8] triangular-solve(a, b), left_side=true, lower=true
//     =>  x = f32[500,8] custom-call(a, b),
//     custom_call_target="xla_lite.lapack.trsm"
//
// Tiny matrices stay: generated code runs across their batch in vectors, and
// fuses with its neighbours.
absl::StatusOr<bool> RewriteForLapack(HloModule& module);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_PASSES_LAPACK_REWRITER_H_
