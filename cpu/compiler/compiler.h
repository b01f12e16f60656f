#ifndef XLA_LITE_CPU_COMPILER_COMPILER_H_
#define XLA_LITE_CPU_COMPILER_COMPILER_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "cpu/compiler/object_file.h"
#include "cpu/executable/cpu_executable.h"
#include "cpu/executable/program.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/pipeline.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite::cpu {

struct CompilerOptions {
  PipelineOptions pipeline;
  // 128, 256 or 512, or 0 for this CPU's own.
  int vector_bits = 0;
  // If set, every kernel becomes a step, which can be timed, and this is filled
  // in.
  StepDescriptions* descriptions = nullptr;
  bool quick_compile = false;
};

// Compiles a verified module for this CPU, on the threads of `pool`. Any number
// can run the result, but a memory limit is met for that many.
absl::StatusOr<Binary> Compile(std::unique_ptr<HloModule> module,
                               const CompilerOptions& options,
                               ThreadPool& pool);

// All that the code depends on besides the module and the options.
std::string DescribeHostTarget();

// Compiles for any CPU that has options.vector_bits, whatever this one has.
absl::StatusOr<ObjectFile> CompileToObjectFile(
    std::unique_ptr<HloModule> module, const CompilerOptions& options,
    std::string_view symbol);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_COMPILER_COMPILER_H_
