#include "xla_lite/passes/expanders/ragged_dot_expander.h"

#include <algorithm>
#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

// The s64 bounds of one group, for each index of the outer dimensions.
struct Group {
  HloInstruction* start;
  HloInstruction* end;
};

// Takes `x` where it is in the group, and elsewhere `otherwise`. `path` lists
// the outer dimensions of `x`, and then its ragged one.
HloInstruction* Within(Builder& b, const Group& group, IntSpan path,
                       HloInstruction* x, HloInstruction* otherwise) {
  if (x == nullptr || group.start == nullptr) return nullptr;
  const IntList& sizes = x->shape().dimensions();
  // Group sizes of rank 1 hold for all indices of the outer dimensions.
  const IntSpan outer = path.first(group.start->shape().rank());
  IntList order = Sequence(std::ssize(outer));
  std::ranges::sort(order, {}, [&](int64_t i) { return outer[i]; });
  HloInstruction* position =
      b.Iota(Shape(PrimitiveType::kS64, sizes), path.back());
  const auto compare = [&](ComparisonDirection direction,
                           HloInstruction* bound) {
    return b.Compare(
        direction, position,
        b.Broadcast(b.Transpose(bound, order), sizes, Pick(outer, order)));
  };
  HloInstruction* started = compare(ComparisonDirection::kGe, group.start);
  return b.Select(b.And(started, compare(ComparisonDirection::kLt, group.end)),
                  x, otherwise);
}

// The dot of `lhs` and `rhs` with the dimensions of `ragged`. The rhs lacks the
// group dimension, if there is one.
HloInstruction* PlainDot(Builder& b, const HloInstruction& ragged,
                         HloInstruction* lhs, HloInstruction* rhs,
                         IntSpan result) {
  const IntList kept = OtherDimensions(ragged.operand(1)->shape().rank(),
                                       ragged.Get(attr::kRhsGroupDims));
  AttributeMap attributes;
  attributes.CopyFrom(ragged.attributes(), attr::kLhsBatchDims)
      .CopyFrom(ragged.attributes(), attr::kLhsContractingDims);
  for (const auto* key : {&attr::kRhsBatchDims, &attr::kRhsContractingDims}) {
    IntList dimensions = ragged.Get(*key);
    for (int64_t& d : dimensions) d = IndexOf(kept, d);
    if (!dimensions.empty()) attributes.Set(*key, dimensions);
  }
  rhs = b.Reshape(rhs, Pick(ragged.operand(1)->shape().dimensions(), kept));
  return b.Op(kDot, Shape(ragged.element_type(), result), {lhs, rhs},
              attributes);
}

// The functions that add group `g` to the result. `values` has the result so
// far, the group's start, the lhs and the rhs.

HloInstruction* AddRows(Builder& b, const HloInstruction& dot,
                        HloInstruction* g, const Group& group,
                        const Instructions& values) {
  const IntList& batch = dot.Get(attr::kLhsBatchDims);
  const IntList free = OtherDimensions(dot.operand(0)->shape().rank(), batch,
                                       dot.Get(attr::kLhsContractingDims));
  const int64_t ragged =
      IndexOf(Join(batch, free), dot.Get(attr::kLhsRaggedDims)[0]);
  HloInstruction* rhs = DynamicSliceInDimension(
      b, values[3], dot.Get(attr::kRhsGroupDims)[0], g, 1);
  return Within(b, group, Sequence(ragged + 1),
                PlainDot(b, dot, values[2], rhs, dot.shape().dimensions()),
                values[0]);
}

HloInstruction* AddProduct(Builder& b, const HloInstruction& dot,
                           HloInstruction* g, const Group& group,
                           const Instructions& values) {
  const int64_t count = 1 + IndexOf(dot.Get(attr::kLhsContractingDims),
                                    dot.Get(attr::kLhsRaggedDims)[0]);
  // Both sides are masked, since zero times NaN is not zero.
  const auto masked = [&](HloInstruction* x, IntSpan batch, IntSpan summed) {
    return Within(b, group, Join(batch, summed.first(count)), x,
                  b.SplatLike(x, 0));
  };
  HloInstruction* lhs = masked(values[2], dot.Get(attr::kLhsBatchDims),
                               dot.Get(attr::kLhsContractingDims));
  HloInstruction* rhs = masked(values[3], dot.Get(attr::kRhsBatchDims),
                               dot.Get(attr::kRhsContractingDims));
  const IntSpan sizes = IntSpan(dot.shape().dimensions()).subspan(1);
  return DynamicUpdateInDimension(
      b, values[0], 0, g,
      b.Reshape(PlainDot(b, dot, lhs, rhs, sizes), Join({1}, sizes)));
}

// The sizes as s64s from 0 to `limit`, whose sums cannot overflow.
HloInstruction* ClampedSizes(Builder& b, HloInstruction* sizes, int64_t limit) {
  sizes = b.Convert(sizes, IsSignedInteger(sizes->element_type())
                               ? PrimitiveType::kS64
                               : PrimitiveType::kU64);
  return b.Convert(
      WithInteger(b, kMinimum, WithInteger(b, kMaximum, sizes, 0), limit),
      PrimitiveType::kS64);
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& dot, Builder& outer) {
  if (dot.opcode() != kRaggedDot) return nullptr;
  HloInstruction* lhs = dot.operand(0);
  HloInstruction* rhs = dot.operand(1);
  const int64_t ragged = dot.Get(attr::kLhsRaggedDims)[0];
  if (Contains(dot.Get(attr::kLhsBatchDims), ragged))
    return PlainDot(outer, dot, lhs, rhs, dot.shape().dimensions());
  const auto add_group = Contains(dot.Get(attr::kLhsContractingDims), ragged)
                             ? AddProduct
                             : AddRows;
  IntList bounds = dot.operand(2)->shape().dimensions();
  const int64_t groups = bounds.back();
  bounds.pop_back();
  const auto step = [&](Builder& b, HloInstruction* g,
                        const Instructions& values) {
    HloInstruction* size = b.Reshape(
        DynamicSliceInDimension(b, values[4], std::ssize(bounds), g, 1),
        bounds);
    const Group group = {values[1], b.Add(values[1], size)};
    return Instructions{add_group(b, dot, g, group, values), group.end};
  };
  XL_ASSIGN_OR_RETURN(
      const Instructions result,
      BuildLoop(
          outer, "ragged_dot", groups,
          {Zeros(outer, dot.shape()),
           Zeros(outer, Shape(PrimitiveType::kS64, bounds))},
          {lhs, rhs,
           ClampedSizes(outer, dot.operand(2), lhs->shape().dimension(ragged))},
          step));
  return result[0];
}

}  // namespace

absl::StatusOr<bool> ExpandRaggedDots(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("ragged-dot-expander",
                       "Rewrites ragged-dot as a loop of masked dots.",
                       ExpandRaggedDots);

}  // namespace xla_lite
