#ifndef XLA_LITE_GPU_COMPILER_LOWERING_H_
#define XLA_LITE_GPU_COMPILER_LOWERING_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gpu/emitters/plan.h"
#include "gpu/runtime/program.h"
#include "xla_lite/memory/buffer_assignment.h"

namespace xla_lite::gpu {

// A kernel that a program launches, and that has no code yet.
struct PendingKernel {
  std::string name;
  std::shared_ptr<const KernelSource> source;
  // By buffer, whether it overlaps another in any launch.
  std::vector<bool> overlaps;
  int64_t scalar_count;
};

// A program without its modules. Module m is to have kernels[m]. It refers to
// the HLO module.
struct LoweredModule {
  Program program;
  std::vector<std::vector<PendingKernel>> kernels;
};

// Schedules an optimized module and assigns its buffers, with kernels' scratch.
absl::StatusOr<BufferAssignment> PlanGpuMemory(
    HloModule& module, const GpuTarget& device,
    std::optional<int64_t> memory_limit);

// Plans each instruction, once for all that are alike. The kernels are dealt
// out to at most `most_modules`, which can be generated at once.
absl::StatusOr<LoweredModule> Lower(const HloModule& module,
                                    const BufferAssignment& buffers,
                                    const GpuTarget& device, int most_modules);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_COMPILER_LOWERING_H_
