#include "cpu/passes/lapack_rewriter.h"

#include <algorithm>
#include <limits>

#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/library_calls/call_settings.h"
#include "xla_lite/semantics/library_calls/external.h"
#include "xla_lite/semantics/library_calls/library_calls.h"
#include "xla_lite/semantics/supported.h"

namespace xla_lite::cpu {
namespace {

// From here on LAPACK is the faster even for a large batch. One matrix is
// faster there from half the size.
constexpr int64_t kMinRows = 16;
constexpr int64_t kLargeBatch = 16;

bool IsWorthACall(const Shape& matrices) {
  const PrimitiveType real = ComponentType(matrices.element_type());
  if (matrices.rank() < 2 || matrices.ElementCount() == 0 ||
      (real != PrimitiveType::kF32 && real != PrimitiveType::kF64))
    return false;
  const int64_t rows = matrices.dimension(matrices.rank() - 2),
                columns = matrices.dimensions().back();
  return rows * columns <= INT32_MAX &&
         std::min(rows, columns) >=
             (matrices.ElementCount() / (rows * columns) >= kLargeBatch
                  ? kMinRows
                  : kMinRows / 2);
}

HloInstruction* Cholesky(const HloInstruction& op, Builder& b) {
  const bool lower = op.Get(attr::kLower);
  const Shape& shape = op.shape();
  HloInstruction* call = CallPotrf(b, op.operand(0), lower);
  const Shape indices(PrimitiveType::kS32, shape.dimensions());
  HloInstruction* rows = b.Iota(indices, shape.rank() - 2);
  HloInstruction* is_inside =
      b.Compare(lower ? ComparisonDirection::kGe : ComparisonDirection::kLe,
                rows, b.Iota(indices, shape.rank() - 1));
  HloInstruction* zeros = b.Splat(shape, 0);
  HloInstruction* factor =
      b.Select(is_inside, b.GetTupleElement(call, 0), zeros);
  HloInstruction* info = b.GetTupleElement(call, 1);
  HloInstruction* is_good = b.Broadcast(
      b.Compare(ComparisonDirection::kEq, info, b.IntegerSplatLike(info, 0)),
      shape.dimensions(), Sequence(shape.rank() - 2));
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  Literal nan = Literal::Scalar(shape.element_type(), kNan);
  nan.SetComplex(0, {kNan, kNan});
  return b.Select(is_good, factor,
                  b.Broadcast(b.Constant(nan), shape.dimensions()));
}

absl::StatusOr<HloInstruction*> Rewrite(HloInstruction& op, Builder& b) {
  if (op.operand_count() == 0 || op.operand(0)->shape().rank() < 2 ||
      !IsWorthACall(op.operand(0)->shape()))
    return nullptr;
  if (op.opcode() == HloOpcode::kCholesky) return Cholesky(op, b);
  if (op.opcode() == HloOpcode::kTriangularSolve) {
    if (op.shape().ElementCount() > INT32_MAX) return nullptr;
    return CallTrsm(
        b, op.operand(0), op.operand(1),
        {op.Get(attr::kLeftSide) ? 'L' : 'R', op.Get(attr::kLower) ? 'L' : 'U',
         "NTC"[static_cast<int>(op.Get(attr::kTransposeA))],
         op.Get(attr::kUnitDiagonal) ? 'U' : 'N'});
  }
  const linalg::Signature* signature =
      op.opcode() == HloOpcode::kCustomCall
          ? ExternalRoutineOf(op.Get(attr::kCustomCallTarget))
          : nullptr;
  if (signature == nullptr || CallsOutOfProgram(op)) return nullptr;
  // Its definition has a triangular-solve, which needs no transposes, and comes
  // here in turn.
  if (signature->routine == linalg::Routine::kTrsm)
    return BuildLibraryCall(op, op.operands(), b);
  // The expander says what is wrong with a call that does not fit its target.
  if (!CheckSupported(op).ok()) return nullptr;
  if (signature->routine == linalg::Routine::kPotrf)
    return CallPotrf(b, op.operand(0),
                     CallSettings(op).Value("uplo", "76") == "76");
  return BuildExternalCall(op, op.operands(), b);
}

}  // namespace

absl::StatusOr<bool> RewriteForLapack(HloModule& module) {
  XL_ASSIGN_OR_RETURN(const bool changed, ExpandInstructions(module, Rewrite));
  if (changed) XL_RETURN_IF_ERROR(ExpandInstructions(module, Rewrite).status());
  return changed;
}

XLA_LITE_REGISTER_PASS("cpu-lapack-rewriter",
                       "Calls LAPACK for large factorizations and solves.",
                       RewriteForLapack);

}  // namespace xla_lite::cpu
