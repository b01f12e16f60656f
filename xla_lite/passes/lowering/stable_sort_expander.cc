#include "xla_lite/passes/lowering/stable_sort_expander.h"

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& sort, Builder& b) {
  if (!sort.Get(attr::kIsStable)) return nullptr;
  const IntList& sizes = sort.operand(0)->shape().dimensions();
  const int64_t dimension = sort.Get(attr::kDimensions)[0];
  const PrimitiveType type =
      sizes[dimension] > INT32_MAX ? PrimitiveType::kS64 : PrimitiveType::kS32;

  HloComputation* comparator =
      sort.parent()->parent()->AddComputation("stable");
  Builder c(comparator);
  std::vector<HloInstruction*> forward,
      backward(sort.callee()->parameter_count());
  for (const HloInstruction* parameter : sort.callee()->parameters()) {
    forward.push_back(c.Parameter(parameter->shape(), parameter->name()));
    backward[(forward.size() - 1) ^ 1] = forward.back();
  }
  HloInstruction* first = c.Parameter(Shape::Scalar(type), "first");
  HloInstruction* earlier =
      c.Compare(ComparisonDirection::kLt, first,
                c.Parameter(Shape::Scalar(type), "second"));
  HloInstruction* before =
      InlineComputation(*sort.callee(), forward, comparator);
  HloInstruction* tie =
      c.Compare(ComparisonDirection::kEq, before,
                InlineComputation(*sort.callee(), backward, comparator));
  XL_ASSIGN_OR_RETURN(HloInstruction * root,
                      c.Finish(c.Select(tie, earlier, before)));
  comparator->set_root(root);

  std::vector<HloInstruction*> arrays = sort.operands();
  arrays.push_back(b.Iota(Shape(type, sizes), dimension));
  HloInstruction* sorted =
      b.Op(HloOpcode::kSort, arrays,
           AttributeMap().Set(attr::kDimensions, {dimension}), {comparator});
  arrays.clear();
  for (int64_t i = 0; i < sort.operand_count(); ++i)
    arrays.push_back(b.GetTupleElement(sorted, i));
  return sort.shape().IsTuple() ? b.Tuple(arrays) : arrays[0];
}

}  // namespace

absl::StatusOr<bool> ExpandStableSorts(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kSort, Expand);
}

XLA_LITE_REGISTER_PASS("stable-sort-expander",
                       "Makes sorts stable by an operand of positions.",
                       ExpandStableSorts);

}  // namespace xla_lite
