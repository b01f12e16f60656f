#ifndef XLA_LITE_PASSES_SPMD_SPMD_PARTITIONER_H_
#define XLA_LITE_PASSES_SPMD_SPMD_PARTITIONER_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

struct PartitionOptions {
  // If set, it gets a line for each place where an operation has no rule for
  // how its operand is cut.
  std::vector<std::string>* gathered = nullptr;

  void AddFlags(FlagParser&) {}
};

// `spmd-partitioning`: after `sharding-propagation`, turns a module on whole
// arrays into the one that each partition runs on its shards.
//
//   x = f32[8] parameter(0), sharding={devices=[2]0,1}
//   y = f32[] reduce(x, zero), to_apply=add, sharding={replicated}
//     =>
//   x = f32[4] parameter(0)
//   partial = f32[] reduce(x, zero), to_apply=add
//   y = f32[] all-reduce(partial), to_apply=add
//
// An operation with no rule (sharding_rule.h) for a dimension that is cut gets
// that dimension whole. SpreadOf (spread.h) tells how the result is to be run.
absl::StatusOr<bool> PartitionModule(HloModule& module,
                                     const PartitionOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_SPMD_PARTITIONER_H_
