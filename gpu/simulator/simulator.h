#ifndef XLA_LITE_GPU_SIMULATOR_SIMULATOR_H_
#define XLA_LITE_GPU_SIMULATOR_SIMULATOR_H_

#include <memory>

#include "gpu/runtime/device.h"
#include "xla_lite/runtime/thread_pool.h"

namespace xla_lite::gpu {

struct SimulatorOptions {
  // Without cuDNN, so that our own convolutions are what runs.
  Features features = {.cudnn = false};
  // Whether products that may use TF32 do. A GPU is free not to.
  bool rounds_to_tf32 = false;
};

// A Device that runs kernels' NVPTX LLVM IR on the host, and checks and counts
// what they do to memory. See docs/gpu_simulator.md.
//
//   std::shared_ptr<Device> device = CreateSimulator(80, pool);
//   XL_ASSIGN_OR_RETURN(auto executable,
//                       GpuExecutable::Create(std::move(program), device));
//
// Each call has finished its work when it returns, so a kernel's fault is the
// status of its own launch. Module::bitcode may also be LLVM IR as text.
// `compute_capability` is 80 for sm_80. With no pool, the caller does all work.
std::shared_ptr<Device> CreateSimulator(int compute_capability,
                                        std::shared_ptr<ThreadPool> pool,
                                        const SimulatorOptions& options = {});

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_SIMULATOR_SIMULATOR_H_
