#ifndef XLA_LITE_RUNTIME_HOST_H_
#define XLA_LITE_RUNTIME_HOST_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "xla_lite/runtime/runtime_options.h"

namespace xla_lite {

// What the process lends to an executable: RuntimeOptions, resolved.
struct Host {
  explicit Host(const RuntimeOptions& options);

  // The user's target of that name, or a built-in one. It may be a null
  // function.
  std::optional<CustomCallTarget> FindCustomCall(std::string_view name) const;

  std::shared_ptr<ThreadPool> pool;  // Never null.
  // Whether the user has left the choice of threads to us.
  bool may_start_threads;
  CustomCallTargets custom_calls;
  std::optional<uint64_t> rng_seed;
  CustomCallFinder find_custom_call;
  CustomCallTargets gpu_custom_calls;
};

// Calls the target that was `loaded`, or the one that the run has in its place,
// and puts its name before an error's message.
absl::Status CallTarget(std::string_view name, const CustomCallTarget& loaded,
                        const CustomCall& call);

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_HOST_H_
