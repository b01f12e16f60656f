#include "xla_lite/passes/expanders/triangular_solve_expander.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/semantics/matrix_builder.h"

namespace xla_lite {

namespace {

// Solves a x = rest for a lower triangular `a`, one row at a time.
absl::StatusOr<HloInstruction*> Substitute(Builder& outer, HloInstruction* a,
                                           HloInstruction* rest, int64_t rows,
                                           bool unit_diagonal) {
  const auto solve_row = [&](Builder& b, HloInstruction* j,
                             const Instructions& values) {
    MatrixBuilder m(b);
    HloInstruction* column =
        DynamicSliceInDimension(b, values[1], kColumns, j, 1);
    HloInstruction* row = DynamicSliceInDimension(b, values[0], kRows, j, 1);
    if (!unit_diagonal) {
      row = b.Divide(
          row, m.Repeat(DynamicSliceInDimension(b, column, kRows, j, 1), row));
    }
    return Instructions{m.Eliminate(values[0], j, row, column)};
  };
  XL_ASSIGN_OR_RETURN(const Instructions x, BuildLoop(outer, "solve_row", rows,
                                                      {rest}, {a}, solve_row));
  return x[0];
}

// The same a block at a time. Rows that are not solved yet are zero in x.
absl::StatusOr<HloInstruction*> SolveLower(Builder& outer, HloInstruction* a,
                                           HloInstruction* right_side,
                                           int64_t rows, bool unit_diagonal) {
  const Blocks blocks(rows);
  if (blocks.count == 1)
    return Substitute(outer, a, right_side, rows, unit_diagonal);
  const auto solve_block =
      [&](Builder& b, HloInstruction* block,
          const Instructions& values) -> absl::StatusOr<Instructions> {
    HloInstruction* x = values[0];
    HloInstruction* start =
        WithInteger(b, HloOpcode::kMultiply, block, blocks.size);
    HloInstruction* band =
        DynamicSliceInDimension(b, values[1], kRows, start, blocks.size);
    // The other triangle may hold anything, and NaN times zero is not zero.
    HloInstruction* left = MatrixBuilder(b).Where(
        kColumns, ComparisonDirection::kLt, start, band, b.SplatLike(band, 0));
    HloInstruction* rest =
        DynamicSliceInDimension(b, values[2], kRows, start, blocks.size);
    rest = b.Subtract(rest, b.Dot(left, x, {kColumns}, {kRows}, {0}, {0}));
    HloInstruction* diagonal =
        DynamicSliceInDimension(b, band, kColumns, start, blocks.size);
    XL_ASSIGN_OR_RETURN(
        HloInstruction * solved,
        Substitute(b, diagonal, rest, blocks.size, unit_diagonal));
    return Instructions{DynamicUpdateInDimension(b, x, kRows, start, solved)};
  };
  // The rows of padding come last, so no other row depends on them.
  MatrixBuilder m(outer);
  const PaddingDimension padding = {.high = blocks.padded_rows() - rows};
  a = m.Pad(a, padding, padding);
  right_side = m.Pad(right_side, padding, {});
  XL_ASSIGN_OR_RETURN(const Instructions x,
                      BuildLoop(outer, "solve_block", blocks.count,
                                {outer.SplatLike(right_side, 0)},
                                {a, right_side}, solve_block));
  return m.Pad(x[0], {.high = -padding.high}, {});
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& solve, Builder& b) {
  if (solve.opcode() != HloOpcode::kTriangularSolve) return nullptr;
  if (IsEmptyArray(solve.shape())) return EmptyConstant(b, solve.shape());
  // x a = b is a^T x^T = b^T, and an upper triangle reversed is a lower one.
  const TransposeKind kind = solve.Get(attr::kTransposeA);
  const bool on_right = !solve.Get(attr::kLeftSide);
  const bool transpose_a = (kind != TransposeKind::kNoTranspose) != on_right;
  const bool reverse = solve.Get(attr::kLower) == transpose_a;
  MatrixBuilder m(b);
  HloInstruction* a = m.TransposeIf(transpose_a, m.Import(solve.operand(0)));
  if (kind == TransposeKind::kAdjoint) a = m.Conjugate(a);
  HloInstruction* x = m.TransposeIf(on_right, m.Import(solve.operand(1)));
  if (reverse) {
    a = b.Reverse(a, {kRows, kColumns});
    x = b.Reverse(x, {kRows});
  }
  XL_ASSIGN_OR_RETURN(
      x, SolveLower(b, a, x, solve.operand(0)->shape().dimensions().back(),
                    solve.Get(attr::kUnitDiagonal)));
  if (reverse) x = b.Reverse(x, {kRows});
  return m.Export(m.TransposeIf(on_right, x), solve.shape());
}

}  // namespace

absl::StatusOr<bool> ExpandTriangularSolves(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("triangular_solve_expander",
                       "Rewrites triangular-solve as loops and dots.",
                       ExpandTriangularSolves);

}  // namespace xla_lite
