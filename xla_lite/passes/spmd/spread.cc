#include "xla_lite/passes/spmd/spread.h"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/spmd/tiling.h"

namespace xla_lite {
namespace {

const std::string* WholeSizes(const HloModule& module) {
  for (const auto& [key, value] :
       module.attributes().Get(attr::kFrontendAttributes)) {
    if (key == kWholeSizesAttribute) return &value;
  }
  return nullptr;
}

// `sizes` is null unless the module is partitioned.
absl::Status AddArrays(const HloInstruction& port, DeviceAxes& axes,
                       IntSpan* sizes, std::vector<ArraySpread>& all) {
  XL_ASSIGN_OR_RETURN(
      const std::vector<Annotation> annotations,
      sizes != nullptr ? axes.Read(port) : axes.Read(nullptr, port.shape()));
  auto annotation = annotations.begin();
  for (const Shape& shard : port.shape().WithoutLayouts().Leaves()) {
    const Tiling& tiling = annotation++->tiling;
    ArraySpread& array = all.emplace_back(
        shard, shard, axes.Write({tiling}, shard),
        std::vector<IntList>(axes.partitions()), !tiling.unreduced.empty());
    if (sizes != nullptr && shard.IsArray()) {
      array.whole =
          Shape(shard.element_type(), sizes->subspan(0, shard.rank()));
      sizes->remove_prefix(array.whole.rank());
      XL_REQUIRE(array.whole.rank() == shard.rank() &&
                     axes.ShardSizes(array.whole, tiling) == shard.dimensions(),
                 kWholeSizesAttribute, " does not fit the shards of '",
                 port.name(), "'");
    }
    for (int64_t d = 0; d < shard.rank(); ++d) {
      const IntList places = axes.Coordinates(tiling.dimensions[d]);
      for (size_t p = 0; p < places.size(); ++p)
        array.starts[p].push_back(places[p] * shard.dimension(d));
    }
  }
  return absl::OkStatus();
}

}  // namespace

bool IsPartitioned(const HloModule& module) {
  return WholeSizes(module) != nullptr;
}

absl::StatusOr<Spread> SpreadOf(const HloModule& module) {
  Spread spread = {module.attributes().Get(attr::kReplicaCount),
                   module.attributes().Get(attr::kNumPartitions),
                   IsPartitioned(module)};
  XL_REQUIRE(spread.replicas > 0 && spread.partitions > 0 &&
                 DeviceCount(module) <= kMaxDevices,
             "a program may span from 1 to ", kMaxDevices, " devices");
  IntList sizes;
  if (spread.is_partitioned) {
    for (const std::string_view size :
         absl::StrSplit(*WholeSizes(module), ',', absl::SkipEmpty()))
      XL_REQUIRE(
          absl::SimpleAtoi(size, &sizes.emplace_back()) && sizes.back() >= 0,
          "expected sizes in ", kWholeSizesAttribute);
  }
  IntSpan rest = sizes;
  IntSpan* next = spread.is_partitioned ? &rest : nullptr;
  DeviceAxes axes(spread.partitions);
  for (const HloInstruction* parameter : module.entry()->parameters())
    XL_RETURN_IF_ERROR(AddArrays(*parameter, axes, next, spread.parameters));
  XL_RETURN_IF_ERROR(
      AddArrays(*module.entry()->root(), axes, next, spread.results));
  return spread;
}

}  // namespace xla_lite
