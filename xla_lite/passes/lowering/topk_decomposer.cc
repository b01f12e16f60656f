#include "xla_lite/passes/lowering/topk_decomposer.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/library_calls/library_calls.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Decompose(HloInstruction& top, Builder& b) {
  if (top.Get(attr::kCustomCallTarget) == "TopK")
    return BuildLibraryCall(top, top.operands(), b);
  if (top.opcode() != HloOpcode::kTopk ||
      IsComplex(top.operand(0)->element_type()))
    return nullptr;
  HloInstruction* x = top.operand(0);
  const Shape index = Shape::Scalar(top.shape().tuple_shape(1).element_type());
  HloComputation* comparator = top.parent()->parent()->AddComputation("top");
  Builder c(comparator);
  HloInstruction* first =
      c.Parameter(Shape::Scalar(x->element_type()), "first");
  HloInstruction* second = c.Parameter(first->shape(), "second");
  c.Parameter(index, "i");
  c.Parameter(index, "j");
  comparator->set_root(
      c.Compare(top.Get(attr::kLargest) ? ComparisonDirection::kGt
                                        : ComparisonDirection::kLt,
                first, second,
                IsFloat(x->element_type()) ? ComparisonType::kTotalOrder
                                           : ComparisonType::kDefault));
  XL_RETURN_IF_ERROR(c.status());

  const int64_t last = x->shape().rank() - 1;
  HloInstruction* sorted = b.Op(
      HloOpcode::kSort,
      {x, b.Iota(Shape(index.element_type(), x->shape().dimensions()), last)},
      AttributeMap().Set(attr::kDimensions, {last}).Set(attr::kIsStable, true),
      {comparator});
  const auto front = [&](int64_t i) {
    return b.SliceInDimension(b.GetTupleElement(sorted, i), last,
                              {0, top.Get(attr::kK), 1});
  };
  return b.Tuple({front(0), front(1)});
}

}  // namespace

absl::StatusOr<bool> DecomposeTopKs(HloModule& module) {
  return RewriteInstructions(module, Decompose);
}

XLA_LITE_REGISTER_PASS("topk-decomposer",
                       "Rewrites top-k as a sort and slices.", DecomposeTopKs);

}  // namespace xla_lite
