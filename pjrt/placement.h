#ifndef XLA_LITE_PJRT_PLACEMENT_H_
#define XLA_LITE_PJRT_PLACEMENT_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pjrt/c_api.h"
#include "pjrt/client.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::pjrt {

// The devices that a program is for.
struct Placement {
  int64_t replicas = 1;
  int64_t partitions = 1;
  // By replica, then by partition. Empty if the program is portable, and runs
  // wherever it is told to.
  std::vector<DeviceHandle*> devices;
  // Those of this process, with their places.
  std::vector<DeviceHandle*> addressable;
  std::vector<LogicalId> logical_ids;
};

// `options` is a CompileOptionsProto.
absl::StatusOr<Placement> ReadPlacement(std::string_view options,
                                        const Client& client);

// A DeviceAssignmentProto.
std::string AssignmentProto(const Placement& placement);

// Gives `module` the counts of its devices, and divides it among them.
absl::Status PlaceModule(HloModule& module, std::string_view options,
                         const Placement& placement);

// An OpSharding, for one of an ArraySpread.
std::string ShardingProto(const Sharding& sharding);

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_PLACEMENT_H_
