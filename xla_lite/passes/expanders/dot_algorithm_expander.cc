#include "xla_lite/passes/expanders/dot_algorithm_expander.h"

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/dot_algorithm.h"

namespace xla_lite {

namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  if (!HasDotAlgorithm(op) || op.operand_count() > 2) return nullptr;
  return BuildDotAlgorithm(op, op.operands(), b);
}

}  // namespace

absl::StatusOr<bool> ExpandDotAlgorithms(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS(
    "dot-algorithm-rewriter",
    "Rewrites the algorithm of a dot or convolution as conversions.",
    ExpandDotAlgorithms);

}  // namespace xla_lite
