#include "xla_lite/runtime/host.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/linalg/targets.h"
#include "xla_lite/runtime/cpu_count.h"
#include "xla_lite/runtime/message_calls.h"
#include "xla_lite/support/float_mode.h"

namespace xla_lite {

Host::Host(const RuntimeOptions& options)
    : pool(options.pool),
      may_start_threads(options.pool == nullptr && options.threads != 1),
      custom_calls(options.custom_calls),
      rng_seed(options.rng_seed),
      find_custom_call(options.find_custom_call),
      gpu_custom_calls(options.gpu_custom_calls) {
  if (pool != nullptr) return;
  pool = std::make_shared<ThreadPool>(
      options.threads > 0 ? options.threads : AvailableCpuCount());
}

std::optional<CustomCallTarget> Host::FindCustomCall(
    std::string_view name) const {
  if (CustomCallTarget built_in = FindMessageCall(name)) return built_in;
  if (CustomCallTarget routine = linalg::FindTarget(name)) return routine;
  if (const auto given = custom_calls.find(name); given != custom_calls.end())
    return given->second;
  CustomCallTarget found = find_custom_call ? find_custom_call(name) : nullptr;
  return found ? std::optional(std::move(found)) : std::nullopt;
}

absl::Status CallTarget(std::string_view name, const CustomCallTarget& loaded,
                        const CustomCall& call) {
  const CustomCallTargets* own = call.context->custom_calls;
  const CustomCallTarget& target =
      own != nullptr && own->contains(name) ? own->find(name)->second : loaded;
  const DefaultFloatMode float_mode;  // In case the target changes it.
  const absl::Status status =
      target ? target(call)
             : absl::InvalidArgumentError("its function is null");
  // A collective names itself.
  if (status.ok() || FindMessageCall(name)) return status;
  absl::Status named(status.code(),
                     absl::StrCat("the custom call \"", name,
                                  "\" failed: ", status.message()));
  status.ForEachPayload([&](std::string_view type, const absl::Cord& payload) {
    named.SetPayload(type, payload);
  });
  return named;
}

}  // namespace xla_lite
