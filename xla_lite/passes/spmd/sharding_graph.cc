#include "xla_lite/passes/spmd/sharding_graph.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/passes/spmd/sharding_rule.h"
#include "xla_lite/passes/spmd/tiling.h"

namespace xla_lite {

int64_t ShardingGraph::AddArray(const Shape& shape, Annotation annotation,
                                bool must_be_even) {
  arrays_.push_back({shape, std::move(annotation), must_be_even});
  return std::ssize(arrays_) - 1;
}

void ShardingGraph::Tie(ShardingRule rule, IntList arrays, int64_t operands,
                        bool is_surest_backwards) {
  if (rule.factors.empty()) return;
  for (const int64_t array : arrays)
    arrays_[array].ties.push_back(std::ssize(ties_));
  ties_.push_back(
      {std::move(rule), std::move(arrays), operands, is_surest_backwards});
  Schedule(std::ssize(ties_) - 1);
}

void ShardingGraph::TieEqual(int64_t a, int64_t b) {
  if (a == b || !arrays_[a].shape.IsStatic()) return;
  ShardingRule rule = {.arrays = {{}}, .passes_through = true};
  for (const int64_t size : arrays_[a].shape.dimensions()) {
    rule.arrays[0].push_back({std::ssize(rule.factors)});
    rule.factors.push_back({size});
  }
  rule.arrays.push_back(rule.arrays[0]);
  Tie(std::move(rule), {a, b}, 1);
}

void ShardingGraph::Schedule(int64_t tie) {
  const RuleOnArrays& of = ties_[tie];
  for (const bool to_operands : {false, true})
    tasks_.emplace(of.rule.passes_through                  ? 0
                   : to_operands == of.is_surest_backwards ? 1
                                                           : 2,
                   tie, to_operands);
}

void ShardingGraph::Propagate() {
  while (!tasks_.empty()) {
    const auto [doubt, tie, to_operands] =
        tasks_.extract(tasks_.begin()).value();
    Apply(ties_[tie], to_operands);
  }
}

void ShardingGraph::Apply(const RuleOnArrays& tie, bool to_operands) {
  // Where arrays disagree, the largest is the dearest to move, and so wins.
  IntList by_size = Sequence(std::ssize(tie.arrays));
  std::ranges::stable_sort(by_size, std::greater(), [&](int64_t i) {
    return arrays_[tie.arrays[i]].shape.ElementCount();
  });
  std::vector<Axes> by_factor(tie.rule.factors.size());
  IntList in_turn;
  for (const int64_t i : by_size) {
    const std::vector<Axes> offered =
        AxesOfFactors(tie.rule, i, at(tie.arrays[i]).tiling, axes_);
    for (int64_t f = 0; f < std::ssize(offered); ++f) {
      if (offered[f].size() <= by_factor[f].size() ||
          CommonLength(offered[f], by_factor[f]) < std::ssize(by_factor[f]))
        continue;
      by_factor[f] = offered[f];
      in_turn.push_back(f);
    }
  }
  for (const int64_t f : in_turn) {
    for (int64_t i = to_operands ? 0 : tie.operands;
         i < (to_operands ? tie.operands : std::ssize(tie.arrays)); ++i) {
      Array& array = arrays_[tie.arrays[i]];
      const ShardingRule::Dimensions& dimensions = tie.rule.arrays[i];
      for (size_t d = 0; d < dimensions.size(); ++d) {
        if (!Contains(dimensions[d], f) ||
            !Extend(array, d,
                    AxesOfDimension(tie.rule, dimensions[d], by_factor, axes_)))
          continue;
        for (const int64_t other : array.ties) Schedule(other);
      }
    }
  }
}

bool ShardingGraph::Extend(Array& array, size_t dimension, const Axes& wanted) {
  Annotation& annotation = array.annotation;
  Axes& has = annotation.tiling.dimensions[dimension];
  const size_t before = has.size();
  if (!annotation.is_open[dimension] ||
      CommonLength(has, wanted) < std::ssize(has))
    return false;
  while (has.size() < wanted.size()) {
    const int64_t axis = wanted[has.size()],
                  shards = axes_.Size(Join(has, {axis})),
                  size = array.shape.dimension(static_cast<int64_t>(dimension));
    if (shards > size || (array.must_be_even && size % shards != 0) ||
        Contains(annotation.replicated, axis) ||
        !axes_.AreIndependent(Join(annotation.tiling.AllAxes(), {axis})))
      break;
    has.push_back(axis);
  }
  return has.size() > before;
}

}  // namespace xla_lite
