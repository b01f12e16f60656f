#include "xla_lite/passes/lowering/gather_expander.h"

#include <algorithm>
#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/index_vectors.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/rewriting/windows.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& gather, Builder& b) {
  HloInstruction* x = gather.operand(0);
  if (IsEmptyArray(gather.shape()) || IsEmptyArray(x->shape()))
    return Zeros(b, gather.shape());
  IndexVectors indices(gather);
  const int64_t count = Product(indices.BatchSizes());
  indices.Flatten(b);
  IntList extents = gather.Get(attr::kSliceSizes);
  std::ranges::replace(extents, 0, 1);  // A collapsed dimension may claim 0.
  const auto copy_window = [&](Builder& step, HloInstruction* trip,
                               const Instructions& values) {
    HloInstruction* window = step.DynamicSlice(
        values[1], indices.Starts(step, values[2], trip, std::ssize(extents)),
        extents);
    return Instructions{DynamicUpdateInDimension(
        step, values[0], 0, trip, step.Reshape(window, Join({1}, extents)))};
  };
  XL_ASSIGN_OR_RETURN(
      const Instructions windows,
      BuildLoop(b, "gather", count,
                {Zeros(b, Shape(x->element_type(), Join({count}, extents)))},
                {x, indices.value}, copy_window));
  return WindowsToResult(b, gather, windows[0]);
}

}  // namespace

absl::StatusOr<bool> ExpandGathers(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kGather, Expand);
}

XLA_LITE_REGISTER_PASS("gather_expander", "Rewrites gathers as loops.",
                       ExpandGathers);

}  // namespace xla_lite
