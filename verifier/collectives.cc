// Communication: who takes part in a collective, and which start a done ends.

#include <cstdint>
#include <iterator>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "verifier/checks.h"
#include "xla_lite/ir/device_groups.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

int64_t ModuleCount(const HloInstruction& instruction,
                    const AttributeKey<int64_t>& key) {
  return instruction.parent()->parent()->attributes().Get(key);
}

int64_t SaturatingProduct(int64_t a, int64_t b) {
  return __builtin_mul_overflow(a, b, &a) ? INT64_MAX : a;
}

// How many ids the collective's groups choose from. Text that was cut from a
// larger program often lacks the counts, so 1 means that it is unknown.
int64_t IdCount(const HloInstruction& collective) {
  const int64_t replicas = ModuleCount(collective, attr::kReplicaCount);
  const int64_t partitions = ModuleCount(collective, attr::kNumPartitions);
  switch (GroupModeOf(collective)) {
    case GroupMode::kCrossPartition:
      return partitions;
    case GroupMode::kFlattenedId:
      return SaturatingProduct(replicas, partitions);
    default:
      return replicas;
  }
}

// The devices that exchange data with each other, or 1 if that is unknown.
int64_t ParticipantCount(const HloInstruction& collective) {
  const ReplicaGroups& groups = collective.Get(attr::kReplicaGroups);
  const int64_t ids =
      groups.GroupCount() > 0 ? groups.GroupSize() : IdCount(collective);
  if (GroupModeOf(collective) != GroupMode::kCrossReplicaAndPartition)
    return ids;
  return SaturatingProduct(ids, ModuleCount(collective, attr::kNumPartitions));
}

absl::Status CheckGroups(const HloInstruction& collective, bool equal_sizes) {
  const ReplicaGroups& groups = collective.Get(attr::kReplicaGroups);
  XL_REQUIRE(groups.GroupCount() > 0 ||
                 GroupModeOf(collective) != GroupMode::kFlattenedId,
             "use_global_device_ids needs replica_groups");
  XL_REQUIRE(!collective.Get(attr::kUseGlobalDeviceIds) ||
                 collective.Has(attr::kChannelId) ||
                 collective.Has(attr::kGroupMode),
             "use_global_device_ids needs a channel_id");
  int64_t total = SaturatingProduct(groups.GroupCount(), groups.GroupSize());
  if (groups.form == ReplicaGroups::Form::kList) {
    IntList ids;
    for (const IntList& group : groups.groups) {
      XL_REQUIRE(!group.empty(), "expected no empty group in replica_groups");
      XL_REQUIRE(!equal_sizes || std::ssize(group) == groups.GroupSize(),
                 "expected replica_groups of equal size, got ",
                 groups.groups[0], " and ", group);
      ids.insert(ids.end(), group.begin(), group.end());
    }
    total = std::ssize(ids);
    XL_RETURN_IF_ERROR(RequireDimensions("ids in replica_groups", ids, total));
  }
  const int64_t expected = IdCount(collective);
  XL_REQUIRE(total == 0 || expected == 1 || total == expected, "expected ",
             expected,
             " ids in replica_groups, going by the module's "
             "replica_count and num_partitions, got ",
             total);
  return absl::OkStatus();
}

const Shape& FirstArray(const Shape& shape) {
  return shape.IsTuple() ? shape.tuple_shape(0) : shape;
}

// `whole` must be one `shard` from each participant.
absl::Status CheckShardCount(const HloInstruction& collective,
                             const Shape& whole, const Shape& shard) {
  XL_RETURN_IF_ERROR(CheckGroups(collective, /*equal_sizes=*/true));
  const int64_t along = collective.Get(attr::kDimensions)[0];
  const int64_t participants = ParticipantCount(collective);
  XL_REQUIRE(participants == 1 ||
                 SaturatingProduct(shard.dimension(along), participants) ==
                     whole.dimension(along),
             "expected ", whole, " to be ", participants, " shards of ", shard,
             ", one per participant");
  return absl::OkStatus();
}

absl::Status CheckAllToAll(const HloInstruction& exchange) {
  XL_RETURN_IF_ERROR(CheckGroups(exchange, /*equal_sizes=*/true));
  const int64_t participants = ParticipantCount(exchange);
  const IntList& split = exchange.Get(attr::kDimensions);
  if (participants <= 1) return absl::OkStatus();
  if (split.empty()) {
    XL_REQUIRE(exchange.operand_count() == participants, "expected ",
               participants, " operands, one per participant, got ",
               exchange.operand_count());
  } else {
    XL_REQUIRE(exchange.shape().dimension(split[0]) % participants == 0,
               "expected dimension ", split[0], " to split among ",
               participants, " participants, got ", exchange.shape());
  }
  return absl::OkStatus();
}

