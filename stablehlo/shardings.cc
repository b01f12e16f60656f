#include "stablehlo/shardings.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "parser/parser.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::stablehlo {
namespace {

int64_t IntegerOf(const Attribute* x) { return x == nullptr ? 0 : x->integer; }

absl::StatusOr<std::vector<MeshAxis>> ReadAxes(const Attribute* list,
                                               const Mesh& mesh) {
  std::vector<MeshAxis> axes;
  for (const Attribute* axis : ItemsOf(list)) {
    const Attribute* name =
        axis->kind == Attribute::Kind::kString ? axis : axis->Get("name");
    XL_REQUIRE(name != nullptr, "an axis has no name");
    const auto found = std::ranges::find(mesh.axis_names, name->text);
    XL_REQUIRE(found != mesh.axis_names.end(), "the mesh has no axis \"",
               absl::CHexEscape(name->text), "\"");
    const Attribute* part = axis->Get("sub_axis_info");
    axes.push_back({found - mesh.axis_names.begin(),
                    IntegerOf(FieldOf(part, "pre_size")),
                    IntegerOf(FieldOf(part, "size"))});
  }
  return axes;
}

}  // namespace

void ShardingReader::AddMesh(const Operation& op) {
  if (const Attribute* name = op.Get("sym_name"))
    meshes_[name->text] = op.Get("mesh");
}

absl::StatusOr<Mesh> ShardingReader::ReadMesh(const Attribute* given) const {
  if (given != nullptr && given->kind == Attribute::Kind::kString) {
    const auto found = meshes_.find(given->text);
    XL_REQUIRE(found != meshes_.end(), "there is no mesh @",
               absl::CHexEscape(given->text));
    given = found->second;
  }
  XL_REQUIRE(FieldOf(given, "axes") != nullptr, "expected a mesh");
  Mesh mesh;
  int64_t devices = 1;
  for (const Attribute* axis : given->Get("axes")->items) {
    const int64_t size = IntegerOf(axis->Get("size"));
    XL_REQUIRE(
        axis->Get("name") != nullptr && size > 0 && size <= INT32_MAX / devices,
        "an axis of a mesh lacks a name, or has a size that is out of range");
    devices *= size;
    mesh.axis_names.push_back(axis->Get("name")->text);
    mesh.devices.dimensions.push_back(size);
  }
  const Operation none;
  Settings settings(none);
  mesh.devices.devices =
      settings.Integers(given->Get("device_ids"), "device_ids");
  XL_RETURN_IF_ERROR(settings.status());
  XL_REQUIRE(mesh.devices.devices.empty() ||
                 std::ssize(mesh.devices.devices) == devices,
             "a mesh of ", devices, " devices lists ",
             mesh.devices.devices.size());
  return mesh;
}

absl::StatusOr<Sharding> ShardingReader::Read(const Attribute& given) const {
  if (given.kind == Attribute::Kind::kString) {
    if (given.text.empty()) return Sharding();
    if (!given.text.starts_with('{'))
      return absl::UnimplementedError(
          "its mhlo.sharding is a serialized proto, and only the text of one "
          "is supported");
    return ParseSharding(given.text);
  }
  NamedSharding named;
  XL_ASSIGN_OR_RETURN(named.mesh, ReadMesh(given.Get("mesh")));
  if (named.mesh.axis_names.empty()) {
    const IntList& devices = named.mesh.devices.devices;
    if (!devices.empty()) return Sharding{Sharding::Kind::kMaximal, devices[0]};
    const bool is_open = std::ranges::any_of(
        ItemsOf(given.Get("dimensions")),
        [](const Attribute* d) { return IntegerOf(d->Get("is_closed")) == 0; });
    return Sharding{is_open ? Sharding::Kind::kUnknown
                            : Sharding::Kind::kReplicated};
  }
  for (const Attribute* dimension : ItemsOf(given.Get("dimensions"))) {
    XL_ASSIGN_OR_RETURN(std::vector<MeshAxis> axes,
                        ReadAxes(dimension->Get("axes"), named.mesh));
    named.dimensions.push_back(
        {std::move(axes), IntegerOf(dimension->Get("is_closed")) == 0});
  }
  XL_ASSIGN_OR_RETURN(named.replicated,
                      ReadAxes(given.Get("replicated"), named.mesh));
  XL_ASSIGN_OR_RETURN(named.unreduced,
                      ReadAxes(given.Get("unreduced"), named.mesh));
  const int64_t reduction = IntegerOf(given.Get("reduction"));
  XL_REQUIRE(reduction >= 0 && reduction <= 2,
             "a sharding has an unknown reduction");
  named.reduction = static_cast<NamedSharding::Reduction>(reduction);
  return Sharding{.kind = Sharding::Kind::kNamed, .named = std::move(named)};
}

absl::StatusOr<Sharding> ShardingReader::ReadManual(
    const Attribute& given, const Attribute* axes) const {
  XL_ASSIGN_OR_RETURN(Sharding sharding, Read(given));
  if (sharding.named) {
    XL_ASSIGN_OR_RETURN(sharding.named->manual,
                        ReadAxes(FieldOf(axes, "axes"), sharding.named->mesh));
  }
  return sharding;
}

std::optional<Sharding> ShardingReader::OfManualBody(const Sharding& crossing) {
  if (!crossing.named || crossing.named->manual.empty()) return std::nullopt;
  return Sharding{.kind = Sharding::Kind::kNamed,
                  .named = NamedSharding{.mesh = crossing.named->mesh,
                                         .manual = crossing.named->manual}};
}

absl::StatusOr<ReplicaGroups> ShardingReader::ReadGroups(
    const Attribute& given) const {
  ReplicaGroups groups = {ReplicaGroups::Form::kMesh};
  XL_ASSIGN_OR_RETURN(groups.mesh, ReadMesh(given.Get("mesh")));
  XL_ASSIGN_OR_RETURN(groups.axes, ReadAxes(given.Get("axes"), groups.mesh));
  return groups;
}

}  // namespace xla_lite::stablehlo
