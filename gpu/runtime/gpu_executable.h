#ifndef XLA_LITE_GPU_RUNTIME_GPU_EXECUTABLE_H_
#define XLA_LITE_GPU_RUNTIME_GPU_EXECUTABLE_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/program.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite::gpu {

// A Program on a Device.
//
//   XL_ASSIGN_OR_RETURN(auto executable,
//                       GpuExecutable::Create(std::move(program), device));
//   XL_ASSIGN_OR_RETURN(Literal result, executable->Run(arguments));
//
// A run copies the arguments to the device, issues the commands, and copies the
// results back; it allocates nothing. Runs from several threads take turns,
// since they share one arena.
class GpuExecutable final : public Executable {
 public:
  // Loads the modules, allocates all memory and copies the constants. Fails if
  // a command names a kernel or memory that the program does not have.
  static absl::StatusOr<std::unique_ptr<GpuExecutable>> Create(
      Program program, std::shared_ptr<Device> device);
  ~GpuExecutable() override;

  int64_t temp_bytes() const override { return program_.arena_bytes; }
  std::vector<KernelReport> kernel_reports() const override;

  // Issues the commands again, on the arguments of the last run, and waits for
  // them. No array moves to or from the host, so this is what to time.
  absl::Status RunAgainOnDevice() const;

 private:
  GpuExecutable(Program program, std::shared_ptr<Device> device);

  absl::Status Load();
  absl::Status Allocate(Slice::Kind kind, int64_t bytes);
  absl::Status Check(const CommandList& commands) const;
  absl::Status Check(const Slice& slice) const;

  absl::Status Execute(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results,
                       const RunContext& context) const override;
  absl::Status Issue(const CommandList& commands) const;
  absl::Status Issue(const Launch& launch) const;
  absl::Status Issue(const Copy& copy) const;
  absl::Status Issue(const Fill& fill) const;
  absl::Status Issue(const Gemm& gemm) const;
  absl::Status Issue(const While& loop) const;
  absl::Status Issue(const Conditional& conditional) const;

  const std::vector<DeviceSpan>& buffers(Slice::Kind kind) const {
    return buffers_[static_cast<int>(kind)];
  }
  DeviceSpan Resolve(const Slice& slice) const;

  Program program_;
  const std::shared_ptr<Device> device_;
  std::vector<std::unique_ptr<LoadedModule>> modules_;
  // By Slice::Kind.
  std::vector<DeviceSpan> buffers_[4];

  mutable std::mutex mutex_;
  mutable bool has_arguments_ = false;
};

// The same as users see it: without the parameter for rng's counter.
absl::StatusOr<std::unique_ptr<Executable>> Load(
    Program program, std::shared_ptr<Device> device,
    std::optional<uint64_t> rng_seed);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_GPU_EXECUTABLE_H_
