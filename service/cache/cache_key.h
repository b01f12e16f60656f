#ifndef XLA_LITE_SERVICE_CACHE_CACHE_KEY_H_
#define XLA_LITE_SERVICE_CACHE_CACHE_KEY_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "xla_lite/backend/compile_options.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// A hash of all that the compiled program depends on, given the back end's
// fingerprint. Empty if the request must not be cached: it dumps or profiles,
// or its constants alone exceed `capacity`.
std::optional<std::string> CacheKey(const HloModule& module,
                                    const CompileOptions& options,
                                    std::string_view fingerprint, int threads,
                                    int64_t capacity);

}  // namespace xla_lite

#endif  // XLA_LITE_SERVICE_CACHE_CACHE_KEY_H_
