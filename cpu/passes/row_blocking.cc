// Kernels are the nodes of a graph, and start as clusters of one. Each says,
// for each of its arrays, into how many parts both it and that array can be cut
// so that part i of the work touches only part i of the array: its aligned
// rows. Two kernels that touch one array are a Link.
//
// Links are tried from the largest array down. Two clusters merge if enough
// rows are common to all their members, if a block of those fits the cache, and
// if no path leaves the merged cluster and comes back.

#include "cpu/passes/row_blocking.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cpu/dot/plan_dot.h"
#include "cpu/sort/plan_sort.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/indexing/loop_nest.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/fusion/cluster_graph.h"
#include "xla_lite/passes/fusion/kernel_group.h"
#include "xla_lite/passes/fusion/row_stages.h"
#include "xla_lite/rewriting/products.h"

namespace xla_lite::cpu {
namespace {

// The arrays that are worth keeping in the first-level cache, and the part of
// one that a block should have.
constexpr int64_t kWorthBlocking = 128 << 10;
constexpr int64_t kBlockBytes = 8 << 10;
// The same for the second level, which is what counts beside a dot.
constexpr int64_t kWorthBlockingDots = 1 << 20;
constexpr int64_t kMaxBlockBytes = 512 << 10;
// A dot packs its right operand anew for each block.
constexpr int64_t kDotBlockRows = 96;
constexpr size_t kMaxStages = 12;
// With fewer blocks, nothing is gained.
constexpr int64_t kMinBlocks = 4;
// A smaller kernel has too few rows, and is not worth analysing.
constexpr int64_t kMinStageBytes = 256;

// What a kernel, or a group of them, allows.
struct Limits {
  int64_t rows = 1;
  int64_t largest_array = 0;  // In bytes.
  int64_t most_blocks = INT64_MAX;

  bool has_dot() const { return most_blocks != INT64_MAX; }
};

struct Stage {
  Limits limits;         // Of the whole group, in the node that stands for it.
  IntList aligned_rows;  // By buffer. See LoopNest::AlignedRows.
};

int64_t LargestArray(const HloInstruction& kernel, IntSpan aligned_rows) {
  int64_t largest = 0;
  for (const Shape& leaf : kernel.shape().Leaves())
    largest = std::max(largest, leaf.ByteSize());
  for (int64_t i = 0; i < kernel.operand_count(); ++i) {
    if (aligned_rows[i] == aligned_rows.back())
      largest = std::max(largest, kernel.operand(i)->shape().ByteSize());
  }
  return largest;
}

std::optional<Stage> DotAsStage(const HloInstruction& dot) {
  const DotOperandDimensions left(dot, 0);
  const DotOperandDimensions right(dot, 1);
  const IntList& sizes = dot.operand(0)->shape().dimensions();
  const int64_t batches = Product(Pick(sizes, left.batch));
  const int64_t rows = batches * Product(Pick(sizes, left.free));
  if (right.free.empty() || rows < kDotBlockRows ||
      dot.operand(1)->shape().ByteSize() / batches > kMaxBlockBytes)
    return std::nullopt;
  const int64_t left_rows =
      IsIdentityPermutation(Join(left.batch, left.free))
          ? rows
          : (IsIdentityPermutation(left.batch) ? batches : 1);
  Stage stage = {
      .aligned_rows = {left_rows,
                       IsIdentityPermutation(right.batch) ? batches : 1, rows}};
  stage.limits = {rows, LargestArray(dot, stage.aligned_rows),
                  rows / kDotBlockRows};
  return stage;
}

std::optional<Stage> SortAsStage(const HloInstruction& sort) {
  const Shape& shape = sort.operand(0)->shape();
  if (sort.Get(attr::kDimensions)[0] != shape.rank() - 1 ||
      shape.ElementCount() == 0 || PlanSort(sort)->keys.empty())
    return std::nullopt;
  const int64_t rows = shape.ElementCount() / shape.dimensions().back();
  Stage stage = {.aligned_rows = IntList(2 * sort.operand_count(), rows)};
  stage.limits = {rows, LargestArray(sort, stage.aligned_rows)};
  return stage;
}

std::optional<Stage> AsStage(const HloInstruction& kernel) {
  if (!CanBeGrouped(kernel)) return std::nullopt;
  if (kernel.opcode() == HloOpcode::kSort) return SortAsStage(kernel);
  if (IsLibraryDot(kernel))
    return kernel.shape().ByteSize() > 0 ? DotAsStage(kernel) : std::nullopt;
  int64_t bytes = kernel.shape().ByteSize();
  for (const HloInstruction* operand : kernel.operands())
    bytes = std::max(bytes, operand->shape().ByteSize());
  const std::optional<LoopNest> nest =
      bytes < kMinStageBytes ? std::nullopt : NestOfStage(kernel);
  if (!nest) return std::nullopt;
  Stage stage = {.aligned_rows = AlignedRowsOf(kernel, *nest)};
  stage.limits = {nest->ParallelRows(),
                  LargestArray(kernel, stage.aligned_rows)};
  return stage;
}

int64_t BlockRowsFor(const Limits& limits) {
  if (limits.has_dot()) {
    // A block that divides the rows never straddles two batches.
    const int64_t least = CeilDiv(limits.rows, limits.most_blocks);
    for (int64_t rows = least; rows <= least + least / 2; ++rows) {
      if (limits.rows % rows == 0) return rows;
    }
    return least;
  }
  const int64_t rows =
      CeilDiv(kBlockBytes, CeilDiv(limits.largest_array, limits.rows));
  return rows > 16 ? RoundUp(rows, 16) : rows;
}

class Grouper {
 public:
  explicit Grouper(HloComputation& computation)
      : graph_(computation, KernelOf) {
    for (int node = 0; node < graph_.size(); ++node)
      stages_.push_back(AsStage(*graph_.instruction(node)));
  }

