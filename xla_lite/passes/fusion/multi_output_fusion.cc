#include "xla_lite/passes/fusion/multi_output_fusion.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/indexing/loop_nest.h"
#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/fusion/cluster_graph.h"
#include "xla_lite/passes/fusion/outline.h"

namespace xla_lite {
namespace {

constexpr int64_t kMaxInstructions = 1024;
// Beyond this many siblings, the streams to memory get in each other's way.
constexpr size_t kMaxSiblings = 6;
// Up to this many steps, a loop with choices in it is not cut into parts.
constexpr int64_t kFewSteps = 64;

// What a fusion, or a cluster of them, asks of its loops.
struct Loops {
  IntList strides;  // Of the dimensions, in steps.
  int64_t steps = 0;
  const HloInstruction* reduce = nullptr;
  int64_t instructions = 0;
};

struct Candidate {
  Loops loops;  // Of the whole cluster, in the node that stands for it.
  bool is_reduce = false;
  std::vector<bool> reads_in_order;
};

bool IsPlainFusion(const HloInstruction& instruction) {
  if (instruction.opcode() != HloOpcode::kFusion ||
      !instruction.shape().IsArray() || instruction.HasControlDependencies() ||
      instruction.Get(attr::kFusionKind) > FusionKind::kInput ||
      instruction.callee()->instruction_count() > kMaxInstructions) {
    return false;
  }
  const HloInstruction& root = *instruction.callee()->root();
  return root.opcode() == HloOpcode::kReduce ||
         (IsPointwise(KindOf(root)) &&
          root.opcode() != HloOpcode::kDynamicUpdateSlice);
}

std::optional<Candidate> AsCandidate(const HloInstruction& fusion) {
  if (!IsPlainFusion(fusion)) return std::nullopt;
  const absl::StatusOr<LoopNest> nest = LoopNest::Create(fusion);
  if (!nest.ok()) return std::nullopt;
  const auto is_choice = [](const ElementNode& node) {
    return node.kind == ElementNode::Kind::kChoose;
  };
  if (nest->StepCount() > kFewSteps &&
      std::ranges::any_of(nest->body().graph.nodes(), is_choice))
    return std::nullopt;
  Candidate candidate;
  candidate.is_reduce = !nest->body().reductions.empty();
  candidate.loops = {RowMajorStrides(nest->dimensions()), nest->StepCount(),
                     candidate.is_reduce ? fusion.callee()->root() : nullptr,
                     fusion.callee()->instruction_count()};
  for (int64_t i = 0; i < fusion.operand_count(); ++i)
    candidate.reads_in_order.push_back(nest->ReadsInOrder(i));
  return candidate;
}

std::optional<Loops> CommonLoops(const Loops& a, const Loops& b) {
  if (a.steps != b.steps || a.instructions + b.instructions > kMaxInstructions)
    return std::nullopt;
  if (a.reduce != nullptr && b.reduce != nullptr &&
      (a.reduce->operand(0)->shape().dimensions() !=
           b.reduce->operand(0)->shape().dimensions() ||
       a.reduce->Get(attr::kDimensions) != b.reduce->Get(attr::kDimensions))) {
    return std::nullopt;
  }
  // One nest must be able to give both indices without dividing.
  IntList strides = Join(a.strides, b.strides);
  std::ranges::sort(strides);
  strides.erase(std::unique(strides.begin(), strides.end()), strides.end());
  for (size_t i = 1; i < strides.size(); ++i) {
    if (strides[i] % strides[i - 1] != 0) return std::nullopt;
  }
  return Loops{std::move(strides), a.steps,
               a.reduce != nullptr ? a.reduce : b.reduce,
               a.instructions + b.instructions};
}

class Merger {
 public:
  explicit Merger(HloComputation& computation) : graph_(computation) {
    for (int node = 0; node < graph_.size(); ++node)
      candidates_.push_back(AsCandidate(*graph_.instruction(node)));
  }

  bool Run() {
    // One merge can clear the way for another, as in a ladder of two chains.
    while (MergeProducers() || MergeSiblings()) {
    }
    const std::vector<std::vector<int>> clusters = graph_.MergedClusters();
    for (const std::vector<int>& nodes : clusters) Rewrite(nodes);
    return !clusters.empty();
  }

