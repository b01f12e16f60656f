#include "cpu/executable/cpu_executable.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "cpu/executable/entry_points.h"
#include "cpu/executable/waves.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/host_memory.h"
#include "xla_lite/runtime/imagined_pool.h"
#include "xla_lite/runtime/rng_sequence.h"
#include "xla_lite/support/fork_safe.h"
#include "xla_lite/support/memory_capacity.h"
#include "xla_lite/target/cpu_features.h"

namespace xla_lite::cpu {
namespace {

using Clock = std::chrono::steady_clock;

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// The tables that one run needs, kept from one run to the next. Its workspace,
// which is the arena and then the scratch, is kept only if it is too small to
// pool.
struct Frame {
  struct Call {
    const Kernel* kernel;
    void* const* buffers;
  };
  // A buffer of a step whose base may differ from run to run.
  struct Patch {
    void** slot;
    Address address;
  };

  void Apply(const std::vector<Patch>& patches) const {
    for (const auto& [slot, address] : patches)
      *slot = static_cast<std::byte*>(bases[address.base]) + address.offset;
  }

  HostMemory workspace;
  std::vector<void*> bases;
  std::vector<void*> slots;
  std::vector<Call> calls;
  std::vector<Patch> in_arena;
  std::vector<Patch> in_callers_memory;
  // Of the current run.
  KernelContext context;
  const int32_t* wave_lengths = nullptr;
  absl::Status status;
  Profile* profile = nullptr;
  Clock::time_point start;

  std::unique_ptr<Frame> next_free;
};

void RunWave(const Frame& frame, int64_t first, int64_t count) {
  static auto* const alone = new ThreadPool(1);
  frame.context.pool->ParallelFor(count, [&](int64_t i, int thread) {
    KernelContext context = frame.context;
    context.pool = alone;
    context.thread_scratch += thread * context.thread_scratch_stride;
    frame.calls[first + i].kernel->Run(frame.calls[first + i].buffers, context);
  });
}

void RunAndTime(const Frame& frame, int64_t step) {
  Profile& profile = *frame.profile;
  const double start = SecondsSince(frame.start);
  frame.calls[step].kernel->Run(frame.calls[step].buffers, frame.context);
  const double seconds = SecondsSince(frame.start) - start;
  ++profile.kernels[step].calls;
  profile.kernels[step].seconds += seconds;
  if (profile.calls.size() < Profile::kMaxCalls)
    profile.calls.push_back({step, start, seconds});
}

class CpuExecutable final : public Executable {
 public:
  CpuExecutable(Program program, Placement placement, Kernels kernels,
                const Host& host, StepDescriptions descriptions)
      : Executable(program.parameter_shapes, program.result_shape,
                   program.donated_buffers),
        program_(std::move(program)),
        placement_(std::move(placement)),
        kernels_(std::move(kernels)),
        pool_(host.pool),
        may_start_threads_(host.may_start_threads),
        descriptions_(std::move(descriptions)),
        scratch_(LargestScratch(program_, kernels_)),
        wave_lengths_(FindWaves(program_, pool_->size())) {}

  ~CpuExecutable() override {
    if (*free_frames_.Lock() != nullptr) HostMemory::Forget(temp_bytes());
  }

  int64_t temp_bytes() const override {
    return RoundUp(program_.arena_bytes, 64) + scratch_.Total(pool_->size());
  }

 private:
  struct How {
    ThreadPool* pool;
    const int32_t* wave_lengths;
    RunContext context;
    Profile* profile = nullptr;
  };

  int64_t EstimatedNanoseconds() const override {
    return program_.nanoseconds > 0 ? program_.nanoseconds : INT64_MAX;
  }

  absl::Status Execute(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results,
                       const RunContext& context) const override {
    Profile* profile = descriptions_ ? context.profile : nullptr;
    if (profile != nullptr) *profile = {.kernels = *descriptions_};
    return RunOnce(arguments, results,
                   {pool_.get(), wave_lengths_.data(), context, profile});
  }

  absl::StatusOr<Profile> ExecuteProfiled(
      absl::Span<const void* const> arguments,
      absl::Span<void* const> results) const override {
    if (!descriptions_)
      return absl::FailedPreconditionError(
          "the executable was not compiled for profiling");
    Profile profile = {.kernels = *descriptions_};
    profile.calls.reserve(Profile::kMaxCalls);
    XL_RETURN_IF_ERROR(RunOnce(
        arguments, results, {pool_.get(), wave_lengths_.data(), {}, &profile}));
    return profile;
  }

  absl::StatusOr<Parallelism> ExecuteAsIfOn(
      int cores, absl::Span<const void* const> arguments,
      absl::Span<void* const> results) const override {
    const std::vector<int32_t> wave_lengths = FindWaves(program_, cores);
    absl::Status status;
    const Parallelism parallelism =
        MeasureParallelism(cores, [&](ThreadPool& pool) {
          status = RunOnce(arguments, results, {&pool, wave_lengths.data()});
        });
    XL_RETURN_IF_ERROR(status);
    return parallelism;
  }

