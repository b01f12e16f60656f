#include "xla_lite/semantics/lone_collectives.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum HloOpcode;
constexpr PrimitiveType kS64 = PrimitiveType::kS64;

bool HasLoneGroups(const HloInstruction& op) {
  const AttributeMap& module = op.parent()->parent()->attributes();
  const bool one_partition = module.Get(attr::kNumPartitions) == 1;
  const ReplicaGroups& groups = op.Get(attr::kReplicaGroups);
  if (groups.GroupCount() == 0)
    return one_partition && module.Get(attr::kReplicaCount) == 1;
  // With a channel and no global ids, a group may span all partitions.
  const bool names_devices =
      op.Has(attr::kGroupMode)
          ? op.Get(attr::kGroupMode) != GroupMode::kCrossReplicaAndPartition
          : op.Get(attr::kUseGlobalDeviceIds) || !op.Has(attr::kChannelId);
  return (one_partition || names_devices) && groups.GroupSize() == 1 &&
         std::ranges::all_of(groups.groups, [](const IntList& group) {
           return group.size() == 1;
         });
}

// Text that was cut from a larger program may lack its counts of devices, but
// its shapes still tell.
bool KeepsSizes(const HloInstruction& op, const Shape& result) {
  return result.Leaves()[0].dimensions() == op.operand(0)->shape().dimensions();
}

// The operands in the form of `shape`: one array, or a tuple.
HloInstruction* Pack(Builder& b, InstructionSpan operands, const Shape& shape) {
  if (operands.size() == 1 && operands[0]->shape().Compatible(shape))
    return operands[0];
  return b.Tuple(operands.first(shape.tuple_size()));
}

// What device 0 gets, which is zeros if nobody sends to it.
HloInstruction* Receive(Builder& b, const HloInstruction& op,
                        InstructionSpan operands, const Shape& shape) {
  const bool by_pairs = op.Has(attr::kSourceTargetPairs);
  const std::vector<IntList>& senders =
      by_pairs ? op.Get(attr::kSourceTargetPairs)
               : op.Get(attr::kReplicaGroups).groups;
  const bool receives = (!by_pairs && senders.empty()) ||
                        std::ranges::any_of(senders, [](const IntList& ids) {
                          return ids[0] == 0;
                        });
  if (!receives) return Zeros(b, shape);
  return shape.IsTuple() ? Pack(b, operands, shape) : operands[0];
}

}  // namespace

absl::StatusOr<HloInstruction*> CopyRaggedRows(Builder& b,
                                               const HloInstruction& op,
                                               InstructionSpan operands) {
  HloInstruction* input = operands[0];
  HloInstruction* output = operands[1];
  const IntList& sizes = output->shape().dimensions();
  IntList row = input->shape().dimensions();
  if (row.empty() || row.size() != sizes.size() ||
      input->element_type() != output->element_type() ||
      !std::equal(row.begin() + 1, row.end(), sizes.begin() + 1))
    return UnsupportedAt(op,
                         "cannot run ragged-all-to-all: the rows of its input "
                         "and output differ");
  const int64_t pieces = operands[2]->shape().ElementCount();
  if (pieces == 0 || Product(row) == 0 || Product(sizes) == 0) return output;

  // By row of the output, then by piece.
  const Shape table(kS64, {sizes[0], pieces});
  const auto spread = [&](HloInstruction* list) {
    return b.Broadcast(b.Reshape(b.Convert(list, kS64), {pieces}),
                       table.dimensions(), {1});
  };
  HloInstruction* rows = b.Iota(table, 0);
  HloInstruction* within = b.Subtract(rows, spread(operands[4]));
  HloInstruction* begun =
      b.Compare(ComparisonDirection::kGe, within, b.Splat(table, 0));
  HloInstruction* covered = b.And(
      begun, b.Compare(ComparisonDirection::kLt, within, spread(operands[3])));
  HloInstruction* from = b.Add(within, spread(operands[2]));
  HloInstruction* source = ReduceWith(
      b, kMaximum, b.Select(covered, from, b.Splat(table, -1)), -1, {1});
  row[0] = 1;
  HloInstruction* received =
      b.Op(kGather, {input, source},
           AttributeMap()
               .Set(attr::kOffsetDims, OtherDimensions(std::ssize(row), {0}))
               .Set(attr::kCollapsedSliceDims, {0})
               .Set(attr::kStartIndexMap, {0})
               .Set(attr::kIndexVectorDim, 1)
               .Set(attr::kSliceSizes, row));
  HloInstruction* written =
      b.Compare(ComparisonDirection::kGe, source, b.SplatLike(source, 0));
  return b.Finish(b.Select(b.Broadcast(written, sizes, {0}), received, output));
}

bool IsCollective(HloOpcode opcode) {
  constexpr HloOpcode kAll[] = {kAllGather,
                                kAllGatherDone,
                                kAllGatherStart,
                                kAllReduce,
                                kAllReduceDone,
                                kAllReduceStart,
                                kAllToAll,
                                kCollectiveBroadcast,
                                kCollectivePermute,
                                kCollectivePermuteDone,
                                kCollectivePermuteStart,
                                kCollectiveReduce,
                                kRaggedAllToAll,
                                kReduceScatter};
  return std::ranges::count(kAll, opcode) > 0;
}

bool IsLoneCollective(const HloInstruction& op) {
  switch (op.opcode()) {
    case kAllGatherDone:
    case kAllReduceDone:
    case kCollectivePermuteDone:
      // Where the start is in sight, a pass must not expand the end alone.
      return !IsCollective(op.operand(0)->opcode()) ||
             IsLoneCollective(*op.operand(0));
    case kCollectivePermute:
    case kCollectivePermuteStart:
      return !op.Has(attr::kPermuteSliceSizes) &&
             std::ranges::all_of(
                 op.Get(attr::kSourceTargetPairs),
                 [](const IntList& pair) { return pair[0] == pair[1]; });
    case kAllGatherStart:
      return HasLoneGroups(op) && KeepsSizes(op, op.shape().tuple_shape(1));
    case kAllToAll:
      return HasLoneGroups(op) && op.operand_count() == 1;
    case kRaggedAllToAll:
      return HasLoneGroups(op);
    default:
      return IsCollective(op.opcode()) && HasLoneGroups(op) &&
             KeepsSizes(op, op.shape());
  }
}

absl::StatusOr<HloInstruction*> BuildLoneCollective(const HloInstruction& op,
                                                    InstructionSpan operands,
                                                    Builder& b) {
  const Shape& shape = op.shape();
  switch (op.opcode()) {
    case kRaggedAllToAll:
      return CopyRaggedRows(b, op, operands);
    case kAllReduceDone:
      return operands[0];
    case kAllGatherDone:
    case kCollectivePermuteDone:
      return b.Finish(b.GetTupleElement(operands[0], 1));
    case kAllGatherStart:
    case kCollectivePermuteStart: {
      // What is in flight is (operands, result, context...).
      Instructions state = {Pack(b, operands, shape.tuple_shape(0)),
                            Receive(b, op, operands, shape.tuple_shape(1))};
      for (const Shape& context : shape.tuple_shapes().subspan(2))
        state.push_back(Zeros(b, context));
      return b.Finish(b.Tuple(state));
    }
    default:
      return b.Finish(Receive(b, op, operands, shape));
  }
}

}  // namespace xla_lite
