#ifndef XLA_LITE_PASSES_SPMD_TILING_H_
#define XLA_LITE_PASSES_SPMD_TILING_H_

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// Shardings in the one form that propagation and partitioning work on.
//
// An axis gives each partition a coordinate, and has a prime size. Meshes,
// their parts and HLO's arrays of devices, in any order, all split into such
// axes, and two that give the same coordinates are the same axis. So shardings
// compare as lists of numbers, however they were written.

using Axes = IntList;  // From major to minor.

// How one array is spread. A dimension of size n over k coordinates has shards
// of ceil(n / k). Past the array's end they hold anything.
struct Tiling {
  std::vector<Axes> dimensions;
  // Along these, each device has an array of its own, as in a `shard_map`.
  Axes manual;
  // Along these, the array is the sum of what the devices hold.
  Axes unreduced;

  // Devices that agree on all of these hold the same data.
  Axes AllAxes() const;

  bool operator==(const Tiling&) const = default;
};

// What a `sharding` attribute says of one array.
struct Annotation {
  Tiling tiling;
  std::vector<bool> is_open;  // Whether propagation may add to a dimension.
  Axes replicated;            // What it may not add.
};

// The axes that are known, for one count of partitions.
class DeviceAxes {
 public:
  explicit DeviceAxes(int64_t partitions) : partitions_(partitions) {}

  int64_t partitions() const { return partitions_; }
  int64_t Size(IntSpan axes) const;
  // By partition, its place in the row-major order of `axes`.
  IntList Coordinates(IntSpan axes) const;
  // Whether all combinations of their coordinates occur equally often. Only
  // then can they be used together.
  bool AreIndependent(const Axes& axes);
  // The groups of partitions that differ only `along` these axes, and in those
  // that are in neither list.
  std::vector<IntList> Groups(const Axes& along, const Axes& fixed) const;
  // All of the longer list, and what the other adds to it.
  Axes Union(Axes a, Axes b);
  // The longest start of `axes` that splits no axis of a mesh.
  Axes WholeMeshAxes(const Axes& axes) const;

  IntList ShardSizes(const Shape& whole, const Tiling& tiling) const;

  // One for each leaf of `shape`. Without a sharding, all is open.
  absl::StatusOr<std::vector<Annotation>> Read(const Sharding* sharding,
                                               const Shape& shape);
  // The same for an instruction, with its place in an error.
  absl::StatusOr<std::vector<Annotation>> Read(const HloInstruction& op);
  Sharding Write(absl::Span<const Tiling> leaves, const Shape& shape) const;

 private:
  Axes Split(const IntList& coordinates, int64_t size);
  absl::StatusOr<Annotation> ReadLeaf(const Sharding& sharding, int64_t rank);
  absl::StatusOr<Annotation> ReadTiles(const Sharding& sharding, int64_t rank);
  absl::StatusOr<Annotation> ReadNamed(const NamedSharding& sharding,
                                       int64_t rank);
  absl::StatusOr<IntList> CheckedDevices(const DeviceArray& array) const;
  Sharding WriteLeaf(const Tiling& tiling) const;

  int64_t partitions_;
  IntList sizes_;
  std::vector<IntList> coordinates_;
  std::map<IntList, int64_t> by_coordinates_;
  std::map<Axes, bool> independence_;
  std::set<Axes> mesh_axes_;
};

// `axes` without those in `others`.
Axes Without(Axes axes, IntSpan others);
// How many axes two lists start with in common.
int64_t CommonLength(IntSpan a, IntSpan b);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_TILING_H_
