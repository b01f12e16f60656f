#ifndef XLA_LITE_RUNTIME_RUNTIME_OPTIONS_H_
#define XLA_LITE_RUNTIME_RUNTIME_OPTIONS_H_

#include <cstdint>
#include <memory>
#include <optional>

#include "xla_lite/runtime/custom_call.h"  // IWYU pragma: export
#include "xla_lite/runtime/thread_pool.h"  // IWYU pragma: export

namespace xla_lite {

// What code that was compiled elsewhere runs with.
struct RuntimeOptions {
  // How many threads a run uses, counting the caller's, so 1 starts none. 0
  // means one per CPU that the process may use.
  int threads = 0;
  // If set, it is used instead. Any number of executables may share one.
  std::shared_ptr<ThreadPool> pool;
  CustomCallTargets custom_calls;
  // Each run of an executable draws other numbers for `rng`. With a seed, its
  // first run always draws the same ones, and so does its second, and so on.
  std::optional<uint64_t> rng_seed;
  // Asked for any other target, when an executable is loaded.
  CustomCallFinder find_custom_call;
  // Targets that take the addresses of a GPU's memory, and CustomCall::stream.
  // A GPU runs the others on copies of their arrays on the host.
  CustomCallTargets gpu_custom_calls;
};

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_RUNTIME_OPTIONS_H_
