#include "xla_lite/passes/canonical/dynamic_index_splitter.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Split(HloInstruction& op, Builder& b) {
  const int64_t arrays = op.opcode() == HloOpcode::kDynamicSlice ? 1 : 2;
  if ((arrays == 2 && op.opcode() != HloOpcode::kDynamicUpdateSlice) ||
      op.operand_count() != arrays + 1 ||
      op.operand(arrays)->shape().rank() != 1)
    return nullptr;
  Instructions operands(op.operands().begin(), op.operands().end() - 1);
  for (int64_t d = 0; d < op.shape().rank(); ++d)
    operands.push_back(b.Reshape(SliceAt(b, op.operand(arrays), 0, d), {}));
  return Rebuild(b, op, op.shape(), operands);
}

}  // namespace

absl::StatusOr<bool> SplitDynamicIndices(HloModule& module) {
  return ExpandInstructions(module, Split);
}

XLA_LITE_REGISTER_PASS("dynamic-index-splitter",
                       "Splits vectors of start indices into scalars.",
                       SplitDynamicIndices);

}  // namespace xla_lite
