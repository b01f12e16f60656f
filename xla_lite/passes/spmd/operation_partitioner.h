#ifndef XLA_LITE_PASSES_SPMD_OPERATION_PARTITIONER_H_
#define XLA_LITE_PASSES_SPMD_OPERATION_PARTITIONER_H_

#include <vector>

#include "xla_lite/ir/instruction.h"
#include "xla_lite/passes/spmd/shard_builder.h"
#include "xla_lite/passes/spmd/sharding_rule.h"
#include "xla_lite/passes/spmd/tiling.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

// Partitions one operation that has a ShardingRule.

// Which axes cut each factor, and so how each of the rule's arrays must be cut.
struct Division {
  std::vector<Axes> by_factor;
  std::vector<Tiling> arrays;
};

// The division that costs least in moved bytes and in work. `tilings` are those
// that the operands have, and then those that the results are to have.
Division ChooseDivision(const HloInstruction& op, const ShardingRule& rule,
                        const std::vector<Tiling>& tilings,
                        ShardBuilder& shards);

// Builds this device's part of `op`, on operands that are cut as `division`
// says. Gives each array of the result, which may be a partial sum.
std::vector<Shard> BuildDivided(const HloInstruction& op,
                                const ShardingRule& rule,
                                const Division& division, Instructions operands,
                                ShardBuilder& shards);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_OPERATION_PARTITIONER_H_
