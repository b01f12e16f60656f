#ifndef XLA_LITE_CPU_PARALLEL_RUN_KERNEL_H_
#define XLA_LITE_CPU_PARALLEL_RUN_KERNEL_H_

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "cpu/runtime/kernel.h"
#include "xla_lite/ir/literal.h"

namespace xla_lite::cpu {

// Runs a kernel on three threads, for a test. `extra` follows the results in
// its buffers. Fails if it changes an operand or writes just outside a buffer.
absl::StatusOr<Literal> RunKernel(const Kernel& kernel,
                                  absl::Span<const Literal> operands,
                                  const Shape& result_shape,
                                  void* extra = nullptr);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_PARALLEL_RUN_KERNEL_H_
