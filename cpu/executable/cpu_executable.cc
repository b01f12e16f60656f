#include "cpu/executable/cpu_executable.h"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "cpu/executable/entry_points.h"
#include "cpu/runtime/cpu_model.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/rng_sequence.h"
#include "xla_lite/support/memory_capacity.h"

namespace xla_lite::cpu {

namespace {

using Clock = std::chrono::steady_clock;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// All that one run needs, kept from one run to the next.
struct Workspace {
  struct Call {
    const LibraryKernel* kernel;
    void* const* buffers;
  };
  // A buffer of a step that lies in the caller's memory.
  struct Patch {
    void** slot;
    Address address;
  };

  Literal memory;
  KernelContext context;
  std::vector<void*> bases;
  std::vector<void*> slots;
  std::vector<Call> calls;
  std::vector<Patch> patches;

  // Of the current run.
  absl::Status status;
  Profile* profile = nullptr;
  Clock::time_point start;

  std::unique_ptr<Workspace> next_free;
};

class CpuExecutable final : public Executable {
 public:
  CpuExecutable(Program program, Placement placement, Kernels kernels,
                std::shared_ptr<ThreadPool> pool, StepDescriptions descriptions)
      : Executable(program.parameter_shapes, program.result_shape,
                   program.donated_buffers),
        program_(std::move(program)),
        placement_(std::move(placement)),
        kernels_(std::move(kernels)),
        pool_(std::move(pool)),
        descriptions_(std::move(descriptions)),
        scratch_(LargestScratch(program_, kernels_, pool_->size())) {}

  int64_t temp_bytes() const override {
    return RoundUp(program_.arena_bytes, 64) + scratch_.Total(pool_->size());
  }

 private:
  absl::Status Execute(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results) const override {
    return RunOnce(arguments, results, nullptr);
  }

  absl::StatusOr<Profile> ExecuteProfiled(
      absl::Span<const void* const> arguments,
      absl::Span<void* const> results) const override {
    if (!descriptions_)
      return absl::FailedPreconditionError(
          "the executable was not compiled for profiling");
    Profile profile = {.kernels = *descriptions_};
    profile.calls.reserve(Profile::kMaxCalls);
    XL_RETURN_IF_ERROR(RunOnce(arguments, results, &profile));
    return profile;
  }

  absl::Status RunOnce(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results,
                       Profile* profile) const {
    std::unique_ptr<Workspace> workspace = TakeWorkspace();
    if (workspace == nullptr) {
      XL_ASSIGN_OR_RETURN(workspace, NewWorkspace(static_cast<int64_t>(
                                         arguments.size() + results.size())));
    }
    Bind(arguments, results, *workspace);

    workspace->profile = profile;
    if (profile != nullptr) workspace->start = Clock::now();
    if (program_.control_flow) {
      reinterpret_cast<ProgramFunction>(
          const_cast<void*>(placement_.functions[*program_.control_flow]))(
          workspace.get(), workspace->bases.data());
    } else {
      xla_lite_run_steps(workspace.get(), 0, std::ssize(program_.steps));
    }
    if (profile != nullptr) profile->seconds = SecondsSince(workspace->start);
    absl::Status status = std::exchange(workspace->status, absl::OkStatus());

    const std::lock_guard lock(mutex_);
    workspace->next_free = std::move(free_);
    free_ = std::move(workspace);
    return status;
  }

  void Bind(absl::Span<const void* const> arguments,
            absl::Span<void* const> results, Workspace& workspace) const {
    void** base = workspace.bases.data() + 1;
    for (const void* argument : arguments)
      *base++ = const_cast<void*>(argument);
    for (void* result : results) *base++ = result;
    // A caller that passes two buffers keeps its argument, at the cost of a
    // copy.
    for (const auto& [argument, result] : donated_buffers()) {
      workspace.bases[1 + argument] = results[result];
      if (arguments[argument] != results[result] &&
          argument_bytes(argument) > 0)
        std::memcpy(results[result], arguments[argument],
                    argument_bytes(argument));
    }
    for (const auto& [slot, address] : workspace.patches)
      *slot = static_cast<std::byte*>(workspace.bases[address.base]) +
              address.offset;
  }

