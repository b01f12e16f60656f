#include "xla_lite/proto/annotation_codec.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/opcode_table.h"
#include "xla_lite/ir/record_fields.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/well_formed.h"
#include "xla_lite/proto/codec.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {

namespace {

template <typename Record>
void TransferRecord(Codec codec, Record& record) {
  VisitFields(record, [&]<typename T>(std::string_view name, T& field) {
    if constexpr (std::is_same_v<T, std::string>) {
      if (name.ends_with("_payload")) return codec.Payload(name, field);
    }
    codec.Field(name, field);
  });
}

void StoreOrigin(Codec codec, const OriginalValue& origin, ShapeIndex& path) {
  if (origin.kind == OriginalValue::Kind::kTuple) {
    path.push_back(0);
    for (const OriginalValue& element : origin.elements) {
      StoreOrigin(codec, element, path);
      ++path.back();
    }
    path.pop_back();
    return;
  }
  const Codec leaf = codec.Element("elements", codec.Size("elements"));
  leaf.Field("shape_index", path);
  if (origin.kind != OriginalValue::Kind::kArray) return;
  leaf.Store("original_array.instruction_name", origin.instruction);
  leaf.Store("original_array.shape_index", origin.index);
}

// Only the leaves are listed, so the indices that they skip are empty tuples.
void LoadOrigin(Codec codec, OriginalValue& origin) {
  constexpr int64_t kMaxEmptyTuples = 256;
  int64_t skipped = 0;
  origin.kind = OriginalValue::Kind::kTuple;
  for (int i = 0; i < codec.Size("elements"); ++i) {
    const Codec leaf = codec.Element("elements", i);
    const auto path = leaf.Load<ShapeIndex>("shape_index");
    OriginalValue* node = &origin;
    for (const int64_t index : path) {
      const int64_t size = std::ssize(node->elements);
      if (std::ssize(path) > kMaxTupleDepth || index < 0 ||
          index - size > kMaxEmptyTuples - skipped) {
        return codec.Fail("its original value has an impossible index");
      }
      if (index >= size) {
        skipped += index - size;
        node->elements.resize(index + 1, {.kind = OriginalValue::Kind::kTuple});
      }
      node = &node->elements[index];
    }
    node->kind = leaf.Has("original_array") ? OriginalValue::Kind::kArray
                                            : OriginalValue::Kind::kUnknown;
    leaf.Field("original_array.instruction_name", node->instruction);
    leaf.Field("original_array.shape_index", node->index);
  }
}

// Protos spell out the identity permutation.
void TransferIota(Codec codec, std::string_view dimensions,
                  std::string_view permutation, DeviceArray& array) {
  codec.Field(dimensions, array.iota_dimensions);
  const IntList identity = Sequence(std::ssize(array.iota_dimensions));
  if (array.iota_permutation.empty()) array.iota_permutation = identity;
  codec.Field(permutation, array.iota_permutation);
  if (array.iota_permutation == identity) array.iota_permutation.clear();
}

void TransferMesh(Codec codec, Mesh& mesh) {
  DeviceArray& array = mesh.devices;
  if (codec.reading()) array.dimensions.resize(codec.Size("axes"));
  auto size = array.dimensions.begin();
  codec.Each("axes", mesh.axis_names, [&](Codec axis, std::string& name) {
    axis.Field("name", name);
    axis.Field("size", *size++);
  });
  codec.Field("device_ids", array.devices);
  if (codec.Has("iota_transform") || !array.iota_dimensions.empty()) {
    TransferIota(codec.Child("iota_transform"), "reshape_dims",
                 "transpose_perm", array);
  }
}

void TransferAxes(Codec codec, std::string_view path,
                  std::vector<MeshAxis>& axes) {
  codec.Each(path, axes, [](Codec c, MeshAxis& axis) {
    c.Field("mesh_axis_index", axis.index);
    if (!c.Has("sub_axis_info") && axis.size == 0) return;
    c.Field("sub_axis_info.pre_size", axis.pre_size);
    c.Field("sub_axis_info.size", axis.size);
  });
}

void TransferNamed(Codec codec, NamedSharding& named) {
  TransferMesh(codec.Child("mesh"), named.mesh);
  codec.Each("dim_shardings", named.dimensions,
             [](Codec c, NamedSharding::Dimension& dimension) {
               bool closed = !dimension.open;
               TransferAxes(c, "axes", dimension.axes);
               c.Field("is_closed", closed);
               dimension.open = !closed;
             });
  TransferAxes(codec, "replicated_axes", named.replicated);
  TransferAxes(codec, "unreduced_axes", named.unreduced);
  TransferAxes(codec, "manual_axes", named.manual);
  codec.Enum(
      codec.Has("old_reduction_op") ? "old_reduction_op" : "reduction_op",
      named.reduction, EnumNames(named.reduction).size());
}

void TransferUnnamed(Codec codec, Sharding& sharding) {
  using enum Sharding::Kind;
  constexpr int kKindCount = static_cast<int>(kNamed);
  codec.Enum("type", sharding.kind, kKindCount);
  if (sharding.kind == kTuple) {
    codec.Each("tuple_shardings", sharding.elements,
               [](Codec c, Sharding& element) {
                 Transfer(c, element);
                 if (element.kind == kTuple)
                   c.Fail("a tuple sharding must be flat");
               });
  } else if (sharding.kind == kMaximal) {
    IntList devices = {sharding.device};
    if (!codec.reading()) codec.Store("tile_assignment_dimensions", IntList{1});
    codec.Field("tile_assignment_devices", devices);
    if (devices.size() != 1)
      return codec.Fail("a maximal sharding must have one device");
    sharding.device = devices[0];
  } else if (sharding.kind == kTiled) {
    codec.Field("tile_assignment_dimensions", sharding.tiles.dimensions);
    codec.Field("tile_assignment_devices", sharding.tiles.devices);
    TransferIota(codec, "iota_reshape_dims", "iota_transpose_perm",
                 sharding.tiles);
    codec.Field("replicate_on_last_tile_dim", sharding.last_tile_dim_replicate);
    codec.Enums("last_tile_dims", sharding.last_tile_dims, kKindCount);
    if (std::ranges::any_of(sharding.last_tile_dims, [](Sharding::Kind kind) {
          return EnumName(kind).empty();
        })) {
      codec.Fail("a sharding has an impossible kind in last_tile_dims");
    }
  }
  if (codec.Has("is_shard_group") || sharding.group != Sharding::Group::kNone) {
    if (!codec.reading()) codec.Store("is_shard_group", true);
    int64_t like = sharding.group == Sharding::Group::kShardLike ? 1 : 0;
    codec.Field("shard_group_type", like);
    codec.Field("shard_group_id", sharding.group_id);
    sharding.group =
        like != 0 ? Sharding::Group::kShardLike : Sharding::Group::kShardAs;
  }
}

}  // namespace

