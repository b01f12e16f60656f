#include "xla_lite/passes/fusion/row_stages.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "xla_lite/analysis/in_place.h"
#include "xla_lite/passes/fusion/kernel_group.h"

namespace xla_lite {

std::optional<LoopNest> NestOfStage(const HloInstruction& kernel) {
  if (kernel.opcode() != HloOpcode::kFusion ||
      kernel.Get(attr::kFusionKind) > FusionKind::kInput ||
      !CanBeGrouped(kernel) || !InPlacePairs(kernel).empty())
    return std::nullopt;
  absl::StatusOr<LoopNest> nest = LoopNest::Create(kernel);
  if (!nest.ok()) return std::nullopt;
  return *std::move(nest);
}

IntList AlignedRowsOf(const HloInstruction& kernel, const LoopNest& nest) {
  IntList rows(kernel.operand_count() + kernel.shape().Leaves().size());
  for (int64_t buffer = 0; buffer < std::ssize(rows); ++buffer)
    rows[buffer] = nest.AlignedRows(buffer);
  return rows;
}

int64_t CommonRows(const ClusterGraph& graph, const std::vector<int>& nodes,
                   absl::FunctionRef<const IntList&(int)> aligned_rows,
                   int64_t rows) {
  for (const int node : nodes) {
    for (int64_t i = 0; i < graph.instruction(node)->operand_count(); ++i) {
      const auto [kernel, leaf] =
          ResultNamedBy(graph.instruction(node)->operand(i));
      const int source = graph.NodeOf(kernel);
      if (std::ranges::find(nodes, source) == nodes.end()) continue;
      rows = std::gcd(
          rows, std::gcd(aligned_rows(node)[i],
                         aligned_rows(source)[kernel->operand_count() + leaf]));
    }
  }
  return rows;
}

}  // namespace xla_lite
