#include "xla_lite/passes/expanders/cholesky_expander.h"

#include <cmath>
#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/cholesky_factor.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/semantics/matrix_builder.h"

namespace xla_lite {

namespace {

// A pivot that is not positive makes every later one NaN or negative, so the
// last tells whether a matrix was positive definite.
HloInstruction* NanUnlessDefinite(Builder& b, HloInstruction* u, int64_t n) {
  HloInstruction* last =
      SliceAt(b, SliceAt(b, u, kRows, n - 1), kColumns, n - 1);
  last = MatrixBuilder(b).RealPart(last);
  HloInstruction* definite =
      b.Compare(ComparisonDirection::kGt, last, b.SplatLike(last, 0));
  definite = MatrixBuilder(b).Repeat(definite, u);
  return b.Select(definite, u, b.SplatLike(u, NAN));
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& cholesky, Builder& b) {
  if (cholesky.opcode() != HloOpcode::kCholesky) return nullptr;
  if (IsEmptyArray(cholesky.shape())) return EmptyConstant(b, cholesky.shape());
  // If L L^H = A, then L^T is the upper factor of A^T.
  const bool lower = cholesky.Get(attr::kLower);
  const int64_t n = cholesky.shape().dimensions().back();
  MatrixBuilder m(b);
  XL_ASSIGN_OR_RETURN(
      HloInstruction * u,
      UpperCholeskyFactor(
          b, m.TransposeIf(lower, m.Import(cholesky.operand(0))), n));
  return m.Export(m.TransposeIf(lower, NanUnlessDefinite(b, u, n)),
                  cholesky.shape());
}

}  // namespace

absl::StatusOr<bool> ExpandCholesky(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("cholesky_expander",
                       "Rewrites cholesky as loops and dots.", ExpandCholesky);

}  // namespace xla_lite
