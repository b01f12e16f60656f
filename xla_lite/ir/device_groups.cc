#include "xla_lite/ir/device_groups.h"

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {
namespace {

using Groups = std::vector<IntList>;

absl::StatusOr<Groups> MeshGroups(const ReplicaGroups& given) {
  const IntList devices = ListDevices(given.mesh.devices);
  IntList places(devices.size());
  int64_t size = 1;
  for (const MeshAxis& axis : given.axes) {
    XL_ASSIGN_OR_RETURN(const IntList coordinates,
                        CoordinatesAlong(given.mesh, axis));
    const int64_t axis_size = AxisSize(given.mesh, axis);
    size *= axis_size;
    XL_REQUIRE(std::ssize(devices) % size == 0,
               "the axes of its groups overlap");
    for (size_t i = 0; i < places.size(); ++i)
      places[i] = places[i] * axis_size + coordinates[i];
  }
  Groups groups(devices.size() / size, IntList(size));
  IntList seen(size);
  for (size_t i = 0; i < places.size(); ++i) {
    XL_REQUIRE(seen[places[i]] < std::ssize(groups),
               "the axes of its groups overlap");
    groups[seen[places[i]]++][places[i]] = devices[i];
  }
  return groups;
}

absl::StatusOr<Groups> ListGroups(const ReplicaGroups& given, int64_t ids) {
  if (given.GroupCount() == 0) return Groups{Sequence(ids)};
  if (given.form == ReplicaGroups::Form::kList) return given.groups;
  XL_REQUIRE(
      given.GroupSize() > 0 && given.GroupCount() <= ids / given.GroupSize(),
      "its groups have more members than the ", ids, " that exist");
  if (given.form == ReplicaGroups::Form::kMesh) return MeshGroups(given);
  const IntList devices = ListDevices(given.iota);
  Groups groups;
  for (auto next = devices.begin(); next != devices.end();
       next += given.GroupSize())
    groups.emplace_back(next, next + given.GroupSize());
  return groups;
}

struct Numbering {
  explicit Numbering(const HloInstruction& op)
      : mode(GroupModeOf(op)),
        replicas(op.parent()->parent()->attributes().Get(attr::kReplicaCount)),
        partitions(
            op.parent()->parent()->attributes().Get(attr::kNumPartitions)) {}

  int64_t ids() const {
    return mode == GroupMode::kCrossPartition ? partitions
           : mode == GroupMode::kFlattenedId  ? replicas * partitions
                                              : replicas;
  }

  absl::StatusOr<Groups> ToDevices(const Groups& groups) const {
    const int64_t copies = mode == GroupMode::kCrossReplica     ? partitions
                           : mode == GroupMode::kCrossPartition ? replicas
                                                                : 1;
    Groups all;
    for (int64_t copy = 0; copy < copies; ++copy) {
      for (const IntList& group : groups) {
        IntList& devices = all.emplace_back();
        for (const int64_t id : group) {
          XL_REQUIRE(id >= 0 && id < ids(), "it names member ", id,
                     ", but with replica_count=", replicas,
                     " and num_partitions=", partitions, " there are only ",
                     ids());
          if (mode == GroupMode::kCrossReplicaAndPartition) {
            for (int64_t p = 0; p < partitions; ++p)
              devices.push_back(id * partitions + p);
          } else {
            devices.push_back(mode == GroupMode::kCrossReplica
                                  ? id * partitions + copy
                                  : copy * partitions + id);
          }
        }
      }
    }
    return all;
  }

  GroupMode mode;
  int64_t replicas;
  int64_t partitions;
};

// A send or a recv has them as text: "{{0,1},{1,2}}".
absl::StatusOr<Groups> ListPairs(const HloInstruction& transfer) {
  if (transfer.opcode() != HloOpcode::kSend &&
      transfer.opcode() != HloOpcode::kRecv)
    return transfer.Get(attr::kSourceTargetPairs);
  constexpr std::string_view kName = "_xla_send_recv_source_target_pairs";
  const std::string* text = transfer.FindFrontendAttribute(kName);
  XL_REQUIRE(text != nullptr, "it needs the frontend attribute ", kName,
             ", to say who sends to whom");
  Groups pairs;
  for (const std::string_view id :
       absl::StrSplit(*text, absl::ByAnyChar("{}, "), absl::SkipEmpty())) {
    if (pairs.empty() || pairs.back().size() == 2) pairs.emplace_back();
    XL_REQUIRE(absl::SimpleAtoi(id, &pairs.back().emplace_back()),
               "expected numbers in ", kName);
  }
  XL_REQUIRE(pairs.empty() || pairs.back().size() == 2, "expected pairs in ",
             kName);
  return pairs;
}

}  // namespace

IntList ListDevices(const DeviceArray& array) {
  if (!array.devices.empty()) return array.devices;
  if (array.iota_permutation.empty())
    return Sequence(Product(array.dimensions));
  const IntList sizes = Pick(array.iota_dimensions, array.iota_permutation);
  const IntList strides =
      Pick(RowMajorStrides(array.iota_dimensions), array.iota_permutation);
  IntList devices, index(sizes.size());
  do {
    devices.push_back(std::inner_product(index.begin(), index.end(),
                                         strides.begin(), int64_t{0}));
  } while (NextIndex(sizes, index));
  return devices;
}

int64_t AxisSize(const Mesh& mesh, const MeshAxis& axis) {
  return axis.size != 0 ? axis.size : mesh.devices.dimensions[axis.index];
}

absl::StatusOr<IntList> CoordinatesAlong(const Mesh& mesh,
                                         const MeshAxis& axis) {
  const IntList& sizes = mesh.devices.dimensions;
  XL_REQUIRE(axis.index >= 0 && axis.index < std::ssize(sizes),
             "the mesh has no axis ", axis.index);
  const int64_t size = AxisSize(mesh, axis),
                before = axis.size != 0 ? axis.pre_size : 1;
  XL_REQUIRE(size > 0 && before > 0 && sizes[axis.index] % size == 0 &&
                 sizes[axis.index] / size % before == 0,
             "(", before, ")", size, " is not a part of an axis of size ",
             sizes[axis.index]);
  const int64_t stride =
      RowMajorStrides(sizes)[axis.index] * (sizes[axis.index] / size / before);
  IntList coordinates = Sequence(Product(sizes));
  for (int64_t& place : coordinates) place = place / stride % size;
  return coordinates;
}

GroupMode GroupModeOf(const HloInstruction& collective) {
  using enum HloOpcode;
  if (collective.Has(attr::kGroupMode)) return collective.Get(attr::kGroupMode);
  if (collective.Get(attr::kUseGlobalDeviceIds)) return GroupMode::kFlattenedId;
  if (!collective.Has(attr::kChannelId)) return GroupMode::kCrossReplica;
  switch (collective.opcode()) {
    case kAllGather:
    case kAllGatherStart:
    case kAllReduce:
    case kAllReduceStart:
    case kCollectiveReduce:
    case kReduceScatter:
      return GroupMode::kCrossReplicaAndPartition;
    default:
      return GroupMode::kCrossPartition;
  }
}

int64_t DeviceCount(const HloModule& module) {
  int64_t count = 0;
  return __builtin_mul_overflow(module.attributes().Get(attr::kReplicaCount),
                                module.attributes().Get(attr::kNumPartitions),
                                &count)
             ? INT64_MAX
             : count;
}

absl::StatusOr<Groups> DeviceGroups(const HloInstruction& collective) {
  const Numbering numbering(collective);
  XL_ASSIGN_OR_RETURN(
      const Groups groups,
      ListGroups(collective.Get(attr::kReplicaGroups), numbering.ids()));
  return numbering.ToDevices(groups);
}

absl::StatusOr<Groups> DevicePairs(const HloInstruction& transfer) {
  Numbering numbering(transfer);
  // A send or a recv always has a channel, whichever kind of device it names.
  if (!transfer.Has(attr::kSourceTargetPairs) && numbering.partitions == 1)
    numbering.mode = GroupMode::kCrossReplica;
  XL_ASSIGN_OR_RETURN(const Groups pairs, ListPairs(transfer));
  return numbering.ToDevices(pairs);
}

}  // namespace xla_lite