  bool Run() {
    const std::vector<Link> links = FindLinks();
    // Loops first, so that dots cannot crowd them out. One merge can clear the
    // way for another.
    for (const bool with_dots : {false, true}) {
      for (bool merged = true; merged;) {
        merged = false;
        for (const Link& link : links) merged |= TryMerge(link, with_dots);
      }
    }
    const std::vector<std::vector<int>> clusters = graph_.MergedClusters();
    for (const std::vector<int>& nodes : clusters) Rewrite(nodes);
    return !clusters.empty();
  }

 private:
  // Two stages that touch one array.
  struct Link {
    int first;
    int second;
    int64_t bytes;
  };

  // The largest first.
  std::vector<Link> FindLinks() const {
    std::vector<Link> links;
    absl::flat_hash_map<std::pair<int, int64_t>, int> last_reader;
    for (int node = 0; node < graph_.size(); ++node) {
      for (int64_t i = 0;
           stages_[node] && i < graph_.instruction(node)->operand_count();
           ++i) {
        HloInstruction* operand = graph_.instruction(node)->operand(i);
        const int64_t bytes = operand->shape().ByteSize();
        if (stages_[node]->aligned_rows[i] < kMinBlocks) continue;
        const int producer = graph_.NodeOf(operand);
        if (stages_[producer]) {
          // A small result links two stages if they work on something large.
          links.push_back(
              {producer, node,
               std::max(bytes, std::min(stages_[producer]->limits.largest_array,
                                        kWorthBlocking))});
        }
        const auto [reader, is_first] = last_reader.try_emplace(
            {producer, ResultNamedBy(operand).second}, node);
        if (!is_first)
          links.push_back({std::exchange(reader->second, node), node, bytes});
      }
    }
    std::ranges::stable_sort(links, std::ranges::greater(), &Link::bytes);
    return links;
  }

  bool TryMerge(const Link& link, bool with_dots) {
    const int a = graph_.Find(link.first);
    const int b = graph_.Find(link.second);
    if (a == b ||
        graph_.Members(a).size() + graph_.Members(b).size() > kMaxStages)
      return false;
    const Limits x = stages_[a]->limits;
    const Limits y = stages_[b]->limits;
    const bool has_dot = x.has_dot() || y.has_dot();
    const int64_t largest = std::max(x.largest_array, y.largest_array);
    // What only finishes a group's rows, such as a square root of their sums,
    // may join at any size.
    const bool is_minor =
        std::min(x.largest_array, y.largest_array) < kWorthBlocking &&
        largest >= kWorthBlocking;
    const bool is_worth_it = has_dot
                                 ? with_dots && link.bytes >= kWorthBlockingDots
                                 : link.bytes >= kWorthBlocking || is_minor;
    if (!is_worth_it || !graph_.IsNewPair(a, b)) return false;
    std::vector<int> nodes = graph_.Members(a);
    nodes.insert(nodes.end(), graph_.Members(b).begin(),
                 graph_.Members(b).end());
    const auto aligned_rows = [&](int node) -> const IntList& {
      return stages_[node]->aligned_rows;
    };
    const Limits both = {
        CommonRows(graph_, nodes, aligned_rows, std::gcd(x.rows, y.rows)),
        largest, std::min(x.most_blocks, y.most_blocks)};
    const int64_t blocks = CeilDiv(both.rows, BlockRowsFor(both));
    if (blocks < kMinBlocks || both.largest_array / blocks > kMaxBlockBytes ||
        !graph_.Merge(a, b))
      return false;
    stages_[graph_.Find(a)]->limits = both;
    return true;
  }

  void Rewrite(const std::vector<int>& nodes) {
    const int cluster = graph_.Find(nodes[0]);
    HloInstruction* fusion = GroupKernels(graph_.Instructions(nodes));
    if (fusion == nullptr) return;
    const Limits& limits = stages_[cluster]->limits;
    fusion->Set(attr::kRows, limits.rows);
    fusion->Set(attr::kBlockRows, BlockRowsFor(limits));
  }

  ClusterGraph graph_;
  std::vector<std::optional<Stage>> stages_;
};

}  // namespace

std::optional<RowBlocks> RowBlocksOf(const HloInstruction& instruction) {
  if (!instruction.Has(attr::kBlockRows)) return std::nullopt;
  return RowBlocks{instruction.Get(attr::kRows),
                   instruction.Get(attr::kBlockRows)};
}

absl::StatusOr<bool> BlockRows(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : CallGraph(module).SequentialComputations())
    changed |= Grouper(*computation).Run();
  return changed;
}

XLA_LITE_REGISTER_PASS("cpu-row-blocking",
                       "Runs chains of kernels a block of rows at a time.",
                       BlockRows);

}  // namespace xla_lite::cpu
