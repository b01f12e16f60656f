#include "cpu/executable/basic_kernels.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <utility>

#include "cpu/executable/streaming.h"
#include "xla_lite/runtime/host.h"

namespace xla_lite::cpu {
namespace {

class GeneratedKernel final : public RowKernel {
 public:
  GeneratedKernel(const GeneratedPlan& plan, KernelFunction function)
      : function_(function),
        rows_(plan.rows),
        tasks_(std::clamp<int64_t>(plan.tasks, 1, plan.rows)),
        scratch_bytes_(plan.scratch_bytes) {}

  ScratchSize scratch() const override {
    return {.per_thread = scratch_bytes_};
  }
  int64_t row_scratch_bytes(int64_t) const override { return scratch_bytes_; }

  void Run(void* const* buffers, const KernelContext& context) const override {
    // Every thread gets the same number of tasks.
    const int64_t threads = context.pool->size();
    const int64_t tasks =
        threads == 1 ? 1
        : tasks_ <= threads
            ? tasks_
            : std::min(tasks_ / threads, kTasksPerThread) * threads;
    const auto run_task = [&](int64_t task, int thread) {
      function_(
          buffers, rows_ * task / tasks, rows_ * (task + 1) / tasks,
          context.thread_scratch + thread * context.thread_scratch_stride);
      FinishStreaming();
    };
    if (tasks > 1) return context.pool->ParallelFor(tasks, run_task);
    function_(buffers, 0, rows_, context.thread_scratch);
    FinishStreaming();
  }

  void RunRows(void* const* buffers, int64_t begin, int64_t end,
               std::byte* scratch) const override {
    function_(buffers, begin, end, scratch);
  }

 private:
  // Enough for a thread that falls behind to be helped.
  static constexpr int64_t kTasksPerThread = 8;

  KernelFunction function_;
  int64_t rows_;
  int64_t tasks_;
  int64_t scratch_bytes_;
};

class CopyKernel final : public Kernel {
 public:
  explicit CopyKernel(int64_t bytes) : bytes_(bytes) {}

  ScratchSize scratch() const override { return {}; }

  void Run(void* const* buffers, const KernelContext& context) const override {
    constexpr int64_t kTaskBytes = int64_t{256} << 10;
    context.pool->ParallelFor(
        (bytes_ + kTaskBytes - 1) / kTaskBytes, [&](int64_t task, int) {
          const int64_t start = task * kTaskBytes;
          std::memcpy(static_cast<std::byte*>(buffers[1]) + start,
                      static_cast<const std::byte*>(buffers[0]) + start,
                      std::min(kTaskBytes, bytes_ - start));
        });
  }

 private:
  int64_t bytes_;
};

class CustomCallKernel final : public Kernel {
 public:
  CustomCallKernel(CustomCallPlan plan, CustomCallTarget target)
      : plan_(std::move(plan)), target_(std::move(target)) {}

  ScratchSize scratch() const override { return {}; }

  void Run(void* const* buffers, const KernelContext& context) const override {
    const size_t operands = plan_.operands.size();
    *context.status =
        CallTarget(plan_.target, target_,
                   {.operand_shapes = plan_.operands,
                    .operands = {buffers, operands},
                    .result_shapes = plan_.results,
                    .results = {buffers + operands, plan_.results.size()},
                    .backend_config = plan_.backend_config,
                    .context = context.run,
                    .pool = context.pool});
  }

 private:
  CustomCallPlan plan_;
  CustomCallTarget target_;
};

}  // namespace

std::unique_ptr<RowKernel> MakeGeneratedKernel(const GeneratedPlan& plan,
                                               KernelFunction function) {
  return std::make_unique<GeneratedKernel>(plan, function);
}

std::unique_ptr<Kernel> MakeCopyKernel(const CopyPlan& plan) {
  return std::make_unique<CopyKernel>(plan.bytes);
}

std::unique_ptr<Kernel> MakeCustomCallKernel(CustomCallPlan plan,
                                             CustomCallTarget target) {
  return std::make_unique<CustomCallKernel>(std::move(plan), std::move(target));
}

}  // namespace xla_lite::cpu
