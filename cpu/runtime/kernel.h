#ifndef XLA_LITE_CPU_RUNTIME_KERNEL_H_
#define XLA_LITE_CPU_RUNTIME_KERNEL_H_

#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite::cpu {

// Working memory, in bytes. Both parts come aligned to 64 and uninitialized.
struct ScratchSize {
  int64_t Total(int threads) const { return shared + threads * per_thread; }

  int64_t shared = 0;
  int64_t per_thread = 0;
};

// What a kernel may use while it runs.
struct KernelContext {
  ThreadPool* pool;  // Never null, but its size may be 1.
  std::byte* shared_scratch;
  std::byte* thread_scratch;  // Thread t's starts at t * thread_scratch_stride.
  int64_t thread_scratch_stride;
  // Where a custom call reports its failure. No other kernel can fail.
  absl::Status* status = nullptr;
  const RunContext* run = nullptr;
};

// An operation that precompiled code does, planned for one set of shapes.
//
// `buffers` holds the instruction's operands and then its result's leaves, all
// row-major and aligned to their element size. Results overlap no operand.
// The result has the same bits whatever the size of the pool. Running allocates
// nothing, and may happen on several threads at once.
class Kernel {
 public:
  virtual ~Kernel() = default;

  virtual ScratchSize scratch() const = 0;
  virtual void Run(void* const* buffers,
                   const KernelContext& context) const = 0;
};

// A kernel that can also compute a few rows of its result on their own, so that
// the kernels before and after it find those rows in cache. A row runs along
// the result's last dimension, and rows are counted in row-major order.
class RowKernel : public Kernel {
 public:
  // The scratch that RunRows needs for at most that many rows.
  virtual int64_t row_scratch_bytes(int64_t rows) const = 0;
  // Computes rows [begin, end) on this thread. It touches no other row of the
  // result, and no element of an operand that those rows do not depend on.
  virtual void RunRows(void* const* buffers, int64_t begin, int64_t end,
                       std::byte* scratch) const = 0;
};

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_RUNTIME_KERNEL_H_
