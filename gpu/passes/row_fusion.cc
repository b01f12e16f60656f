#include "gpu/passes/row_fusion.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "gpu/planning/schedule.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/fusion/cluster_graph.h"
#include "xla_lite/passes/fusion/kernel_group.h"
#include "xla_lite/passes/fusion/row_stages.h"

namespace xla_lite::gpu {

namespace {

constexpr size_t kMaxStages = 10;
constexpr int64_t kMaxStageBuffers = kMaxKernelArguments / kMaxStages;

// At most one block works on a row, so only many rows may be long.
int64_t LongestRow(int64_t rows) {
  return 512 * std::clamp<int64_t>(rows, 16, 2048);
}

struct Stage {
  int64_t steps;
  // For a reduction, its results. Otherwise 0.
  int64_t rows = 0;
  // For each buffer, LoopNest::AlignedRows.
  IntList aligned_rows;

  bool Allows(int64_t count) const {
    return (rows == 0 ? steps % count == 0 : rows == count) &&
           steps / count <= LongestRow(count);
  }
};

std::optional<Stage> AsStage(const HloInstruction& fusion) {
  const std::optional<LoopNest> nest = NestOfStage(fusion);
  if (!nest || nest->is_scan()) return std::nullopt;
  Stage stage = {.steps = nest->StepCount()};
  if (nest->body().reductions.empty()) {
    if (FindTiling(*nest)) return std::nullopt;
  } else {
    if (RunsAcrossRows(*nest) || PrefersOneThreadPerRow(*nest))
      return std::nullopt;
    stage.rows = nest->ParallelRows();
  }
  stage.aligned_rows = AlignedRowsOf(fusion, *nest);
  if (std::ssize(stage.aligned_rows) > kMaxStageBuffers) return std::nullopt;
  return stage;
}

class RowFuser {
 public:
  explicit RowFuser(HloComputation& computation)
      : clusters_(computation, KernelOf) {
    for (int node = 0; node < clusters_.size(); ++node) {
      const HloInstruction& kernel = *clusters_.instruction(node);
      if (!stages_.emplace_back(AsStage(kernel))) continue;
      for (HloInstruction* operand : kernel.operands()) {
        const int producer = clusters_.NodeOf(operand);
        if (stages_[producer]) edges_.emplace_back(producer, node);
      }
    }
  }

  bool Run() {
    // A merge can give a group its rows, or clear a path that was in the way.
    for (bool again = true; again;) {
      again = false;
      for (const auto& [producer, consumer] : edges_) {
        again |= clusters_.Find(producer) != clusters_.Find(consumer) &&
                 MayJoin(producer, consumer) &&
                 clusters_.Merge(producer, consumer);
      }
    }
    bool changed = false;
    for (const std::vector<int>& members : clusters_.MergedClusters()) {
      if (HloInstruction* group =
              GroupKernels(clusters_.Instructions(members))) {
        group->Set(attr::kRows, RowsOf(members));
        changed = true;
      }
    }
    return changed;
  }

 private:
  int64_t RowsOf(const std::vector<int>& members) const {
    int64_t rows = 0;
    for (int node : members) rows = std::max(rows, stages_[node]->rows);
    return rows;
  }

  bool MayJoin(int a, int b) const {
    std::vector<int> members = clusters_.Members(a);
    members.insert(members.end(), clusters_.Members(b).begin(),
                   clusters_.Members(b).end());
    const int64_t rows = RowsOf(members);
    if (rows == 0 || members.size() > kMaxStages) return false;
    if (CommonRows(
            clusters_, members,
            [&](int node) -> const IntList& {
              return stages_[node]->aligned_rows;
            },
            rows) != rows)
      return false;
    absl::flat_hash_set<KernelResult> passed;
    int64_t row_bytes = 0;
    for (int node : members) {
      if (!stages_[node]->Allows(rows)) return false;
      for (int64_t i = 0; i < clusters_.instruction(node)->operand_count();
           ++i) {
        HloInstruction* operand = clusters_.instruction(node)->operand(i);
        const auto [kernel, leaf] = ResultNamedBy(operand);
        const int source = clusters_.NodeOf(kernel);
        if (std::ranges::find(members, source) == members.end()) continue;
        if (passed.insert({kernel, leaf}).second)
          row_bytes += operand->shape().ByteSize() / rows;
      }
    }
    return row_bytes <= kMaxRowSharedBytes;
  }

  ClusterGraph clusters_;
  std::vector<std::optional<Stage>> stages_;
  std::vector<std::pair<int, int>> edges_;
};

}  // namespace

absl::StatusOr<bool> FuseRows(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : CallGraph(module).SequentialComputations())
    changed |= RowFuser(*computation).Run();
  return changed;
}

std::optional<int64_t> FusedRowsOf(const HloInstruction& instruction) {
  if (!instruction.Has(attr::kRows)) return std::nullopt;
  return instruction.Get(attr::kRows);
}

XLA_LITE_REGISTER_PASS(
    "gpu-row-fusion",
    "Joins row reductions with what comes before and after them.", FuseRows);

}  // namespace xla_lite::gpu
