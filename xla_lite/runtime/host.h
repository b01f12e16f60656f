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

  std::shared_ptr<ThreadPool> pool;  // Never null.
  CustomCallTargets custom_calls;
  std::optional<uint64_t> rng_seed;
};

// Calls `target`, and puts its name before an error's message.
absl::Status CallTarget(std::string_view name, const CustomCallTarget& target,
                        const CustomCall& call);

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_HOST_H_
