#include "xla_lite/passes/spmd/tiling.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {
namespace {

using Kind = Sharding::Kind;

Annotation Unsharded(int64_t rank, bool is_open) {
  return {{std::vector<Axes>(rank)}, std::vector<bool>(rank, is_open)};
}

}  // namespace

Axes Without(Axes axes, IntSpan others) {
  std::erase_if(axes, [&](int64_t axis) { return Contains(others, axis); });
  return axes;
}

int64_t CommonLength(IntSpan a, IntSpan b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

Axes Tiling::AllAxes() const {
  Axes all = Join(manual, unreduced);
  for (const Axes& axes : dimensions)
    all.insert(all.end(), axes.begin(), axes.end());
  return all;
}

int64_t DeviceAxes::Size(IntSpan axes) const {
  int64_t size = 1;
  for (const int64_t axis : axes)
    size = std::min(size * sizes_[axis], partitions_ + 1);
  return size;
}

IntList DeviceAxes::Coordinates(IntSpan axes) const {
  IntList places(partitions_);
  for (const int64_t axis : axes) {
    for (int64_t p = 0; p < partitions_; ++p)
      places[p] = places[p] * sizes_[axis] + coordinates_[axis][p];
  }
  return places;
}

bool DeviceAxes::AreIndependent(const Axes& axes) {
  const int64_t size = Size(axes);
  if (partitions_ % size != 0) return false;
  const auto [known, is_new] = independence_.try_emplace(axes, true);
  if (is_new) {
    IntList counts(size);
    for (const int64_t place : Coordinates(axes))
      known->second &= ++counts[place] <= partitions_ / size;
  }
  return known->second;
}

std::vector<IntList> DeviceAxes::Groups(const Axes& along,
                                        const Axes& fixed) const {
  const int64_t size = Size(along), copies = partitions_ / size / Size(fixed);
  const IntList places = Coordinates(Join(fixed, along));
  std::vector<IntList> groups(partitions_ / size, IntList(size));
  IntList seen(partitions_);
  for (int64_t p = 0; p < partitions_; ++p)
    groups[places[p] / size * copies + seen[places[p]]++][places[p] % size] = p;
  return groups;
}

Axes DeviceAxes::Union(Axes a, Axes b) {
  if (Size(a) < Size(b)) std::swap(a, b);
  for (const int64_t axis : b) {
    if (!Contains(a, axis) && AreIndependent(Join(a, {axis})))
      a.push_back(axis);
  }
  return a;
}

Axes DeviceAxes::WholeMeshAxes(const Axes& axes) const {
  if (mesh_axes_.empty()) return axes;
  auto end = axes.begin();
  for (auto next = end; next != axes.end();) {
    if (mesh_axes_.contains(Axes(end, ++next))) end = next;
  }
  return Axes(axes.begin(), end);
}

IntList DeviceAxes::ShardSizes(const Shape& whole, const Tiling& tiling) const {
  IntList sizes = whole.dimensions();
  for (size_t d = 0; d < sizes.size(); ++d)
    sizes[d] = CeilDiv(sizes[d], Size(tiling.dimensions[d]));
  return sizes;
}

Axes DeviceAxes::Split(const IntList& coordinates, int64_t size) {
  Axes axes;
  for (int64_t prime = 2; size > 1;) {
    if (size % prime != 0) {
      ++prime;
      continue;
    }
    size /= prime;
    IntList digits = coordinates;
    for (int64_t& digit : digits) digit = digit / size % prime;
    const auto [known, is_new] =
        by_coordinates_.try_emplace(digits, sizes_.size());
    axes.push_back(known->second);
    if (!is_new) continue;
    sizes_.push_back(prime);
    coordinates_.push_back(std::move(digits));
  }
  return axes;
}

absl::StatusOr<IntList> DeviceAxes::CheckedDevices(
    const DeviceArray& array) const {
  const int64_t count =
      Shape(PrimitiveType::kU8, array.dimensions).ElementCount();
  XL_REQUIRE(count == partitions_, "its sharding is for ", count,
             " devices, but num_partitions is ", partitions_);
  IntList devices = ListDevices(array);
  XL_REQUIRE(std::ssize(devices) == count && IsPermutation(devices),
             "its sharding must name each of the ", count, " partitions once");
  return devices;
}

absl::StatusOr<Annotation> DeviceAxes::ReadTiles(const Sharding& sharding,
                                                 int64_t rank) {
  XL_ASSIGN_OR_RETURN(const IntList devices, CheckedDevices(sharding.tiles));
  const IntList& sizes = sharding.tiles.dimensions;
  const IntList strides = RowMajorStrides(sizes),
                places = InversePermutation(devices);
  const int64_t tiled = std::ssize(sizes) - sharding.last_tile_dim_replicate -
                        std::ssize(sharding.last_tile_dims);
  Annotation read = Unsharded(rank, false);
  for (int64_t d = 0; d < tiled + std::ssize(sharding.last_tile_dims); ++d) {
    IntList coordinates = places;
    for (int64_t& place : coordinates) place = place / strides[d] % sizes[d];
    Axes axes = Split(coordinates, sizes[d]);
    if (d < tiled) {
      if (d < rank) read.tiling.dimensions[d] = std::move(axes);
    } else if (const Kind kind = sharding.last_tile_dims[d - tiled];
               kind != Kind::kReplicated) {
      Axes& list =
          kind == Kind::kManual ? read.tiling.manual : read.tiling.unreduced;
      list = Join(list, axes);
    }
  }
  return read;
}

absl::StatusOr<Annotation> DeviceAxes::ReadNamed(const NamedSharding& sharding,
                                                 int64_t rank) {
  const Mesh& mesh = sharding.mesh;
  Annotation read = Unsharded(rank, false);
  if (mesh.axis_names.empty() ||
      Shape(PrimitiveType::kU8, mesh.devices.dimensions).ElementCount() == 1)
    return read;
  XL_REQUIRE(sharding.unreduced.empty() ||
                 sharding.reduction == NamedSharding::Reduction::kSum,
             "only a sum may be left unreduced");
  XL_ASSIGN_OR_RETURN(const IntList devices, CheckedDevices(mesh.devices));
  const IntList places = InversePermutation(devices);
  const auto convert = [&](const std::vector<MeshAxis>& given, Axes& axes) {
    for (const MeshAxis& axis : given) {
      XL_ASSIGN_OR_RETURN(const IntList coordinates,
                          CoordinatesAlong(mesh, axis));
      const Axes parts = Split(Pick(coordinates, places), AxisSize(mesh, axis));
      if (axis.size == 0) mesh_axes_.insert(parts);
      axes = Join(axes, parts);
    }
    return absl::OkStatus();
  };
  for (int64_t d = 0; d < rank; ++d) {
    read.is_open[d] = d < std::ssize(sharding.dimensions)
                          ? sharding.dimensions[d].open
                          : !sharding.manual.empty();
    if (d < std::ssize(sharding.dimensions))
      XL_RETURN_IF_ERROR(
          convert(sharding.dimensions[d].axes, read.tiling.dimensions[d]));
  }
  XL_RETURN_IF_ERROR(convert(sharding.unreduced, read.tiling.unreduced));
  XL_REQUIRE(AreIndependent(read.tiling.AllAxes()),
             "its sharding uses an axis twice");
  XL_RETURN_IF_ERROR(convert(sharding.manual, read.tiling.manual));
  XL_REQUIRE(AreIndependent(read.tiling.manual),
             "its sharding has a manual axis twice");
  XL_RETURN_IF_ERROR(convert(sharding.replicated, read.replicated));
  return read;
}

absl::StatusOr<Annotation> DeviceAxes::ReadLeaf(const Sharding& sharding,
                                                int64_t rank) {
  if (sharding.kind == Kind::kTiled) return ReadTiles(sharding, rank);
  if (sharding.kind == Kind::kNamed) return ReadNamed(*sharding.named, rank);
  Annotation read = Unsharded(rank, sharding.kind == Kind::kUnknown);
  if (sharding.kind == Kind::kManual || sharding.kind == Kind::kUnreduced)
    (sharding.kind == Kind::kManual ? read.tiling.manual
                                    : read.tiling.unreduced) =
        Split(Sequence(partitions_), partitions_);
  return read;
}

absl::StatusOr<std::vector<Annotation>> DeviceAxes::Read(
    const Sharding* sharding, const Shape& shape) {
  std::vector<Annotation> leaves;
  const std::vector<Shape> arrays = shape.Leaves();
  for (const Shape& leaf : arrays) {
    if (sharding == nullptr) {
      leaves.push_back(Unsharded(leaf.rank(), true));
      continue;
    }
    // XLA gives an empty tuple a sharding too, which shifts the others.
    const bool is_tuple = sharding->kind == Kind::kTuple;
    XL_REQUIRE(
        !is_tuple || sharding->elements.size() == arrays.size(),
        "expected a sharding for each array, and none for an empty tuple");
    XL_ASSIGN_OR_RETURN(
        Annotation read,
        ReadLeaf(is_tuple ? sharding->elements[leaves.size()] : *sharding,
                 leaf.rank()));
    leaves.push_back(std::move(read));
  }
  return leaves;
}

absl::StatusOr<std::vector<Annotation>> DeviceAxes::Read(
    const HloInstruction& op) {
  auto read = Read(op.Has(attr::kSharding) ? &op.Get(attr::kSharding) : nullptr,
                   op.shape());
  if (read.ok()) return read;
  return ErrorAt(op, read.status().message());
}

Sharding DeviceAxes::WriteLeaf(const Tiling& tiling) const {
  if (tiling.AllAxes().empty()) return {};
  if (Size(tiling.manual) == partitions_) return {Kind::kManual};
  Sharding sharding = {Kind::kTiled};
  Axes all;
  const auto add = [&](const Axes& axes) {
    sharding.tiles.dimensions.push_back(Size(axes));
    all = Join(all, axes);
  };
  for (const Axes& axes : tiling.dimensions) add(axes);
  for (const Kind kind : {Kind::kManual, Kind::kUnreduced}) {
    const Axes& axes = kind == Kind::kManual ? tiling.manual : tiling.unreduced;
    if (axes.empty()) continue;
    add(axes);
    sharding.last_tile_dims.push_back(kind);
  }
  if (Size(all) < partitions_) {
    sharding.tiles.dimensions.push_back(partitions_ / Size(all));
    sharding.last_tile_dim_replicate = sharding.last_tile_dims.empty();
    if (!sharding.last_tile_dim_replicate)
      sharding.last_tile_dims.push_back(Kind::kReplicated);
  }
  const IntList places = Coordinates(all);
  sharding.tiles.devices = Sequence(partitions_);
  std::ranges::stable_sort(sharding.tiles.devices, {},
                           [&](int64_t p) { return places[p]; });
  return sharding;
}

Sharding DeviceAxes::Write(absl::Span<const Tiling> leaves,
                           const Shape& shape) const {
  if (!shape.IsTuple()) return WriteLeaf(leaves[0]);
  Sharding all = {leaves.empty() ? Kind::kReplicated : Kind::kTuple};
  for (const Tiling& leaf : leaves) all.elements.push_back(WriteLeaf(leaf));
  return all;
}

}  // namespace xla_lite
