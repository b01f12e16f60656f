#ifndef XLA_LITE_STABLEHLO_SHARDINGS_H_
#define XLA_LITE_STABLEHLO_SHARDINGS_H_

#include <optional>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "stablehlo/settings.h"
#include "xla_lite/ir/carried_attributes.h"

namespace xla_lite::stablehlo {

// Turns what a module says about devices into HLO's terms.
class ShardingReader {
 public:
  // For an `sdy.mesh`.
  void AddMesh(const Operation& op);
  void AddMesh(std::string_view name, const Attribute* mesh) {
    meshes_[name] = mesh;
  }

  // From `#sdy.sharding<...>`, or from a string that is one in HLO's syntax.
  absl::StatusOr<Sharding> Read(const Attribute& sharding) const;
  // The same, with the axes of `#sdy<manual_axes{...}>` as its manual ones.
  absl::StatusOr<Sharding> ReadManual(const Attribute& sharding,
                                      const Attribute* axes) const;
  // What marks the call of a manual computation, from one of those.
  static std::optional<Sharding> OfManualBody(const Sharding& crossing);

  // From `#stablehlo.replica_group_mesh_axes<...>`.
  absl::StatusOr<ReplicaGroups> ReadGroups(const Attribute& groups) const;

 private:
  absl::StatusOr<Mesh> ReadMesh(const Attribute* mesh) const;

  absl::flat_hash_map<std::string_view, const Attribute*> meshes_;
};

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_SHARDINGS_H_
