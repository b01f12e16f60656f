#ifndef XLA_LITE_GPU_COMPILER_ASSEMBLER_H_
#define XLA_LITE_GPU_COMPILER_ASSEMBLER_H_

#include "absl/status/status.h"
#include "gpu/runtime/program.h"
#include "xla_lite/target/gpu_target.h"

namespace xla_lite::gpu {

// Runs ptxas on a module's PTX. Sets its cubin, and the registers, spills and
// shared memory of each kernel.
absl::Status Assemble(Module& module, const GpuTarget& device);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_COMPILER_ASSEMBLER_H_
