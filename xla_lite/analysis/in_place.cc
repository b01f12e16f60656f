#include "xla_lite/analysis/in_place.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "xla_lite/analysis/leaf_table.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/literal.h"

namespace xla_lite {

namespace {

bool IsRowMajor(const Shape& shape) {
  return shape.layout() == nullptr || shape.layout()->IsRowMajor();
}

bool IsLoopFusion(const HloInstruction& instruction) {
  if (instruction.opcode() != HloOpcode::kFusion) return false;
  const FusionKind kind = instruction.Get(attr::kFusionKind);
  return kind == FusionKind::kLoop || kind == FusionKind::kInput;
}

// Whether the n-th element of `operand`, in row-major order, goes only into the
// n-th element of `user`.
bool KeepsPlaces(const HloInstruction& user, const HloInstruction& operand) {
  if (!user.shape().IsArray() || !operand.shape().IsArray() ||
      user.shape().ElementCount() != operand.shape().ElementCount()) {
    return false;
  }
  switch (user.opcode()) {
    case HloOpcode::kBitcast:
      return IsRowMajor(user.shape()) && IsRowMajor(operand.shape());
    case HloOpcode::kBitcastConvert:
    case HloOpcode::kCopy:
    case HloOpcode::kReshape:
      return true;
    default:
      return IsElementwise(user.opcode());
  }
}

// Whether all that is computed from `start` keeps the places of its elements,
// up to the uses that `is_end` accepts. `reached` gets those instructions.
template <typename IsEnd>
bool FlowsElementwise(const HloInstruction& start, IsEnd is_end,
                      absl::flat_hash_set<const HloInstruction*>& reached) {
  std::vector<const HloInstruction*> pending = {&start};
  reached.insert(&start);
  while (!pending.empty()) {
    const HloInstruction* current = pending.back();
    pending.pop_back();
    for (const HloUse& use : current->uses()) {
      if (is_end(use)) continue;
      if (!KeepsPlaces(*use.user, *current)) return false;
      if (reached.insert(use.user).second) pending.push_back(use.user);
    }
  }
  return true;
}

// A start index that is known now, clamped to [0, last].
std::optional<int64_t> KnownStart(const HloInstruction& index, int64_t last) {
  if (last == 0) return 0;
  if (index.opcode() != HloOpcode::kConstant || !index.Has(attr::kLiteral)) {
    return std::nullopt;
  }
  const int64_t value = index.Get(attr::kLiteral).GetInteger(0);
  if (value < 0 && IsUnsignedInteger(index.element_type())) return last;
  return std::clamp<int64_t>(value, 0, last);
}

// Whether `slice` reads exactly what the dynamic-update-slice `update` writes.
bool ReadsUpdatedSlice(const HloInstruction& slice,
                       const HloInstruction& update) {
  const bool dynamic = slice.opcode() == HloOpcode::kDynamicSlice;
  if (!dynamic && slice.opcode() != HloOpcode::kSlice) return false;
  const Shape& whole = update.shape();
  if (slice.shape().dimensions() != update.operand(1)->shape().dimensions() ||
      update.operand_count() != whole.rank() + 2 ||
      (dynamic && slice.operand_count() != whole.rank() + 1)) {
    return false;
  }
  for (int64_t d = 0; d < whole.rank(); ++d) {
    if (dynamic && slice.operand(d + 1) == update.operand(d + 2)) continue;
    const int64_t last = whole.dimension(d) - slice.shape().dimension(d);
    std::optional<int64_t> read;
    if (dynamic) {
      read = KnownStart(*slice.operand(d + 1), last);
    } else if (const SliceDimension& range = slice.Get(attr::kSlice)[d];
               range.stride == 1) {
      read = range.start;
    }
    if (!read || read != KnownStart(*update.operand(d + 2), last)) return false;
  }
  return true;
}

// Whether the fused `writer` may change the parameter that is its operand
// `target` without disturbing any other reader in the fusion.
bool MayOverwrite(const HloInstruction& writer, int64_t target) {
  const HloInstruction& parameter = *writer.operand(target);
  if (parameter.opcode() != HloOpcode::kParameter) return false;
  absl::flat_hash_set<const HloInstruction*> reached;
  const auto is_update = [&](const HloUse& use) {
    return use.user == &writer && use.operand_index == 1;
  };
  for (const HloUse& use : parameter.uses()) {
    if (use.user == &writer && use.operand_index == target) continue;
    if (writer.opcode() != HloOpcode::kDynamicUpdateSlice ||
        use.operand_index != 0 || !ReadsUpdatedSlice(*use.user, writer) ||
        !FlowsElementwise(*use.user, is_update, reached)) {
      return false;
    }
  }
  return true;
}

// How many of its first operands an instruction updates.
int64_t TargetCount(const HloInstruction& instruction) {
  if (instruction.opcode() == HloOpcode::kDynamicUpdateSlice) return 1;
  if (instruction.opcode() != HloOpcode::kScatter) return 0;
  return instruction.operand_count() / 2;
}

// Adds the pairs of `result`, which gives a fusion's outputs from `output` on.
// Either all targets of a scatter are updated in place, or none.
void AddFusedPairs(const HloInstruction& result, int64_t output,
                   std::vector<InPlacePair>& pairs) {
  const int64_t count = TargetCount(result);
  if (result.uses().size() > 1) return;
  for (int64_t i = 0; i < count; ++i) {
    if (!MayOverwrite(result, i)) return;
  }
  for (int64_t i = 0; i < count; ++i) {
    pairs.push_back(
        {result.operand(i)->Get(attr::kParameterNumber), output + i});
  }
}

bool MayFusionReuse(const HloInstruction& fusion, int64_t operand,
                    int64_t output) {
  const HloInstruction& root = *fusion.callee()->root();
  const bool several = root.opcode() == HloOpcode::kTuple;
  absl::flat_hash_set<const HloInstruction*> reached;
  const auto is_output = [&](const HloUse& use) {
    return several && use.user == &root;
  };
  if (!FlowsElementwise(*fusion.callee()->parameter(operand), is_output,
                        reached)) {
    return false;
  }
  if (!several) return reached.contains(&root);
  if (reached.contains(root.operand(output))) return true;
  // One loop writes all outputs of the same dimensions together.
  return fusion.Get(attr::kFusionKind) == FusionKind::kLoop &&
         std::ranges::all_of(root.operands(), [&](const HloInstruction* other) {
           return TargetCount(*other) == 0 &&
                  other->shape().dimensions() ==
                      root.operand(output)->shape().dimensions();
         });
}

// A fusion of whole kernels may if the stage that writes the output may, and is
// the only one that reads the operand.
bool MayStageReuse(const HloInstruction& fusion, int64_t operand) {
  const HloInstruction* reader = fusion.callee()->parameter(operand);
  const HloInstruction* writer = fusion.callee()->root();
  while (writer->opcode() == HloOpcode::kBitcast) writer = writer->operand(0);
  while (reader->uses().size() == 1 &&
         reader->uses()[0].user->opcode() == HloOpcode::kBitcast)
    reader = reader->uses()[0].user;
  return reader->uses().size() == 1 && reader->uses()[0].user == writer &&
         writer->shape().IsArray() &&
         MayReuseOperand(*writer, reader->uses()[0].operand_index, 0);
}

}  // namespace

std::vector<InPlacePair> InPlacePairs(const HloInstruction& instruction) {
  std::vector<InPlacePair> pairs;
  for (int64_t i = 0; i < TargetCount(instruction); ++i) {
    pairs.push_back({i, i});
  }
  if (!IsLoopFusion(instruction)) return pairs;
  const HloInstruction& root = *instruction.callee()->root();
  if (root.opcode() != HloOpcode::kTuple) {
    AddFusedPairs(root, 0, pairs);
    return pairs;
  }
  int64_t output = 0;
  for (const HloInstruction* element : root.operands()) {
    AddFusedPairs(*element, output, pairs);
    output += LeafCount(element->shape());
  }
  return pairs;
}

bool MayReuseOperand(const HloInstruction& instruction, int64_t operand,
                     int64_t output) {
  const Shape& whole = instruction.shape();
  if (!std::ranges::all_of(whole.tuple_shapes(), &Shape::IsArray)) return false;
  const Shape& from = instruction.operand(operand)->shape();
  const Shape& to = whole.IsTuple() ? whole.tuple_shape(output) : whole;
  if (!from.IsArray() || !to.IsArray() ||
      ByteWidth(from.element_type()) != ByteWidth(to.element_type()) ||
      from.ElementCount() != to.ElementCount() || !IsRowMajor(from) ||
      !IsRowMajor(to)) {
    return false;
  }
  if (instruction.Has(attr::kBlockRows))
    return MayStageReuse(instruction, operand);
  return IsLoopFusion(instruction)
             ? MayFusionReuse(instruction, operand, output)
             : KeepsPlaces(instruction, *instruction.operand(operand));
}

}  // namespace xla_lite
