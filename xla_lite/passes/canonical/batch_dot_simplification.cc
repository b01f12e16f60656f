#include "xla_lite/passes/canonical/batch_dot_simplification.h"

#include <cstdint>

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

void DropUnitBatches(Builder& b, DotFactor& factor) {
  IntList units = factor.dims.batch;
  std::erase_if(units, [&](int64_t d) { return factor.sizes[d] != 1; });
  const IntList kept = OtherDimensions(std::ssize(factor.sizes), units);
  for (IntList* part :
       {&factor.dims.batch, &factor.dims.contracting, &factor.dims.free}) {
    for (int64_t& d : *part) d = IndexOf(kept, d);
    std::erase(*part, -1);
  }
  factor.sizes = Pick(factor.sizes, kept);
  factor.value = b.Reshape(factor.value, factor.sizes);
}

absl::StatusOr<HloInstruction*> Simplify(HloInstruction& dot, Builder& b) {
  DotFactor lhs(dot, 0), rhs(dot, 1);
  if (dot.operand_count() != 2 || !Contains(Pick(lhs.sizes, lhs.dims.batch), 1))
    return nullptr;
  DropUnitBatches(b, lhs);
  DropUnitBatches(b, rhs);
  return b.Reshape(DotLike(b, dot, lhs, rhs), dot.shape().dimensions());
}

}  // namespace

absl::StatusOr<bool> SimplifyBatchDots(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kDot, Simplify);
}

XLA_LITE_REGISTER_PASS("batch-dot-simplification",
                       "Drops batch dimensions of size 1 from dots.",
                       SimplifyBatchDots);

}  // namespace xla_lite