 private:
  // Calls `visit(node, operand's node)` for each operand that a candidate reads
  // in order.
  template <typename Visit>
  void ForEachOrderedRead(Visit visit) {
    for (int node = 0; node < graph_.size(); ++node) {
      for (int64_t i = 0;
           candidates_[node] && i < graph_.instruction(node)->operand_count();
           ++i) {
        if (candidates_[node]->reads_in_order[i])
          visit(node, graph_.NodeOf(graph_.instruction(node)->operand(i)));
      }
    }
  }

  bool MergeProducers() {
    bool merged = false;
    ForEachOrderedRead([&](int node, int operand) {
      merged |= candidates_[operand] && TryMerge(operand, node);
    });
    return merged;
  }

  bool MergeSiblings() {
    bool merged = false;
    std::vector<std::vector<int>> readers(graph_.size());
    ForEachOrderedRead([&](int node, int operand) {
      std::vector<int>& earlier = readers[operand];
      for (size_t i = earlier.size() - std::min(earlier.size(), kMaxSiblings);
           i < earlier.size(); ++i) {
        merged |=
            graph_.Members(node).size() + graph_.Members(earlier[i]).size() <=
                kMaxSiblings &&
            TryMerge(earlier[i], node);
      }
      earlier.push_back(node);
    });
    return merged;
  }

  // Whether all that the first cluster reads of the second can stay in
  // registers.
  bool ReadsOnlyInOrder(int consumer, int producer) {
    for (int node : graph_.Members(consumer)) {
      for (int64_t i = 0; i < graph_.instruction(node)->operand_count(); ++i) {
        const int operand = graph_.NodeOf(graph_.instruction(node)->operand(i));
        if (graph_.Find(operand) == producer &&
            (candidates_[operand]->is_reduce ||
             !candidates_[node]->reads_in_order[i]))
          return false;
      }
    }
    return true;
  }

  bool TryMerge(int a, int b) {
    a = graph_.Find(a);
    b = graph_.Find(b);
    if (!graph_.IsNewPair(a, b)) return false;
    std::optional<Loops> loops =
        CommonLoops(candidates_[a]->loops, candidates_[b]->loops);
    if (!loops || !ReadsOnlyInOrder(a, b) || !ReadsOnlyInOrder(b, a) ||
        !graph_.Merge(a, b))
      return false;
    candidates_[graph_.Find(a)]->loops = *std::move(loops);
    return true;
  }

  void Rewrite(const std::vector<int>& nodes) {
    const int cluster = graph_.Find(nodes[0]);
    const std::vector<HloInstruction*> members = graph_.Instructions(nodes);
    std::vector<HloInstruction*> outputs;
    for (HloInstruction* member : members) {
      const auto is_outside = [&](const HloUse& use) {
        const int user = graph_.NodeOf(use.user);
        return user < 0 || graph_.Find(user) != cluster;
      };
      if (member->IsRoot() || member->uses().empty() ||
          std::ranges::any_of(member->uses(), is_outside))
        outputs.push_back(member);
    }
    const FusionKind kind = candidates_[cluster]->loops.reduce != nullptr
                                ? FusionKind::kInput
                                : FusionKind::kLoop;
    HloInstruction* fusion = Outline(kind, members, outputs);
    HloComputation* body = fusion->callee();
    for (HloInstruction* nested : body->PostOrder()) {
      if (nested->opcode() != HloOpcode::kFusion) continue;
      body->ReplaceInstruction(
          nested,
          InlineComputation(*nested->callee(), nested->operands(), body));
    }
    ReplaceOutputs(outputs, fusion);
  }

  ClusterGraph graph_;
  std::vector<std::optional<Candidate>> candidates_;
};

}  // namespace

absl::StatusOr<bool> FuseMultipleOutputs(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : CallGraph(module).SequentialComputations())
    changed |= Merger(*computation).Run();
  if (changed) module.RemoveUnreachableComputations();
  return changed;
}

XLA_LITE_REGISTER_PASS(
    "multi_output_fusion",
    "Merges sibling fusions, and producers that have other users.",
    FuseMultipleOutputs);

}  // namespace xla_lite
