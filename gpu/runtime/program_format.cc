#include "gpu/runtime/program_format.h"

#include <string>
#include <string_view>

#include "gpu/runtime/program_records.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/program_checks.h"
#include "xla_lite/runtime/serialization.h"

namespace xla_lite::gpu {

constexpr int kFieldOfGpu = 2;

std::string EncodeProgram(const Program& program) {
  return Serialize(program, kFieldOfGpu);
}

absl::StatusOr<Program> DecodeProgram(std::string_view bytes) {
  XL_ASSIGN_OR_RETURN(Program program,
                      Deserialize<Program>(bytes, kFieldOfGpu));
  XL_RETURN_IF_ERROR(CheckSignature(
      program.parameter_shapes, program.result_shape, program.donated_buffers,
      program.takes_rng_counter, program.arena_bytes));
  return program;
}

}  // namespace xla_lite::gpu
