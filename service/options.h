#ifndef XLA_LITE_SERVICE_OPTIONS_H_
#define XLA_LITE_SERVICE_OPTIONS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "xla_lite/runtime/custom_call.h"  // IWYU pragma: export
#include "xla_lite/runtime/thread_pool.h"  // IWYU pragma: export

namespace xla_lite {

enum class Platform : uint8_t { kCpu, kInterpreter, kGpu, kGpuSimulator };

// "cpu", "interpreter", "gpu" or "gpu-sim", and the inverse.
std::string_view PlatformName(Platform platform);
std::optional<Platform> PlatformFromName(std::string_view name);

// What all of a service's executables share.
struct ServiceOptions {
  // How many threads compile and run, counting the caller's, so 1 starts none.
  // 0 means one per CPU that the process may use.
  int threads = 0;
  // If set, it is used instead. Several services may share one.
  std::shared_ptr<ThreadPool> pool;
  // For the CPU and the interpreter.
  CustomCallTargets custom_calls;

  // The most that compiled programs may take while kept for reuse. 0 keeps
  // none.
  int64_t memory_cache_bytes = int64_t{64} << 20;
  // If set, they are also kept in this directory, which is made if need be and
  // which processes may share. Its files are code that will run, so they are
  // private, and those that another user may have written are passed over.
  std::string cache_directory;
  int64_t disk_cache_bytes = int64_t{1} << 30;

  // Each run of an executable draws other numbers for `rng`. With a seed, its
  // first run always draws the same ones, and so does its second, and so on.
  std::optional<uint64_t> rng_seed;
};

struct CompileOptions {
  Platform platform = Platform::kCpu;
  // Allows rewrites that may change IEEE results.
  bool fast_math = false;
  // The most that Executable::temp_bytes() may be.
  std::optional<int64_t> memory_limit;
  // 128, 256 or 512. 0 means the widest that suits this CPU.
  int vector_bits = 0;
  // "sm_80" or "sm_90". Empty means the newest that the GPU can run, and sm_80
  // on the simulator or when saving.
  std::string gpu_arch;
  // Names of simplifier rules that must not fire.
  std::vector<std::string> disabled_rules;
  // A directory that gets the module after each stage of compilation.
  std::string dump_to;
  // Allows Executable::RunProfiled on the CPU. Tiny kernels in loops are then
  // called rather than inlined, which slows such loops.
  bool profile = false;

  bool operator==(const CompileOptions&) const = default;
};

// What a service has done so far.
struct CacheStats {
  int64_t compilations = 0;
  // These count requests that waited for another thread's compilation too.
  int64_t memory_hits = 0;
  int64_t disk_hits = 0;
  // Entries that were damaged or could not be written. No request fails for it.
  int64_t disk_errors = 0;
  // What the cache in memory holds now.
  int64_t memory_bytes = 0;
};

}  // namespace xla_lite

#endif  // XLA_LITE_SERVICE_OPTIONS_H_
