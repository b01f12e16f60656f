#include "xla_lite/target/gpu_target.h"

#include <string>

namespace xla_lite::gpu {

absl::StatusOr<GpuTarget> GpuTargetFor(std::string_view architecture) {
  if (architecture.empty() || architecture == "sm_80")
    return GpuTarget{"sm_80", 80, 108, 2048};
  if (architecture == "sm_90") return GpuTarget{"sm_90", 90, 132, 2048};
  return absl::InvalidArgumentError("unknown GPU architecture `" +
                                    std::string(architecture) +
                                    "`: use sm_80 or sm_90");
}

}  // namespace xla_lite::gpu
