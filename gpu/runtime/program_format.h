#ifndef XLA_LITE_GPU_RUNTIME_PROGRAM_FORMAT_H_
#define XLA_LITE_GPU_RUNTIME_PROGRAM_FORMAT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "gpu/runtime/program.h"

namespace xla_lite::gpu {

// A `Program` of service/format/saved_executable.proto, for a GPU.
std::string EncodeProgram(const Program& program);

// DataLoss if it is damaged. GpuExecutable checks the commands.
absl::StatusOr<Program> DecodeProgram(std::string_view bytes);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_PROGRAM_FORMAT_H_
