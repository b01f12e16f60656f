#ifndef XLA_LITE_CPU_EMITTERS_FUNCTION_EMITTER_H_
#define XLA_LITE_CPU_EMITTERS_FUNCTION_EMITTER_H_

#include <string_view>

#include "absl/status/status.h"
#include "cpu/emitters/control_flow.h"
#include "cpu/emitters/kernel_plan.h"
#include "llvm/IR/Module.h"

namespace xla_lite::cpu {

// Each adds a function of that name to `module`.

// A KernelFunction.
absl::Status EmitKernelFunction(llvm::Module& module, std::string_view name,
                                const CpuTarget& target,
                                const KernelPlan& plan);

// A ProgramFunction.
absl::Status EmitProgramFunction(llvm::Module& module, std::string_view name,
                                 const CpuTarget& target, const Block& program);

// bool (const void* const* elements), with a pointer for each parameter.
absl::Status EmitComparatorFunction(llvm::Module& module, std::string_view name,
                                    const CpuTarget& target,
                                    const HloComputation& comparator);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_EMITTERS_FUNCTION_EMITTER_H_
