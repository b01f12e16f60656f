#ifndef XLA_LITE_GPU_RUNTIME_GPU_EXECUTABLE_H_
#define XLA_LITE_GPU_RUNTIME_GPU_EXECUTABLE_H_

#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/issuer.h"
#include "gpu/runtime/memory_pool.h"
#include "gpu/runtime/program.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/executable.h"
#include "xla_lite/runtime/host.h"

namespace xla_lite::gpu {

// A Program on a Device.
//
//   XL_ASSIGN_OR_RETURN(auto executable,
//                       GpuExecutable::Create(std::move(program), device));
//   XL_ASSIGN_OR_RETURN(Literal result, executable->Run(arguments));
//
// It holds only its code and constants. A run leases its arena from the
// device's pool, and Run and RunOnBuffers also their copies of arguments and
// results. Runs from several threads take turns.
class GpuExecutable final : public Executable {
 public:
  // Checks the program, loads its modules and copies its constants. `host` has
  // the targets of its custom calls, if it has any.
  static absl::StatusOr<std::unique_ptr<GpuExecutable>> Create(
      Program program, std::shared_ptr<Device> device,
      const Host* host = nullptr);

  int64_t temp_bytes() const override { return loaded_.program.arena_bytes; }
  std::vector<KernelReport> kernel_reports() const override;

  // Runs on addresses in memory(), and waits. With `times`, it times each
  // kernel.
  absl::Status RunOnDevice(absl::Span<const void* const> arguments,
                           absl::Span<void* const> results,
                           const RunContext& context = {},
                           CommandTimes* times = nullptr) const;

 private:
  GpuExecutable(Program program, std::shared_ptr<MemoryPool> memory);

  absl::Status Load(const Host* host);
  Graphs& GraphsFor(const Addresses& addresses) const;

  absl::Status Execute(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results,
                       const RunContext& context) const override;
  absl::Status ExecuteInItsMemory(absl::Span<const void* const> arguments,
                                  absl::Span<void* const> results,
                                  const RunContext& context) const override {
    return RunOnDevice(arguments, results, context);
  }

  LoadedProgram loaded_;
  Leases constants_;
  std::vector<uint64_t> constant_addresses_;

  // A custom call may run this same executable.
  mutable std::recursive_mutex mutex_;
  mutable int running_ = 0;
  mutable std::list<std::pair<Addresses, Graphs>> graphs_;  // The latest first.
};

// The same as users see it: without the parameter for rng's counter.
absl::StatusOr<std::unique_ptr<Executable>> Load(Program program,
                                                 std::shared_ptr<Device> device,
                                                 const Host& host);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_GPU_EXECUTABLE_H_
