#ifndef XLA_LITE_TARGET_GPU_TARGET_H_
#define XLA_LITE_TARGET_GPU_TARGET_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "xla_lite/target/fusion_costs.h"

namespace xla_lite::gpu {

inline constexpr int kWarpSize = 32;
inline constexpr int kMaxThreadsPerBlock = 1024;
inline constexpr int64_t kMaxBlocks = INT32_MAX;
// The most arguments of a kernel.
inline constexpr int64_t kMaxKernelArguments = 512;
// What a block may declare statically.
inline constexpr int64_t kMaxSharedBytes = 48 << 10;
// The widest load or store of one thread.
inline constexpr int kMaxVectorBytes = 16;

// What the compiler knows of a GPU.
struct GpuTarget {
  std::string_view architecture;  // Such as "sm_80".
  int compute_capability;         // Such as 80.
  int multiprocessors;
  int threads_per_multiprocessor;

  // Whether to do without TF32, epilogues and cuDNN, as the hardware check
  // first does.
  bool is_plain = false;

  // From an A100's data sheet, and not from timing. It does 10^13 additions a
  // second while it moves 4 * 10^11 floats. A launch takes microseconds, so
  // more code is worth repeating than on a CPU; with these the workloads spill
  // nothing.
  FusionCosts fusion_costs() const {
    return {.store_and_load = 48,
            .kernel_call = 1 << 20,
            .cached_bytes = 128 << 10,
            .max_scalar_code = 64,
            .max_cheap_code = 64,
            .max_repeated_code = 256};
  }

  // How many threads it takes to occupy all of it.
  int64_t ResidentThreads() const {
    return int64_t{multiprocessors} * threads_per_multiprocessor;
  }
};

// "sm_80" describes an A100, and "sm_90" an H100. Empty means sm_80, whose PTX
// a driver can also compile for every later GPU.
absl::StatusOr<GpuTarget> GpuTargetFor(std::string_view architecture);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_TARGET_GPU_TARGET_H_
