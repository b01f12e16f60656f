#include "xla_lite/runtime/host.h"

#include <memory>
#include <string_view>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/runtime/cpu_count.h"
#include "xla_lite/support/float_mode.h"

namespace xla_lite {

Host::Host(const RuntimeOptions& options)
    : pool(options.pool),
      custom_calls(options.custom_calls),
      rng_seed(options.rng_seed) {
  if (pool != nullptr) return;
  pool = std::make_shared<ThreadPool>(
      options.threads > 0 ? options.threads : AvailableCpuCount());
}

absl::Status CallTarget(std::string_view name, const CustomCallTarget& target,
                        const CustomCall& call) {
  const DefaultFloatMode float_mode;  // In case the target changes it.
  const absl::Status status =
      target ? target(call)
             : absl::InvalidArgumentError("its function is null");
  if (status.ok()) return status;
  absl::Status named(status.code(),
                     absl::StrCat("the custom call \"", name,
                                  "\" failed: ", status.message()));
  status.ForEachPayload([&](std::string_view type, const absl::Cord& payload) {
    named.SetPayload(type, payload);
  });
  return named;
}

}  // namespace xla_lite
