#ifndef XLA_LITE_SERVICE_OPTIONS_H_
#define XLA_LITE_SERVICE_OPTIONS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "xla_lite/backend/compile_options.h"  // Platform and CompileOptions.
#include "xla_lite/runtime/custom_call.h"      // IWYU pragma: export
#include "xla_lite/runtime/thread_pool.h"      // IWYU pragma: export

namespace xla_lite {

// What all of a service's executables share.
struct ServiceOptions {
  // How many threads compile and run, counting the caller's, so 1 starts none.
  // 0 means one per CPU that the process may use.
  int threads = 0;
  // If set, it is used instead. Several services may share one.
  std::shared_ptr<ThreadPool> pool;
  // They run on the host.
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
  // Asked for any other target, when an executable is loaded.
  CustomCallFinder find_custom_call;
  // Targets that take the addresses of a GPU's memory, and CustomCall::stream.
  // A GPU runs the others on copies of their arrays on the host.
  CustomCallTargets gpu_custom_calls;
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
