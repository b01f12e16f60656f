#include "service/saved_executable.h"

#include <memory>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "cpu/executable/binary_format.h"
#include "cpu/executable/loader.h"
#include "gpu/runtime/cuda/cuda_device.h"
#include "gpu/runtime/gpu_executable.h"
#include "gpu/runtime/program_format.h"
#include "service/format/saved_file.h"
#include "service/memory_limit.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/host.h"
#include "xla_lite/support/guarded.h"

namespace xla_lite {

namespace {

absl::StatusOr<std::unique_ptr<Executable>> Instantiate(
    const saved::File& file, const RuntimeOptions& options) {
  if (file.program_version < saved::kOldestProgramVersion ||
      file.program_version > saved::kProgramVersion) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the code is for version ", file.program_version,
        " of the runtime, and this is version ", saved::kProgramVersion));
  }
  if (file.options.platform == Platform::kCpu) {
    XL_ASSIGN_OR_RETURN(cpu::Binary binary, cpu::DecodeBinary(file.program));
    return cpu::Load(std::move(binary), Host(options));
  }
  if (file.options.platform == Platform::kGpuSimulator)
    return absl::FailedPreconditionError(
        "the code is for the GPU simulator, which needs LLVM");
  XL_ASSIGN_OR_RETURN(gpu::Program program, gpu::DecodeProgram(file.program));
  XL_ASSIGN_OR_RETURN(auto device, gpu::CreateCudaDevice());
  return gpu::Load(std::move(program), std::move(device), Host(options));
}

absl::StatusOr<std::shared_ptr<const Executable>> Open(
    std::string_view bytes, const RuntimeOptions& options) {
  XL_ASSIGN_OR_RETURN(const saved::File file, saved::DecodeFile(bytes));
  XL_ASSIGN_OR_RETURN(auto executable, Instantiate(file, options));
  if (const absl::Status fits = CheckMemoryLimit(*executable, file.options);
      !fits.ok()) {
    return absl::ResourceExhaustedError(
        absl::StrCat(fits.message(),
                     "\nnote: fewer threads need less, and Service::Load "
                     "compiles it again for these"));
  }
  return executable;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Executable>> LoadExecutable(
    std::string_view saved, const RuntimeOptions& options) {
  auto executable = Guarded([&] { return Open(saved, options); });
  if (!absl::IsFailedPrecondition(executable.status())) return executable;
  return absl::FailedPreconditionError(
      absl::StrCat(executable.status().message(),
                   "\nnote: Service::Load and hlo_runner can still open it, as "
                   "it carries its module"));
}

}  // namespace xla_lite
