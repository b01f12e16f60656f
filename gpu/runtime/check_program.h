#ifndef XLA_LITE_GPU_RUNTIME_CHECK_PROGRAM_H_
#define XLA_LITE_GPU_RUNTIME_CHECK_PROGRAM_H_

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "gpu/runtime/program.h"

namespace xla_lite::gpu {

// Fails if a command names a kernel or memory that the program does not have.
absl::Status CheckProgram(const Program& program);

// Each command, with those nested in it.
void ForEachCommand(const CommandList& commands,
                    absl::FunctionRef<void(const Command&)> visit);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_CHECK_PROGRAM_H_
