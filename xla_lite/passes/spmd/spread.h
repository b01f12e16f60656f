#ifndef XLA_LITE_PASSES_SPMD_SPREAD_H_
#define XLA_LITE_PASSES_SPMD_SPREAD_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// How the arguments and results of a module lie on the devices that run it.

// One array, or a token.
struct ArraySpread {
  Shape whole;
  Shape shard;  // What each device has. It may reach past the whole's end.
  Sharding sharding;  // Replicated, tiled or manual.
  // By partition, where its shard starts in the whole.
  std::vector<IntList> starts;
  bool is_sum =
      false;  // Whether shards that start at one place are to be added.
};

struct Spread {
  int64_t replicas = 1;
  int64_t partitions = 1;
  // False if the devices' arrays are no parts of a whole that we know of. Each
  // `whole` is then the shard.
  bool is_partitioned = false;
  std::vector<ArraySpread> parameters;  // By leaf.
  std::vector<ArraySpread> results;
};

absl::StatusOr<Spread> SpreadOf(const HloModule& module);

// `spmd-partitioning` leaves a sharding on each parameter and on the root of
// the entry, and this frontend attribute on the module. It lists the whole
// sizes of their dimensions.
inline constexpr std::string_view kWholeSizesAttribute = "xla_lite.whole_sizes";
bool IsPartitioned(const HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_SPREAD_H_
