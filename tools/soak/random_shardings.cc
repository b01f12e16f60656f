#include "tools/soak/random_shardings.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/testing/generator/choices.h"

namespace xla_lite::soak {
namespace {

// Each axis of the mesh cuts some dimension, or none.
Sharding DrawSharding(const Shape& shape, const IntList& mesh,
                      generator::Choices& choose) {
  const int64_t rank = shape.rank();
  IntList owners(mesh.size());
  Sharding sharding = {.kind = Sharding::Kind::kTiled,
                       .tiles = {IntList(rank + 1, 1)},
                       .last_tile_dim_replicate = true};
  for (size_t axis = 0; axis < mesh.size(); ++axis) {
    owners[axis] = choose.OneIn(4) ? rank : choose.Below(rank);
    sharding.tiles.dimensions[owners[axis]] *= mesh[axis];
  }
  IntList order = choose.Permutation(std::ssize(mesh));
  std::ranges::stable_sort(order, {},
                           [&](int64_t axis) { return owners[axis]; });
  sharding.tiles.devices =
      choose.OneIn(8)
          ? choose.Permutation(Product(mesh))
          : ListDevices({sharding.tiles.dimensions, {}, mesh, order});
  return sharding;
}

}  // namespace

void DrawShardings(HloModule& module, uint64_t seed) {
  generator::Choices choose(seed * 3 + 1);
  const auto mesh =
      choose.OneOf<IntList>({{2}, {3}, {4}, {2, 2}, {2, 3}, {2, 2, 2}});
  module.mutable_attributes()
      .Set(attr::kNumPartitions, Product(mesh))
      .Set(attr::kAllowSpmdShardingPropagationToOutput, {!choose.OneIn(4)});
  const int64_t rarity = choose.OneOf({1, 3, 10});
  for (const HloComputation* computation : module.NonFusionPostOrder()) {
    for (HloInstruction* op : computation->Instructions()) {
      const bool is_argument =
          computation->IsEntry() && op->opcode() == HloOpcode::kParameter;
      if (op->shape().rank() > 0 && (is_argument || choose.OneIn(rarity)))
        op->Set(attr::kSharding, DrawSharding(op->shape(), mesh, choose));
    }
  }
}

}  // namespace xla_lite::soak
