#ifndef XLA_LITE_GPU_COMPILER_CODE_GENERATION_H_
#define XLA_LITE_GPU_COMPILER_CODE_GENERATION_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gpu/compiler/lowering.h"
#include "gpu/runtime/program.h"

namespace xla_lite::gpu {

// Emits the kernels, links what they need of libdevice, and compiles them. The
// module has their names, bitcode and PTX. `listing`, if set, gets the IR as
// text.
absl::StatusOr<Module> GenerateModule(const std::vector<PendingKernel>& kernels,
                                      const GpuTarget& device, bool fast_math,
                                      std::string* listing = nullptr);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_COMPILER_CODE_GENERATION_H_
