#ifndef XLA_LITE_CPU_EXECUTABLE_BASIC_KERNELS_H_
#define XLA_LITE_CPU_EXECUTABLE_BASIC_KERNELS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cpu/executable/entry_points.h"
#include "cpu/runtime/kernel.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/runtime/custom_call.h"

namespace xla_lite::cpu {

// Runs generated code over `rows` rows, which are worth up to `tasks` tasks.
struct GeneratedPlan {
  int64_t function = 0;
  int64_t rows = 1;
  int64_t tasks = 1;
  int64_t scratch_bytes = 0;  // For each thread.
};
std::unique_ptr<RowKernel> MakeGeneratedKernel(const GeneratedPlan& plan,
                                               KernelFunction function);

// Copies buffer 0 to buffer 1.
struct CopyPlan {
  int64_t bytes = 0;
};
std::unique_ptr<Kernel> MakeCopyKernel(const CopyPlan& plan);

// Calls a function of the user's. It has a buffer for each shape.
struct CustomCallPlan {
  std::string target;
  std::string backend_config;
  std::vector<Shape> operands;
  std::vector<Shape> results;
};
std::unique_ptr<Kernel> MakeCustomCallKernel(CustomCallPlan plan,
                                             CustomCallTarget target);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_EXECUTABLE_BASIC_KERNELS_H_
