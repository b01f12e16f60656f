#include "gpu/testing/run_on_simulator.h"

#include <memory>
#include <utility>
#include <vector>

#include "gpu/compiler/compiler.h"
#include "gpu/runtime/gpu_executable.h"
#include "gpu/simulator/simulator.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {

absl::StatusOr<std::unique_ptr<Executable>> CompileForSimulator(
    std::unique_ptr<HloModule> module) {
  const auto pool = std::make_shared<ThreadPool>(2);
  XL_ASSIGN_OR_RETURN(
      Program program,
      Compile(std::move(module),
              {.pipeline = {.verify = true}, .assemble = false}, *pool));
  std::shared_ptr<Device> device =
      CreateSimulator(program.compute_capability, pool);
  return Load(std::move(program), std::move(device),
              Host({.threads = 1, .rng_seed = 0}));
}

absl::StatusOr<std::vector<KernelReport>> CheckOnSimulator(
    const HloModule& module, const RandomInputOptions& inputs,
    const ErrorBounds& bounds) {
  XL_ASSIGN_OR_RETURN(const auto simulated,
                      CompileForSimulator(CloneModule(module)));
  XL_ASSIGN_OR_RETURN(const std::vector<Literal> arguments,
                      RandomInputs(simulated->parameter_shapes(), inputs));
  XL_ASSIGN_OR_RETURN(const Literal actual, simulated->Run(arguments));
  XL_ASSIGN_OR_RETURN(const Literal expected, Interpret(module, arguments));
  XL_RETURN_IF_ERROR(CompareLiterals(expected, actual, bounds));
  return simulated->kernel_reports();
}

}  // namespace xla_lite::gpu
