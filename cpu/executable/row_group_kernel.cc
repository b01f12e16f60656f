#include "cpu/executable/row_group_kernel.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "cpu/executable/streaming.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::cpu {
namespace {

class RowGroupKernel final : public Kernel {
 public:
  RowGroupKernel(RowGroupPlan group,
                 std::vector<std::shared_ptr<const RowKernel>> kernels)
      : group_(std::move(group)), kernels_(std::move(kernels)) {
    for (size_t s = 0; s < kernels_.size(); ++s) {
      const RowGroupPlan::Stage& stage = group_.stages[s];
      // Rounded up, to keep what follows aligned.
      table_bytes_ = std::max(
          table_bytes_, static_cast<int64_t>((stage.buffers.size() + 7) / 8 *
                                             8 * sizeof(void*)));
      stage_bytes_ =
          std::max(stage_bytes_, kernels_[s]->row_scratch_bytes(
                                     group_.block_rows * stage.rows_per_row));
    }
  }

  ScratchSize scratch() const override {
    return {.per_thread = table_bytes_ + group_.block_bytes + stage_bytes_};
  }

  void Run(void* const* buffers, const KernelContext& context) const override {
    // Smaller blocks cost more each, but less than idle threads do.
    const int64_t block_rows =
        std::clamp(CeilDiv(group_.rows, context.pool->size()),
                   CeilDiv(group_.block_rows, 8), group_.block_rows);
    const int64_t blocks = CeilDiv(group_.rows, block_rows);
    const int64_t tasks =
        std::min<int64_t>(blocks, int64_t{32} * context.pool->size());
    context.pool->ParallelFor(tasks, [&](int64_t task, int thread) {
      for (int64_t block = blocks * task / tasks;
           block < blocks * (task + 1) / tasks; ++block) {
        RunBlock(
            buffers, block * block_rows,
            std::min((block + 1) * block_rows, group_.rows),
            context.thread_scratch + thread * context.thread_scratch_stride);
      }
      FinishStreaming();
    });
  }

 private:
  void RunBlock(void* const* buffers, int64_t begin, int64_t end,
                std::byte* scratch) const {
    auto* table = reinterpret_cast<void**>(scratch);
    std::byte* block = scratch + table_bytes_;
    for (size_t s = 0; s < kernels_.size(); ++s) {
      const RowGroupPlan::Stage& stage = group_.stages[s];
      for (size_t i = 0; i < stage.buffers.size(); ++i) {
        const int64_t number = stage.buffers[i];
        if (number < group_.buffer_count) {
          table[i] = buffers[number];
          continue;
        }
        // Where the whole array would start, if this block were in its place.
        const RowGroupPlan::Temporary& temporary =
            group_.temporaries[number - group_.buffer_count];
        table[i] = reinterpret_cast<void*>(
            reinterpret_cast<uintptr_t>(block + temporary.offset) -
            begin * temporary.row_bytes);
      }
      kernels_[s]->RunRows(table, begin * stage.rows_per_row,
                           end * stage.rows_per_row,
                           block + group_.block_bytes);
    }
  }

  RowGroupPlan group_;
  std::vector<std::shared_ptr<const RowKernel>> kernels_;
  int64_t table_bytes_ = 0;
  int64_t stage_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Kernel> MakeRowGroupKernel(
    RowGroupPlan group, std::vector<std::shared_ptr<const RowKernel>> kernels) {
  return std::make_unique<RowGroupKernel>(std::move(group), std::move(kernels));
}

}  // namespace xla_lite::cpu