  std::unique_ptr<Workspace> TakeWorkspace() const {
    const std::lock_guard lock(mutex_);
    std::unique_ptr<Workspace> workspace = std::move(free_);
    if (workspace != nullptr) free_ = std::move(workspace->next_free);
    return workspace;
  }

  absl::StatusOr<std::unique_ptr<Workspace>> NewWorkspace(
      int64_t caller_arrays) const {
    absl::StatusOr<Literal> memory =
        Literal::Zeros(Shape(PrimitiveType::kU8, {temp_bytes()}));
    if (!memory.ok()) {
      return absl::ResourceExhaustedError(
          absl::StrCat("out of memory: the program needs ", temp_bytes(),
                       " temporary bytes"));
    }
    auto workspace = std::make_unique<Workspace>();
    workspace->memory = *std::move(memory);
    std::byte* arena = workspace->memory.mutable_data();
    std::byte* shared = arena + RoundUp(program_.arena_bytes, 64);
    workspace->context = {pool_.get(), shared, shared + scratch_.shared,
                          scratch_.per_thread, &workspace->status};

    workspace->bases.assign(1 + caller_arrays, arena);
    for (const void* constant : placement_.constants)
      workspace->bases.push_back(const_cast<void*>(constant));
    for (const int64_t function : program_.comparators)
      workspace->bases.push_back(
          const_cast<void*>(placement_.functions[function]));
    size_t slot_count = 0;
    for (const Step& step : program_.steps) slot_count += step.buffers.size();
    workspace->slots.resize(slot_count);
    void** slot = workspace->slots.data();
    for (const Step& step : program_.steps) {
      workspace->calls.push_back({kernels_[step.kernel].get(), slot});
      for (const Address& address : step.buffers) {
        if (address.base > 0 && address.base <= caller_arrays) {
          workspace->patches.push_back({slot++, address});
        } else {
          *slot++ = static_cast<std::byte*>(workspace->bases[address.base]) +
                    address.offset;
        }
      }
    }
    return workspace;
  }

  const Program program_;
  const Placement placement_;
  const Kernels kernels_;
  const std::shared_ptr<ThreadPool> pool_;
  const StepDescriptions descriptions_;
  const ScratchSize scratch_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<Workspace> free_;
};

}  // namespace

bool xla_lite_run_steps(void* run, int64_t first, int64_t count) {
  const Workspace& workspace = *static_cast<const Workspace*>(run);
  for (int64_t i = first; i < first + count; ++i) {
    Profile* profile = workspace.profile;
    const double start = profile == nullptr ? 0 : SecondsSince(workspace.start);
    workspace.calls[i].kernel->Run(workspace.calls[i].buffers,
                                   workspace.context);
    if (!workspace.status.ok()) return false;
    if (profile == nullptr) continue;
    const double seconds = SecondsSince(workspace.start) - start;
    ++profile->kernels[i].calls;
    profile->kernels[i].seconds += seconds;
    if (profile->calls.size() < Profile::kMaxCalls)
      profile->calls.push_back({i, start, seconds});
  }
  return true;
}

absl::StatusOr<std::unique_ptr<Executable>> MakeExecutable(
    Program program, Placement placement, const KernelMakers& makers,
    const Host& host, StepDescriptions descriptions) {
  XL_RETURN_IF_ERROR(CheckCpuModel(program.cpu_model));
  XL_ASSIGN_OR_RETURN(
      Kernels kernels,
      MakeKernels(program, makers, placement.functions, host.custom_calls));
  const bool takes_rng_counter = program.takes_rng_counter;
  auto executable = std::make_unique<CpuExecutable>(
      std::move(program), std::move(placement), std::move(kernels), host.pool,
      std::move(descriptions));
  XL_RETURN_IF_ERROR(
      CheckFitsInMemory("the program", {executable->temp_bytes()}));
  if (takes_rng_counter)
    return WithRngCounter(std::move(executable), host.rng_seed);
  return executable;
}

}  // namespace xla_lite::cpu
