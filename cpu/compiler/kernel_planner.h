#ifndef XLA_LITE_CPU_COMPILER_KERNEL_PLANNER_H_
#define XLA_LITE_CPU_COMPILER_KERNEL_PLANNER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "cpu/emitters/kernel_plan.h"
#include "cpu/executable/program.h"
#include "xla_lite/analysis/alike.h"
#include "xla_lite/analysis/indexing/loop_nest.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::cpu {

// Plans the kernel for each instruction that computes. Fusions that do the same
// thing share one generated function.
class KernelPlanner {
 public:
  explicit KernelPlanner(const CpuTarget& target) : target_(target) {}

  // The number of a kernel, whose buffers are the arrays of the instruction's
  // operands and result. Those that `streamed` lists may be written around the
  // caches.
  absl::StatusOr<int64_t> KernelFor(const HloInstruction& instruction,
                                    IntSpan streamed = {});

  // The loops of a kLoop or kInput fusion, or of an equal one.
  absl::StatusOr<const LoopNest*> NestOf(const HloInstruction& fusion);

  int64_t Add(KernelSpec kernel);

  const std::vector<KernelSpec>& kernels() const { return kernels_; }
  // What is still to be generated.
  const std::vector<KernelPlan>& functions() const { return functions_; }

 private:
  struct Entry {
    LoopNest nest;
    // By the rows that were asked for, with 0 for any, and the streamed
    // buffers.
    absl::flat_hash_map<std::pair<int64_t, IntList>, int64_t> kernels;
  };

  template <typename Plan>
  absl::StatusOr<int64_t> AddIfPlanned(absl::StatusOr<Plan> plan);
  absl::StatusOr<Entry*> EntryFor(const HloInstruction& fusion);
  absl::StatusOr<int64_t> Generate(const HloInstruction& fusion,
                                   std::optional<int64_t> rows,
                                   const IntList& streamed);
  absl::StatusOr<int64_t> MakeRowGroup(const HloInstruction& fusion,
                                       IntSpan streamed);

  CpuTarget target_;
  absl::flat_hash_map<const HloInstruction*, std::unique_ptr<Entry>, AlikeHash,
                      AlikeEqual>
      distinct_;
  absl::flat_hash_map<const HloInstruction*, Entry*> entries_;
  std::vector<KernelSpec> kernels_;
  std::vector<KernelPlan> functions_;
};

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_COMPILER_KERNEL_PLANNER_H_
