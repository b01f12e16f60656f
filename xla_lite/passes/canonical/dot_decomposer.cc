#include "xla_lite/passes/canonical/dot_decomposer.h"

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/dots.h"
#include "xla_lite/rewriting/products.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

bool IsMatrices(const DotOperandDimensions& dims, bool free_last) {
  return dims.contracting.size() == 1 && dims.free.size() <= 1 &&
         IsIdentityPermutation(
             free_last ? Join(dims.batch, dims.contracting, dims.free)
                       : Join(dims.batch, dims.free, dims.contracting));
}

absl::StatusOr<HloInstruction*> Decompose(HloInstruction& dot, Builder& b) {
  DotFactor lhs(dot, 0), rhs(dot, 1);
  if (dot.operand_count() != 2 ||
      (IsMatrices(lhs.dims, false) && IsMatrices(rhs.dims, true)))
    return nullptr;
  MakeMatrices(b, lhs, false);
  MakeMatrices(b, rhs, true);
  return b.Reshape(DotLike(b, dot, lhs, rhs), dot.shape().dimensions());
}

}  // namespace

absl::StatusOr<bool> DecomposeDots(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kDot, Decompose);
}

XLA_LITE_REGISTER_PASS(
    "dot_decomposer",
    "Gives dots one contracting and at most one free dimension a side.",
    DecomposeDots);

}  // namespace xla_lite
