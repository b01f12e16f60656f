#ifndef XLA_LITE_PASSES_FUSION_ROW_STAGES_H_
#define XLA_LITE_PASSES_FUSION_ROW_STAGES_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "xla_lite/analysis/indexing/loop_nest.h"
#include "xla_lite/passes/fusion/cluster_graph.h"

namespace xla_lite {

// When kernels can run as the stages of one, a few rows at a time. Both back
// ends do that, and differ only in when it pays.
//
// A stage has, for each buffer, the most rows that it can be cut into so that
// part i of the loops touches only part i of that buffer:
// LoopNest::AlignedRows. Two stages can be cut into any number of rows that
// divides both of their numbers for each array that passes between them.

// The loops of a fusion, if it can be a stage.
std::optional<LoopNest> NestOfStage(const HloInstruction& kernel);

// For its operands, and then its results.
IntList AlignedRowsOf(const HloInstruction& kernel, const LoopNest& nest);

// The largest divisor of `rows` that the kernels of `nodes` can be cut into
// together.
int64_t CommonRows(const ClusterGraph& graph, const std::vector<int>& nodes,
                   absl::FunctionRef<const IntList&(int node)> aligned_rows,
                   int64_t rows);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_FUSION_ROW_STAGES_H_
