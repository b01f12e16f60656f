#ifndef XLA_LITE_PASSES_SPMD_SHARDING_RULE_H_
#define XLA_LITE_PASSES_SPMD_SHARDING_RULE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/passes/spmd/tiling.h"

namespace xla_lite {

// Which dimensions of an operation's arrays can be cut together.
//
// The operation is seen as a nest of loops, called factors. Each dimension of
// an operand or result is made of some of them, as in an einsum:
//
//   dot       [i, k] [k, j] -> [i, j]      k is reduced
//   reshape   [i j] -> [i, j]
//
// To cut a factor is to cut it in all arrays that have it. A dimension with no
// factor must be whole. Propagation and partitioning share these rules, which
// are those of Shardy in outline.

struct Factor {
  enum class Kind : uint8_t {
    kParallel,
    kReduced,   // Each device gets a partial result.
    kIndexed,   // A gather or a scatter looks for its indices in each shard.
    kWindowed,  // A shard of the result reads past its shard of the operand.
    kWhole,     // It only fills up a dimension.
  };

  int64_t size;
  Kind kind = Kind::kParallel;
  bool must_be_even = false;  // Whether its shards must be full.
};

struct ShardingRule {
  using Dimensions = std::vector<IntList>;  // The factors of each, major first.

  std::vector<Factor> factors;
  // The operands, and then the leaves of the result.
  std::vector<Dimensions> arrays;
  // Whether each element only moves or is mapped, so that nothing is gained by
  // cutting operand and result differently.
  bool passes_through = false;
};

// Empty for an operation that needs all of its arrays whole, and for those on
// tuples, which have no arrays of their own.
std::optional<ShardingRule> ShardingRuleOf(const HloInstruction& op);

// By factor, the axes that `tiling` gives it in one of the rule's arrays, as
// far as they fit.
std::vector<Axes> AxesOfFactors(const ShardingRule& rule, size_t array,
                                const Tiling& tiling, const DeviceAxes& axes);
// The other way, for one dimension. A factor is cut only once those before it
// are cut entirely.
Axes AxesOfDimension(const ShardingRule& rule, const IntList& factors,
                     const std::vector<Axes>& by_factor,
                     const DeviceAxes& axes);

// The opcode of a computation that is one operation on its two parameters.
std::optional<HloOpcode> OperationOf(const HloComputation& reducer);

// Whether the result is a sum over devices if its first SummandCount operands
// are. The others are indices.
bool IsLinear(const HloInstruction& op);
int64_t SummandCount(const HloInstruction& op);

// Whether its result, which may be a tuple, has the arrays of its first
// operand.
bool HandsOn(const HloInstruction& op);

// For each element of a tuple, how many leaves come before it.
IntList LeafStarts(const Shape& tuple);

// Whether each device can make any part of it from nothing.
bool IsGenerated(const HloInstruction& op);

// The custom calls around a `shard_map`'s body.
bool EntersManual(const HloInstruction& op);
bool LeavesManual(const HloInstruction& op);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_SHARDING_RULE_H_