void Transfer(Codec codec, OpMetadata& metadata) {
  TransferRecord(codec, metadata);
}

void Transfer(Codec codec, StackFrameTables& tables) {
  codec.Field("file_names", tables.file_names);
  codec.Field("function_names", tables.function_names);
  codec.Each("file_locations", tables.locations,
             TransferRecord<StackFrameTables::Location>);
  codec.Each("stack_frames", tables.frames,
             [](Codec c, StackFrameTables::Frame& frame) {
               TransferRecord(c, frame);
               if (c.reading() && (frame.parent_frame_id < 0 ||
                                   frame.parent_frame_id > INT32_MAX)) {
                 c.Fail("a stack frame's parent has an impossible id");
               }
             });
}

void Transfer(Codec codec, OriginalValue& origin) {
  bool synthetic = origin.kind == OriginalValue::Kind::kSyntheticCall;
  codec.Field("is_synthetic_call", synthetic);
  if (codec.Has("call_hierarchy")) origin.call_hierarchy.emplace();
  if (origin.call_hierarchy)
    codec.Field("call_hierarchy", *origin.call_hierarchy);
  if (synthetic) {
    origin.kind = OriginalValue::Kind::kSyntheticCall;
  } else if (codec.reading()) {
    LoadOrigin(codec, origin);
  } else {
    ShapeIndex path;
    StoreOrigin(codec, origin, path);
  }
}

void Transfer(Codec codec, Sharding& sharding) {
  if (codec.Has("named_sharding")) {
    sharding.kind = Sharding::Kind::kNamed;
    sharding.named.emplace();
  }
  if (sharding.named) {
    codec = codec.Child("named_sharding");
    TransferNamed(codec, *sharding.named);
  } else {
    TransferUnnamed(codec, sharding);
  }
  codec.Each("metadata", sharding.metadata, TransferRecord<OpMetadata>);
  codec.Check(CheckSharding(sharding));
}

void TransferReplicaGroups(Codec instruction, ReplicaGroups& groups) {
  using enum ReplicaGroups::Form;
  constexpr std::string_view kMeshPath = "mesh_axes_replica_group_list";
  constexpr std::string_view kOldIotaPath =
      "collective_device_list.iota_replica_group_list";
  // Every version of XLA reads a list from the instruction itself.
  std::string_view list_path = "replica_groups";
  std::string_view iota_path = "iota_collective_device_list";
  if (instruction.Has("collective_device_list")) {
    if (!instruction.Has(list_path))
      list_path = "collective_device_list.replica_groups";
    if (instruction.Has(kOldIotaPath)) iota_path = kOldIotaPath;
  }
  if (instruction.Has(iota_path)) groups.form = kIota;
  if (instruction.Has(kMeshPath)) groups.form = kMesh;

  if (groups.form == kList) {
    instruction.Each(list_path, groups.groups, [](Codec c, IntList& group) {
      c.Field("replica_ids", group);
    });
  } else if (groups.form == kIota) {
    const Codec iota = instruction.Child(iota_path);
    groups.iota.dimensions.resize(2);
    iota.Field("num_replica_groups", groups.iota.dimensions[0]);
    iota.Field("num_devices_per_group", groups.iota.dimensions[1]);
    TransferIota(iota, "iota_reshape_dims", "iota_transpose_perm", groups.iota);
  } else {
    TransferMesh(instruction.Child(kMeshPath).Child("mesh"), groups.mesh);
    TransferAxes(instruction.Child(kMeshPath), "axes", groups.axes);
  }
  instruction.Check(CheckReplicaGroups(groups));
}

}  // namespace xla_lite
