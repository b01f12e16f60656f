#include "xla_lite/passes/precision/float_normalization.h"

#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/shape_inference/mixed_precision.h"
#include "xla_lite/ir/shape_inference/shape_inference.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/expanders/sum_expander.h"
#include "xla_lite/rewriting/retyping.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Unmix(HloInstruction& op, Builder& b) {
  std::vector<const Shape*> shapes;
  for (const HloInstruction* operand : op.operands())
    shapes.push_back(&operand->shape());
  if (CheckShape(op.opcode(), op.shape(), shapes, op.attributes(),
                 op.called_computations())
          .ok())
    return nullptr;
  // These would convert whole tuples.
  if (op.opcode() == HloOpcode::kGetTupleElement)
    return ConvertLike(
        b, b.GetTupleElement(op.operand(0), op.Get(attr::kIndex)), op.shape());
  if (op.opcode() == HloOpcode::kTuple)
    return ConvertLike(b, b.Tuple(op.operands()), op.shape());
  const std::optional<PrimitiveType> type = UnmixedType(op);
  if (!type) return nullptr;
  std::vector<HloInstruction*> operands;
  for (HloInstruction* x : op.operands())
    operands.push_back(ConvertLike(b, x, WithFloatsAs(x->shape(), *type)));
  return ConvertLike(
      b, Rebuild(b, op, WithFloatsAs(op.shape(), *type), operands), op.shape());
}

}  // namespace

absl::StatusOr<bool> NormalizeFloats(HloModule& module,
                                     const FloatNormalizationOptions& options) {
  XL_ASSIGN_OR_RETURN(const PrimitiveType from, ArrayTypeNamed(options.from));
  XL_ASSIGN_OR_RETURN(const PrimitiveType to, ArrayTypeNamed(options.to));
  if (!IsFloat(from) || !IsFloat(to))
    return absl::InvalidArgumentError("float-normalization takes float types");
  XL_ASSIGN_OR_RETURN(const bool unmixed, ExpandInstructions(module, Unmix));
  XL_ASSIGN_OR_RETURN(
      const bool widened,
      ExpandKeepingSumsWide(module, [&](HloInstruction& op, Builder& b) {
        // Converting may change the bits of a NaN, which the total order sees.
        const bool only_moves =
            MovedOperandCount(op) > 0 || op.opcode() == HloOpcode::kSelect ||
            op.opcode() == HloOpcode::kTopk ||
            op.Get(attr::kComparisonType) == ComparisonType::kTotalOrder;
        return only_moves ? nullptr : ComputeIn(b, op, from, to);
      }));
  return unmixed || widened;
}

XLA_LITE_REGISTER_PASS(
    "float-normalization",
    "Removes mixed precision, and arithmetic on a narrow float type.",
    NormalizeFloats);

}  // namespace xla_lite
