#include "pjrt/placement.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pjrt/client.h"
#include "pjrt/wire.h"
#include "service/devices.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/shape_inference/require.h"

namespace xla_lite::pjrt {
namespace {

// Fields of CompileOptionsProto, of its ExecutableBuildOptionsProto, and of
// that one's DeviceAssignmentProto.
enum OptionField : uint8_t { kBuildOptions = 3, kIsPortable = 4 };
enum BuildField : uint8_t {
  kReplicas = 4,
  kPartitions = 5,
  kUseSpmd = 6,
  kAssignment = 9,
  kMayShardResults = 12,
  kMayShardParameters = 18
};
enum AssignmentField : uint8_t {
  kReplicaCount = 1,
  kComputationCount = 2,
  kComputations = 3,
  kDeviceIds = 1
};

IntList IntegersOf(std::string_view message, int number) {
  IntList all;
  wire::Reader reader;
  for (const wire::Stored& stored : FieldsOf(message, number))
    reader.Field(stored, all);
  return all;
}

}  // namespace

absl::StatusOr<Placement> ReadPlacement(std::string_view options,
                                        const Client& client) {
  const std::string_view build = FieldOf(options, kBuildOptions).bytes;
  const auto count = [&](BuildField field) {
    return static_cast<int64_t>(
        std::clamp<uint64_t>(FieldOf(build, field).integer, 1, INT32_MAX));
  };
  Placement placement = {count(kReplicas), count(kPartitions)};
  const int64_t devices = placement.replicas * placement.partitions;
  XL_REQUIRE(devices <= std::ssize(client.devices), "the program spans ",
             devices, " devices, and there are ", client.devices.size());
  if (FieldOf(options, kIsPortable).integer != 0 && devices == 1)
    return placement;
  IntList ids = Sequence(devices);
  if (devices == 1) ids[0] = client.addressable_devices[0]->id;
  const std::vector<wire::Stored> by_partition =
      FieldsOf(FieldOf(build, kAssignment).bytes, kComputations);
  for (size_t p = 0; p < by_partition.size(); ++p) {
    const IntList by_replica = IntegersOf(by_partition[p].bytes, kDeviceIds);
    XL_REQUIRE(std::ssize(by_partition) == placement.partitions &&
                   std::ssize(by_replica) == placement.replicas,
               "the assignment of devices does not fit the program's counts");
    for (size_t r = 0; r < by_replica.size(); ++r)
      ids[r * by_partition.size() + p] = by_replica[r];
  }
  std::set<int64_t> seen;
  for (int i = 0; i < devices; ++i) {
    XL_REQUIRE(ids[i] >= 0 && ids[i] < std::ssize(client.devices),
               "the program is for device ", ids[i], ", which does not exist");
    XL_REQUIRE(seen.insert(ids[i]).second, "the program is for device ", ids[i],
               " twice");
    DeviceHandle* device =
        placement.devices.emplace_back(client.devices[ids[i]]);
    if (!device->is_addressable) continue;
    placement.addressable.push_back(device);
    placement.logical_ids.push_back(
        {static_cast<int>(i / placement.partitions),
         static_cast<int>(i % placement.partitions)});
  }
  return placement;
}

std::string AssignmentProto(const Placement& placement) {
  if (placement.devices.empty()) return "";
  std::string proto = Field(kReplicaCount, placement.replicas) +
                      Field(kComputationCount, placement.partitions);
  for (int64_t p = 0; p < placement.partitions; ++p) {
    std::string ids;
    for (int64_t r = 0; r < placement.replicas; ++r)
      ids += Field(kDeviceIds,
                   placement.devices[r * placement.partitions + p]->id);
    proto += Field(kComputations, ids);
  }
  return proto;
}

absl::Status PlaceModule(HloModule& module, std::string_view options,
                         const Placement& placement) {
  if (placement.devices.size() <= 1) return absl::OkStatus();
  const std::string_view build = FieldOf(options, kBuildOptions).bytes;
  for (const auto& [field, key] :
       {std::pair(kMayShardResults,
                  &attr::kAllowSpmdShardingPropagationToOutput),
        {kMayShardParameters,
         &attr::kAllowSpmdShardingPropagationToParameters}}) {
    if (const IntList flags = IntegersOf(build, field); !flags.empty())
      module.mutable_attributes().Set(*key,
                                      BoolList(flags.begin(), flags.end()));
  }
  return PrepareForDevices(module, {placement.replicas, placement.partitions,
                                    FieldOf(build, kUseSpmd).integer != 0})
      .status();
}

std::string ShardingProto(const Sharding& sharding) {
  constexpr int kType = 1, kTiles = 3, kDevices = 4, kLastIsReplicated = 6,
                kLastDimensions = 8;
  const auto type = [](Sharding::Kind kind) -> int64_t {
    using enum Sharding::Kind;
    return kind == kTiled       ? 3
           : kind == kManual    ? 4
           : kind == kUnreduced ? 6
                                : 0;
  };
  std::string proto = Field(kType, type(sharding.kind));
  for (const int64_t size : sharding.tiles.dimensions)
    proto += Field(kTiles, size);
  for (const int64_t device : sharding.tiles.devices)
    proto += Field(kDevices, device);
  if (sharding.last_tile_dim_replicate) proto += Field(kLastIsReplicated, 1);
  for (const Sharding::Kind kind : sharding.last_tile_dims)
    proto += Field(kLastDimensions, type(kind));
  return proto;
}

}  // namespace xla_lite::pjrt
