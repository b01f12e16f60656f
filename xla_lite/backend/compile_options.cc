#include "xla_lite/backend/compile_options.h"

#include <cstddef>
#include <iterator>
#include <optional>
#include <string_view>

namespace xla_lite {

namespace {

// In the order of Platform.
constexpr std::string_view kPlatformNames[] = {"cpu", "interpreter", "gpu",
                                               "gpu-sim"};

}  // namespace

std::string_view PlatformName(Platform platform) {
  const auto i = static_cast<size_t>(platform);
  return i < std::size(kPlatformNames) ? kPlatformNames[i] : "";
}

std::optional<Platform> PlatformFromName(std::string_view name) {
  for (size_t i = 0; i < std::size(kPlatformNames); ++i) {
    if (kPlatformNames[i] == name) return static_cast<Platform>(i);
  }
  return std::nullopt;
}

}  // namespace xla_lite
