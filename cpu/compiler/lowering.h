#ifndef XLA_LITE_CPU_COMPILER_LOWERING_H_
#define XLA_LITE_CPU_COMPILER_LOWERING_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "cpu/emitters/control_flow.h"
#include "cpu/emitters/kernel_plan.h"
#include "cpu/executable/cpu_executable.h"
#include "cpu/executable/program.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/memory/buffer_assignment.h"

namespace xla_lite::cpu {

// A program that lacks only its generated code. It refers to the module.
struct LoweredModule {
  Program program;
  std::vector<Literal> constants;
  // The functions to generate, in the order of their numbers.
  std::vector<KernelPlan> kernels;
  std::vector<const HloComputation*> comparators;
  Block control_flow;  // If the program has any.
  StepDescriptions descriptions;
};

// Schedules an optimized module and assigns its buffers. The limit counts the
// kernels' scratch too.
absl::StatusOr<BufferAssignment> PlanCpuMemory(
    HloModule& module, const CpuTarget& target, int threads,
    std::optional<int64_t> memory_limit);

// For a profile, every kernel becomes a step, which can be timed. `quickly`
// lets a small program do without generated code.
absl::StatusOr<LoweredModule> Lower(const HloModule& module,
                                    const BufferAssignment& buffers,
                                    const CpuTarget& target,
                                    bool for_profile = false,
                                    bool quickly = false);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_COMPILER_LOWERING_H_
