#ifndef XLA_LITE_IR_DEVICE_GROUPS_H_
#define XLA_LITE_IR_DEVICE_GROUPS_H_

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Spells out the compact forms in which HLO names devices. All of these take
// time and memory in proportion to the devices, so check their count first.

// The most devices that one program may span.
inline constexpr int64_t kMaxDevices = 1 << 14;

// The devices of the array in row-major order.
IntList ListDevices(const DeviceArray& array);

// The coordinate along `axis` of each place in the mesh, in row-major order.
absl::StatusOr<IntList> CoordinatesAlong(const Mesh& mesh,
                                         const MeshAxis& axis);
int64_t AxisSize(const Mesh& mesh, const MeshAxis& axis);

// What the ids in a collective's groups or pairs stand for.
GroupMode GroupModeOf(const HloInstruction& collective);

// How many devices run the module. Partition p of replica r is device
// `r * num_partitions + p`.
int64_t DeviceCount(const HloModule& module);

// The devices that take part in a collective together, each group in the order
// of its data.
absl::StatusOr<std::vector<IntList>> DeviceGroups(
    const HloInstruction& collective);

// The same for the {source, target} of a collective-permute, a send or a recv.
absl::StatusOr<std::vector<IntList>> DevicePairs(
    const HloInstruction& transfer);

}  // namespace xla_lite

#endif  // XLA_LITE_IR_DEVICE_GROUPS_H_
