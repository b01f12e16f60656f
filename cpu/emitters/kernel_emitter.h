#ifndef XLA_LITE_CPU_EMITTERS_KERNEL_EMITTER_H_
#define XLA_LITE_CPU_EMITTERS_KERNEL_EMITTER_H_

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "cpu/emitters/kernel_plan.h"
#include "llvm/IR/IRBuilder.h"

namespace xla_lite::cpu {

// The buffer that holds KernelPlan::ScratchBytes, aligned to a cache line.
inline constexpr int64_t kScratchBuffer = -1;

// Emits a planned kernel's loops at the builder's position, for rows [begin,
// end). Those may be null if the plan has no row variable. `buffer` gives the
// address of a buffer, by its number, as a value that dominates that position.
absl::Status EmitKernel(llvm::IRBuilder<>& builder, const CpuTarget& target,
                        const KernelPlan& plan,
                        absl::FunctionRef<llvm::Value*(int64_t)> buffer,
                        llvm::Value* begin, llvm::Value* end);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_EMITTERS_KERNEL_EMITTER_H_