  absl::Status RunOnce(absl::Span<const void* const> arguments,
                       absl::Span<void* const> results, const How& how) const {
    std::unique_ptr<Frame> frame = TakeFrame();
    const int64_t bytes = temp_bytes();
    if (frame->workspace.data() == nullptr) {
      XL_ASSIGN_OR_RETURN(frame->workspace,
                          HostMemory::Lease(bytes, HostMemory::Use::kWorkspace,
                                            may_start_threads_));
    }
    Bind(arguments, results, how, *frame);
    if (how.profile != nullptr) frame->start = Clock::now();
    if (program_.control_flow) {
      reinterpret_cast<ProgramFunction>(
          const_cast<void*>(placement_.functions[*program_.control_flow]))(
          frame.get(), frame->bases.data());
    } else {
      xla_lite_run_steps(frame.get(), 0, std::ssize(program_.steps));
    }
    if (how.profile != nullptr)
      how.profile->seconds = SecondsSince(frame->start);
    if (bytes >= HostMemory::kMinPooledBytes) frame->workspace = HostMemory();
    absl::Status status = std::exchange(frame->status, absl::OkStatus());
    const auto free = free_frames_.Lock();
    frame->next_free = std::move(*free);
    *free = std::move(frame);
    return status;
  }

  void Bind(absl::Span<const void* const> arguments,
            absl::Span<void* const> results, const How& how,
            Frame& frame) const {
    std::byte* arena = frame.workspace.data();
    std::byte* shared = arena + RoundUp(program_.arena_bytes, 64);
    frame.context = {how.pool,
                     shared,
                     shared + scratch_.shared,
                     scratch_.per_thread,
                     &frame.status,
                     &how.context};
    frame.wave_lengths = how.wave_lengths;
    frame.profile = how.profile;
    if (std::exchange(frame.bases[0], arena) != arena)
      frame.Apply(frame.in_arena);
    void** base = frame.bases.data() + 1;
    for (const void* argument : arguments)
      *base++ = const_cast<void*>(argument);
    for (void* result : results) *base++ = result;
    // A caller that passes two buffers keeps its argument, at the cost of a
    // copy.
    for (const auto& [argument, result] : donated_buffers()) {
      frame.bases[1 + argument] = results[result];
      if (arguments[argument] != results[result] &&
          argument_bytes(argument) > 0)
        std::memcpy(results[result], arguments[argument],
                    argument_bytes(argument));
    }
    frame.Apply(frame.in_callers_memory);
  }

  std::unique_ptr<Frame> TakeFrame() const {
    if (const auto free = free_frames_.Lock(); *free != nullptr) {
      std::unique_ptr<Frame> frame = std::move(*free);
      *free = std::move(frame->next_free);
      return frame;
    }
    return NewFrame();
  }

  std::unique_ptr<Frame> NewFrame() const {
    const int64_t caller_arrays =
        std::ssize(argument_arrays()) + std::ssize(result_arrays());
    auto frame = std::make_unique<Frame>();
    frame->bases.resize(1 + caller_arrays);
    for (const void* constant : placement_.constants)
      frame->bases.push_back(const_cast<void*>(constant));
    for (const int64_t function : program_.comparators)
      frame->bases.push_back(const_cast<void*>(placement_.functions[function]));

    size_t slot_count = 0;
    for (const Step& step : program_.steps) slot_count += step.buffers.size();
    frame->slots.resize(slot_count);
    void** slot = frame->slots.data();
    for (const Step& step : program_.steps) {
      frame->calls.push_back({kernels_[step.kernel].get(), slot});
      for (const Address& address : step.buffers) {
        if (address.base <= caller_arrays) {
          (address.base == 0 ? frame->in_arena : frame->in_callers_memory)
              .push_back({slot++, address});
        } else {
          *slot++ = static_cast<std::byte*>(frame->bases[address.base]) +
                    address.offset;
        }
      }
    }
    return frame;
  }

  const Program program_;
  const Placement placement_;
  const Kernels kernels_;
  const std::shared_ptr<ThreadPool> pool_;
  const bool may_start_threads_;
  const StepDescriptions descriptions_;
  const ScratchSize scratch_;
  const std::vector<int32_t> wave_lengths_;
  mutable ForkSafe<std::unique_ptr<Frame>> free_frames_;
};

}  // namespace

bool xla_lite_run_steps(void* run, int64_t first, int64_t count) {
  const Frame& frame = *static_cast<const Frame*>(run);
  for (int64_t i = first; i < first + count; ++i) {
    if (frame.profile != nullptr) {
      RunAndTime(frame, i);
    } else if (const int64_t length = frame.wave_lengths[i]; length > 1) {
      RunWave(frame, i, length);
      i += length - 1;
    } else {
      frame.calls[i].kernel->Run(frame.calls[i].buffers, frame.context);
    }
    if (!frame.status.ok()) return false;
  }
  return true;
}

absl::StatusOr<std::unique_ptr<Executable>> MakeExecutable(
    Program program, Placement placement, const KernelMakers& makers,
    const Host& host, StepDescriptions descriptions) {
  XL_RETURN_IF_ERROR(CpuFeatures::OfHost().CheckRuns(program.cpu_model));
  XL_ASSIGN_OR_RETURN(Kernels kernels,
                      MakeKernels(program, makers, placement.functions, &host));
  const bool takes_rng_counter = program.takes_rng_counter;
  auto executable = std::make_unique<CpuExecutable>(
      std::move(program), std::move(placement), std::move(kernels), host,
      std::move(descriptions));
  XL_RETURN_IF_ERROR(
      CheckFitsInMemory("the program", {executable->temp_bytes()}));
  if (takes_rng_counter)
    return WithRngCounter(std::move(executable), host.rng_seed);
  return executable;
}

}  // namespace xla_lite::cpu