absl::Status CheckPairs(const HloInstruction& permute) {
  // In place, a device may send and receive several slices.
  const bool may_repeat = permute.Has(attr::kPermuteSliceSizes);
  const int64_t ids = IdCount(permute);
  absl::flat_hash_set<int64_t> seen[2];
  for (const IntList& pair : permute.Get(attr::kSourceTargetPairs)) {
    XL_REQUIRE(pair.size() == 2, "expected {source,target}, got ", pair);
    for (int end = 0; end < 2; ++end) {
      XL_REQUIRE(pair[end] >= 0 && (ids == 1 || pair[end] < ids),
                 "source_target_pairs names device ", pair[end],
                 ", which does not exist");
      XL_REQUIRE(seen[end].insert(pair[end]).second || may_repeat, "device ",
                 pair[end], " is a ", end == 0 ? "source" : "target", " twice");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckFollows(const HloInstruction& step, HloOpcode start) {
  const HloInstruction& previous = *step.operand(0);
  switch (previous.opcode()) {
    // A pipelined loop passes an operation in flight from trip to trip.
    case kCopy:
    case kCustomCall:
    case kGetTupleElement:
    case kOptBarrier:
      return absl::OkStatus();
    default:
      break;
  }
  XL_REQUIRE(previous.opcode() == start ||
                 (previous.opcode() == kAsyncUpdate && start == kAsyncStart),
             "expected the operand to be ", OpcodeName(start), ", got ",
             OpcodeName(previous.opcode()), " '", previous.name(), "'");
  XL_REQUIRE(!step.Has(attr::kChannelId) || !previous.Has(attr::kChannelId) ||
                 step.Get(attr::kChannelId) == previous.Get(attr::kChannelId),
             "expected channel_id=", previous.Get(attr::kChannelId),
             ", as in '", previous.name(), "', got ",
             step.Get(attr::kChannelId));
  return absl::OkStatus();
}

absl::Status CheckAwaited(const HloInstruction& start) {
  // A transfer may be all that an asynchronous call does.
  if (start.IsRoot() && !start.parent()->IsEntry() &&
      (start.opcode() == kSend || start.opcode() == kRecv)) {
    return absl::OkStatus();
  }
  int64_t users = 0;
  for (const HloInstruction* user : start.Users()) {
    // Some tools spell control dependencies as custom calls.
    users += user->Get(attr::kCustomCallTarget) != "control_dep";
  }
  XL_REQUIRE(users == 1, "expected one user to await it, got ", users);
  return absl::OkStatus();
}

absl::Status CheckParticipants(const HloInstruction& instruction) {
  const Shape& shape = instruction.shape();
  switch (instruction.opcode()) {
    case kAllReduce:
    case kAllReduceStart:
    case kCollectiveReduce:
      return CheckGroups(instruction, /*equal_sizes=*/false);
    case kRaggedAllToAll:
      return CheckGroups(instruction, /*equal_sizes=*/true);
    case kAllGather:
      return CheckShardCount(instruction, FirstArray(shape),
                             instruction.operand(0)->shape());
    case kAllGatherStart:
      return CheckShardCount(instruction, FirstArray(shape.tuple_shape(1)),
                             instruction.operand(0)->shape());
    case kReduceScatter:
      return CheckShardCount(instruction, instruction.operand(0)->shape(),
                             FirstArray(shape));
    case kAllToAll:
      return CheckAllToAll(instruction);
    case kCollectivePermute:
    case kCollectivePermuteStart:
      return CheckPairs(instruction);
    default:
      return absl::OkStatus();
  }
}

}  // namespace

absl::Status CheckCommunication(const HloInstruction& instruction) {
  XL_RETURN_IF_ERROR(CheckParticipants(instruction));
  switch (instruction.opcode()) {
    case kAllGatherStart:
    case kAllReduceStart:
    case kAsyncStart:
    case kCollectivePermuteStart:
    case kCopyStart:
    case kRecv:
    case kSend:
      return CheckAwaited(instruction);
    case kAsyncUpdate:
      XL_RETURN_IF_ERROR(CheckFollows(instruction, kAsyncStart));
      return CheckAwaited(instruction);
    case kAllGatherDone:
      return CheckFollows(instruction, kAllGatherStart);
    case kAllReduceDone:
      return CheckFollows(instruction, kAllReduceStart);
    case kAsyncDone:
      return CheckFollows(instruction, kAsyncStart);
    case kCollectivePermuteDone:
      return CheckFollows(instruction, kCollectivePermuteStart);
    case kCopyDone:
      return CheckFollows(instruction, kCopyStart);
    case kRecvDone:
      return CheckFollows(instruction, kRecv);
    case kSendDone:
      return CheckFollows(instruction, kSend);
    default:
      return absl::OkStatus();
  }
}

}  // namespace xla_lite
