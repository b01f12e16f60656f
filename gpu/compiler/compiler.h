#ifndef XLA_LITE_GPU_COMPILER_COMPILER_H_
#define XLA_LITE_GPU_COMPILER_COMPILER_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "gpu/runtime/program.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite::gpu {

struct CompilerOptions {
  PipelineOptions pipeline;
  // "sm_80", which empty means too, or "sm_90".
  std::string architecture;
  // Whether to run ptxas, for the cubins and for each kernel's registers and
  // spills. The simulator needs neither.
  bool assemble = true;
  bool is_plain = false;  // See GpuTarget.
};

// Compiles a verified module, on the threads of `pool`. It needs no GPU.
absl::StatusOr<Program> Compile(std::unique_ptr<HloModule> module,
                                const CompilerOptions& options,
                                ThreadPool& pool);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_COMPILER_COMPILER_H_
