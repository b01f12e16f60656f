#include "xla_lite/passes/reshape_to_bitcast.h"

#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {
namespace {

bool IsRowMajor(const Shape& shape) {
  return shape.IsStatic() && shape == shape.WithoutLayouts();
}

}  // namespace

absl::StatusOr<bool> TurnReshapesIntoBitcasts(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation :
       CallGraph(module).SequentialComputations()) {
    for (HloInstruction* reshape : computation->PostOrder()) {
      if (reshape->opcode() != HloOpcode::kReshape ||
          !IsRowMajor(reshape->shape()) ||
          !IsRowMajor(reshape->operand(0)->shape()))
        continue;
      computation->ReplaceInstruction(
          reshape,
          computation->AddInstruction(HloOpcode::kBitcast, reshape->shape(),
                                      reshape->operands()));
      changed = true;
    }
  }
  return changed;
}

XLA_LITE_REGISTER_PASS("reshape-to-bitcast",
                       "Makes unfused reshapes share their operand's memory.",
                       TurnReshapesIntoBitcasts);

}  // namespace xla_lite
