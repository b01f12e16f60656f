#include "xla_lite/passes/canonical/gather_simplifier.h"

#include <algorithm>
#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/index_vectors.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/rewriting/windows.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Simplify(HloInstruction& gather, Builder& b) {
  IndexVectors indices(gather);
  HloInstruction* x = gather.operand(0);
  const int64_t rank = x->shape().rank();
  const IntList within = OtherDimensions(rank + 1, {0});
  if (indices.value->shape().rank() == 2 && indices.vector_dimension == 1 &&
      IsIdentityPermutation(indices.targets) &&
      gather.Get(attr::kOffsetDims) == within)
    return nullptr;
  if (IsEmptyArray(gather.shape()) || IsEmptyArray(x->shape()))
    return Zeros(b, gather.shape());
  indices.Flatten(b);
  const IntList order =
      Join(indices.targets, OtherDimensions(rank, indices.targets));
  IntList extents = Pick(gather.Get(attr::kSliceSizes), order);
  std::ranges::replace(extents, 0, 1);  // A collapsed dimension may claim 0.
  HloInstruction* windows =
      b.Op(HloOpcode::kGather, {b.Transpose(x, order), indices.value},
           AttributeMap()
               .Set(attr::kOffsetDims, within)
               .Set(attr::kStartIndexMap, Sequence(std::ssize(indices.targets)))
               .Set(attr::kIndexVectorDim, 1)
               .Set(attr::kSliceSizes, extents));
  return WindowsToResult(
      b, gather,
      b.Transpose(windows, Join({0}, Pick(within, InversePermutation(order)))));
}

}  // namespace

absl::StatusOr<bool> SimplifyGathers(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kGather, Simplify);
}

XLA_LITE_REGISTER_PASS("gather_simplifier", "Gives gathers one plain form.",
                       SimplifyGathers);

}  // namespace xla_lite
