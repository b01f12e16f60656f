#include "xla_lite/passes/motion/dot_merger.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/dots.h"
#include "xla_lite/rewriting/products.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

// The dots of a computation, by how many come before them.
std::vector<std::vector<HloInstruction*>> DotsByLevel(
    const HloComputation& computation) {
  std::vector<std::vector<HloInstruction*>> dots;
  absl::flat_hash_map<const HloInstruction*, size_t> levels;
  for (HloInstruction* op : computation.PostOrder()) {
    size_t level = 0;
    for (const auto* inputs : {&op->operands(), &op->control_predecessors()}) {
      for (const HloInstruction* input : *inputs)
        level = std::max(level, levels[input]);
    }
    if (op->opcode() == HloOpcode::kDot) {
      dots.resize(std::max(dots.size(), level + 1));
      dots[level++].push_back(op);
    }
    levels[op] = level;
  }
  return dots;
}

bool IsCandidate(const HloInstruction& dot, int64_t max_bytes) {
  if (dot.removed() || dot.operand_count() != 2 ||
      (dot.uses().empty() && !dot.IsRoot()))
    return false;
  const Shape all = Shape::Tuple(
      {dot.shape(), dot.operand(0)->shape(), dot.operand(1)->shape()});
  return all.IsStatic() && all.ByteSize() <= max_bytes &&
         !dot.HasControlDependencies() && !dot.Has(attr::kSharding) &&
         !dot.Has(attr::kUnknownFields) && !dot.Has(attr::kBackendConfig);
}

// All in `group` have the same operand `shared`.
absl::Status Merge(const std::vector<HloInstruction*>& group, int shared) {
  Builder b(*group[0]);
  const DotFactor common(*group[0], shared);
  std::vector<HloInstruction*> parts;
  std::optional<DotFactor> joined;
  IntList ends = {0};
  for (const HloInstruction* dot : group) {
    joined.emplace(*dot, 1 - shared);
    DotOperandDimensions& dims = joined->dims;
    const IntList order = Join(dims.batch, dims.contracting, dims.free);
    const int64_t columns = joined->Count(dims.free);
    const IntList sizes =
        Join(Pick(joined->sizes, dims.batch),
             Pick(joined->sizes, dims.contracting), {columns});
    joined->Transpose(b, order);
    parts.push_back(b.Reshape(joined->value, joined->sizes = sizes));
    dims.free = {std::ssize(sizes) - 1};
    ends.push_back(ends.back() + columns);
  }
  joined->value = b.Concatenate(parts, joined->dims.free[0]);
  joined->sizes.back() = ends.back();
  HloInstruction* merged = shared == 0 ? DotLike(b, *group[0], common, *joined)
                                       : DotLike(b, *group[0], *joined, common);
  const int64_t dimension = std::ssize(common.dims.batch) +
                            (shared == 0 ? std::ssize(common.dims.free) : 0);
  for (size_t i = 0; i < group.size(); ++i) {
    XL_ASSIGN_OR_RETURN(
        HloInstruction * part,
        b.Finish(b.Reshape(
            b.SliceInDimension(merged, dimension, {ends[i], ends[i + 1], 1}),
            group[i]->shape().dimensions())));
    ReplaceKeepingLayout(group[i], part);
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> MergeAmong(const std::vector<HloInstruction*>& dots,
                                int shared, int64_t max_bytes) {
  using Key =
      std::tuple<int64_t, IntList, IntList, PrimitiveType, PrimitiveType,
                 std::vector<Precision>, DotAlgorithm, FrontendAttributes>;
  std::map<Key, std::vector<HloInstruction*>> groups;
  for (HloInstruction* dot : dots) {
    if (!IsCandidate(*dot, max_bytes)) continue;
    const DotOperandDimensions dims(*dot, shared);
    groups[{dot->operand(shared)->id(), dims.batch, dims.contracting,
            dot->element_type(), dot->operand(1 - shared)->element_type(),
            dot->Get(attr::kOperandPrecision), dot->Get(attr::kDotAlgorithm),
            dot->Get(attr::kFrontendAttributes)}]
        .push_back(dot);
  }
  std::erase_if(groups,
                [](const auto& entry) { return entry.second.size() < 2; });
  for (const auto& [key, group] : groups)
    XL_RETURN_IF_ERROR(Merge(group, shared));
  return !groups.empty();
}

}  // namespace

absl::StatusOr<bool> MergeDots(HloModule& module,
                               const DotMergerOptions& options) {
  bool changed = false;
  for (const HloComputation* computation : module.NonFusionPostOrder()) {
    for (const std::vector<HloInstruction*>& dots : DotsByLevel(*computation)) {
      for (const int shared : {0, 1}) {
        XL_ASSIGN_OR_RETURN(const bool merged,
                            MergeAmong(dots, shared, options.max_bytes));
        changed |= merged;
      }
    }
  }
  return changed;
}

XLA_LITE_REGISTER_PASS("dot-merger", "Merges dots that share an operand.",
                       MergeDots);

}  // namespace xla_lite
