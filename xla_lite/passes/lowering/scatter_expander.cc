#include "xla_lite/passes/lowering/scatter_expander.h"

#include <cstddef>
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

using enum ComparisonDirection;

// `windows` has the old values and then the updates.
absl::StatusOr<Instructions> Combine(Builder& b, HloComputation* combiner,
                                     Instructions windows) {
  const IntList extents = windows[0]->shape().dimensions();
  for (HloInstruction*& window : windows)
    window = b.Reshape(window, {Product(extents)});
  XL_ASSIGN_OR_RETURN(Instructions results,
                      CallPerElement(b, combiner, windows));
  for (size_t i = 0; i < results.size(); ++i)
    results[i] =
        b.Convert(b.Reshape(results[i], extents), windows[i]->element_type());
  return results;
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& scatter, Builder& b) {
  const int64_t count = scatter.operand_count() / 2;
  const IntList& sizes = scatter.operand(0)->shape().dimensions();
  const IntList extents = WindowExtents(scatter);
  Instructions arrays(scatter.operands().begin(),
                      scatter.operands().begin() + count);
  if (Product(sizes) > 0 && !IsEmptyArray(scatter.operands().back()->shape())) {
    IndexVectors indices(scatter);
    const int64_t trips = Product(indices.BatchSizes());
    indices.Flatten(b);
    Instructions invariant = {indices.value};
    for (int64_t i = 0; i < count; ++i)
      invariant.push_back(
          UpdatesToWindows(b, scatter, scatter.operand(count + 1 + i)));
    const auto update_window =
        [&](Builder& step, HloInstruction* trip,
            const Instructions& values) -> absl::StatusOr<Instructions> {
      const Instructions starts =
          indices.Starts(step, values[count], trip, std::ssize(sizes));
      HloInstruction* fits = step.IntegerScalar(PrimitiveType::kPred, 1);
      for (const int64_t d : indices.targets) {
        fits = step.And(
            fits, step.Compare(kGe, starts[d], step.IntegerSplatLike(trip, 0)));
        fits = step.And(fits, step.Compare(kLe, starts[d],
                                           step.IntegerSplatLike(
                                               trip, sizes[d] - extents[d])));
      }
      Instructions windows(2 * count);
      for (int64_t i = 0; i < count; ++i) {
        windows[i] = step.DynamicSlice(values[i], starts, extents);
        windows[count + i] = step.Reshape(
            DynamicSliceInDimension(step, values[count + 1 + i], 0, trip, 1),
            extents);
      }
      XL_RETURN_IF_ERROR(step.status());
      XL_ASSIGN_OR_RETURN(Instructions next,
                          Combine(step, scatter.callee(), windows));
      fits = step.Broadcast(fits, extents);
      for (int64_t i = 0; i < count; ++i)
        next[i] = step.DynamicUpdateSlice(
            values[i], step.Select(fits, next[i], windows[i]), starts);
      return next;
    };
    XL_ASSIGN_OR_RETURN(arrays, BuildLoop(b, "scatter", trips, arrays,
                                          invariant, update_window));
  }
  return scatter.shape().IsTuple() ? b.Tuple(arrays) : arrays[0];
}

}  // namespace

absl::StatusOr<bool> ExpandScatters(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kScatter, Expand);
}

XLA_LITE_REGISTER_PASS("scatter_expander", "Rewrites scatters as loops.",
                       ExpandScatters);

}  // namespace xla_lite
