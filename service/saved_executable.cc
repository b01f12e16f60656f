#include "service/saved_executable.h"

#include <memory>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/strings/str_cat.h"
#include "cpu/executable/loader.h"
#include "gpu/runtime/cuda/cuda_device.h"
#include "gpu/runtime/gpu_executable.h"
#include "service/format/saved_program.h"
#include "service/memory_limit.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/host.h"
#include "xla_lite/support/guarded.h"

namespace xla_lite {

namespace {

absl::StatusOr<std::unique_ptr<Executable>> Instantiate(
    const saved::File& file, const RuntimeOptions& options) {
  XL_ASSIGN_OR_RETURN(saved::Program program, saved::DecodeProgram(file));
  if (auto* binary = std::get_if<cpu::Binary>(&program))
    return cpu::Load(std::move(*binary), Host(options));
  if (file.options.platform == Platform::kGpuSimulator)
    return absl::FailedPreconditionError(
        "the code is for the GPU simulator, which needs LLVM");
  XL_ASSIGN_OR_RETURN(auto device, gpu::CreateCudaDevice());
  return gpu::Load(std::get<gpu::Program>(std::move(program)),
                   std::move(device), options.rng_seed);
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
