#include "xla_lite/passes/expanders/scaled_dot_expander.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

HloInstruction* Scaled(Builder& b, HloInstruction* x, HloInstruction* scale,
                       PrimitiveType type) {
  const IntList& sizes = x->shape().dimensions();
  const Shape& blocks = scale->shape();
  x = b.Convert(x, type);
  scale = b.Convert(scale, type);
  if (blocks.ElementCount() == 1)
    return b.Multiply(x, b.Broadcast(b.Reshape(scale, {}), sizes));
  // A dimension that has blocks splits into the block and the place in it.
  IntList split;
  IntList block_dimensions;
  for (int64_t d = 0; d < blocks.rank(); ++d) {
    block_dimensions.push_back(std::ssize(split));
    split.push_back(blocks.dimension(d));
    if (split.back() != sizes[d]) split.push_back(sizes[d] / split.back());
  }
  return b.Multiply(
      x, b.Reshape(b.Broadcast(scale, split, block_dimensions), sizes));
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& dot, Builder& b) {
  if (dot.opcode() != HloOpcode::kScaledDot) return nullptr;
  const PrimitiveType type = AtLeastF32(dot.element_type());
  HloInstruction* lhs = Scaled(b, dot.operand(0), dot.operand(2), type);
  HloInstruction* rhs = Scaled(b, dot.operand(1), dot.operand(3), type);
  return b.Convert(
      b.Dot(lhs, rhs, dot.Get(attr::kLhsContractingDims),
            dot.Get(attr::kRhsContractingDims), dot.Get(attr::kLhsBatchDims),
            dot.Get(attr::kRhsBatchDims)),
      dot.element_type());
}

}  // namespace

absl::StatusOr<bool> ExpandScaledDots(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("scaled-dot-expander",
                       "Rewrites scaled-dot as multiplications and a dot.",
                       ExpandScaledDots);

}  // namespace xla_lite
