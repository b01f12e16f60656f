#include "gpu/passes/wide_fusion_splitter.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/fusion/fusion.h"
#include "xla_lite/passes/fusion/outline.h"
#include "xla_lite/target/gpu_target.h"

namespace xla_lite::gpu {

namespace {

absl::Status NestConcatenate(HloInstruction* concatenate,
                             size_t most_operands) {
  std::vector<HloInstruction*> parts = concatenate->operands();
  Builder b(*concatenate);
  while (parts.size() > most_operands) {
    std::vector<HloInstruction*> joined;
    for (size_t first = 0; first < parts.size(); first += most_operands) {
      const InstructionSpan run =
          InstructionSpan(parts).subspan(first, most_operands);
      joined.push_back(
          run.size() == 1
              ? run[0]
              : b.Concatenate(run, concatenate->Get(attr::kDimensions)[0]));
    }
    XL_RETURN_IF_ERROR(b.status());
    parts = std::move(joined);
  }
  concatenate->SetOperands(parts);
  return absl::OkStatus();
}

// Puts single instructions into fusions of their own, which later fusion stops
// at, until no tree of loose instructions reads more than `most_arrays`.
void PinOperands(HloComputation& computation, int64_t most_arrays) {
  // An upper bound for each loose instruction. Any other is one array.
  absl::flat_hash_map<const HloInstruction*, int64_t> arrays;
  const auto arrays_of = [&](const HloInstruction* x) {
    return arrays.contains(x) ? arrays.at(x) : 1;
  };
  for (HloInstruction* instruction : computation.PostOrder()) {
    if (KindOf(*instruction) == OperationKind::kOpaque) continue;
    for (;;) {
      int64_t total = 0;
      for (const HloInstruction* operand : instruction->operands())
        total += arrays_of(operand);
      if (total <= std::max(most_arrays, instruction->operand_count())) {
        if (IsPointwise(KindOf(*instruction))) arrays[instruction] = total;
        break;
      }
      HloInstruction* widest =
          *std::ranges::max_element(instruction->operands(), {}, arrays_of);
      ReplaceOutputs({widest}, Outline(FusionKind::kLoop, {widest}, {widest}));
    }
  }
}

// One argument is kept for scratch.
absl::StatusOr<bool> SplitForKernels(HloModule& module) {
  return SplitWideFusions(module, kMaxKernelArguments - 1);
}

}  // namespace

absl::StatusOr<bool> SplitWideFusions(HloModule& module, int64_t most_buffers) {
  bool changed = false;
  for (HloComputation* computation :
       CallGraph(module).SequentialComputations()) {
    bool opened = false;
    for (HloInstruction* fusion : computation->PostOrder()) {
      if (fusion->opcode() != HloOpcode::kFusion ||
          fusion->Get(attr::kFusionKind) > FusionKind::kInput ||
          fusion->operand_count() + std::ssize(fusion->shape().Leaves()) <=
              most_buffers)
        continue;
      computation->ReplaceInstruction(
          fusion, InlineComputation(*fusion->callee(), fusion->operands(),
                                    computation));
      opened = true;
    }
    if (!opened) continue;
    for (HloInstruction* instruction : computation->PostOrder()) {
      if (instruction->opcode() == HloOpcode::kConcatenate)
        XL_RETURN_IF_ERROR(NestConcatenate(instruction, most_buffers / 4));
    }
    PinOperands(*computation, most_buffers / 2);
    changed = true;
  }
  if (!changed) return false;
  module.RemoveUnreachableComputations();
  XL_RETURN_IF_ERROR(FuseInstructions(module).status());
  return true;
}

XLA_LITE_REGISTER_PASS(
    "gpu-wide-fusion-splitter",
    "Cuts up fusions that have more buffers than a kernel can take.",
    SplitForKernels);

}  // namespace xla_lite::gpu
