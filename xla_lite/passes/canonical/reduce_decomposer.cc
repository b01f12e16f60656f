#include "xla_lite/passes/canonical/reduce_decomposer.h"

#include <cstddef>
#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

Shape WithOrder(Shape shape, const IntList& minor_to_major) {
  if (shape.MinorToMajor() != minor_to_major)
    shape.set_layout({minor_to_major});
  return shape;
}

absl::StatusOr<HloInstruction*> Decompose(HloInstruction& reduce, Builder& b) {
  const IntList order = reduce.operand(0)->shape().MinorToMajor();
  const IntList kept =
      OtherDimensions(std::ssize(order), reduce.Get(attr::kDimensions));
  IntList result_order;
  for (const int64_t d : order) {
    if (Contains(kept, d)) result_order.push_back(IndexOf(kept, d));
  }
  const auto copy_to = [&](const Shape& shape, HloInstruction* x) {
    return x == nullptr || x->shape() == shape
               ? x
               : b.Op(HloOpcode::kCopy, shape, {x});
  };
  const std::vector<Shape> declared = reduce.shape().Leaves();
  std::vector<Shape> natural;
  std::vector<HloInstruction*> operands = reduce.operands();
  for (size_t i = 0; i < declared.size(); ++i) {
    operands[i] = copy_to(WithOrder(operands[i]->shape(), order), operands[i]);
    natural.push_back(WithOrder(declared[i], result_order));
  }
  if (natural == declared && operands == reduce.operands()) return nullptr;
  if (!reduce.shape().IsTuple())
    return copy_to(declared[0], Rebuild(b, reduce, natural[0], operands));
  HloInstruction* reduced = Rebuild(b, reduce, Shape::Tuple(natural), operands);
  std::vector<HloInstruction*> results;
  for (int64_t i = 0; i < std::ssize(declared); ++i)
    results.push_back(copy_to(declared[i], b.GetTupleElement(reduced, i)));
  return b.Tuple(results);
}

}  // namespace

absl::StatusOr<bool> DecomposeReductions(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kReduce, Decompose);
}

XLA_LITE_REGISTER_PASS("reduce-decomposer",
                       "Takes changes of layout out of reductions.",
                       DecomposeReductions);

}  // namespace xla_lite
