#include "gpu/compiler/planner.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "gpu/emitters/loops.h"
#include "gpu/emitters/reduction.h"
#include "gpu/emitters/row_kernel.h"
#include "gpu/emitters/scan.h"
#include "gpu/library/epilogue_fusion.h"
#include "gpu/library/library.h"
#include "gpu/passes/row_fusion.h"
#include "xla_lite/analysis/leaf_table.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {

namespace {

absl::StatusOr<Plan> PlanFusion(const HloInstruction& fusion,
                                const GpuTarget& device) {
  if (std::optional<Plan> product = PlanEpilogueFusion(fusion))
    return *std::move(product);
  if (const std::optional<int64_t> rows = FusedRowsOf(fusion))
    return PlanRowKernel(fusion, *rows, device);
  XL_ASSIGN_OR_RETURN(const LoopNest nest, LoopNest::Create(fusion));
  if (nest.is_scan()) return PlanScan(nest, device);
  if (!nest.body().reductions.empty()) return PlanReduction(nest, device);
  return ScatterOf(nest.body()) != nullptr ? PlanScatter(nest) : PlanLoop(nest);
}

}  // namespace

absl::StatusOr<Plan> PlanInstruction(const HloInstruction& instruction,
                                     const GpuTarget& device) {
  switch (instruction.opcode()) {
    case HloOpcode::kFusion:
      return PlanFusion(instruction, device);
    case HloOpcode::kCopy:
      return Plan{{PlannedCopy{{0}, {1}}}};
    case HloOpcode::kConvolution:
    case HloOpcode::kDot:
    case HloOpcode::kFft:
    case HloOpcode::kSort:
    case HloOpcode::kTopk:
      return PlanLibraryCall(instruction, device);
    default:
      return UnsupportedAt(
          instruction, "the gpu platform cannot run `" +
                           std::string(OpcodeName(instruction.opcode())) + "`");
  }
}

}  // namespace xla_lite::gpu
