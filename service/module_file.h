#ifndef XLA_LITE_SERVICE_MODULE_FILE_H_
#define XLA_LITE_SERVICE_MODULE_FILE_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

enum class ModuleFormat : uint8_t {
  kText,
  kBinaryProto,      // .pb, .binpb
  kTextProto,        // .pbtxt, .txtpb, .textproto
  kSavedExecutable,  // .xlx
  kStableHlo,        // .mlir, .mlirbc
};

// What the extension of `path` says, in upper or lower case. Any other is text,
// unless its contents are plainly StableHLO.
ModuleFormat FormatOfPath(std::string_view path);

// Reads the contents of the file `path`, without verifying them. Standard
// input, "-", and pipes have no extension, so their first bytes tell the
// format, unless that is given.
absl::StatusOr<std::unique_ptr<HloModule>> ParseModuleFile(
    std::string_view contents, const std::string& path,
    std::optional<ModuleFormat> format = std::nullopt);

}  // namespace xla_lite

#endif  // XLA_LITE_SERVICE_MODULE_FILE_H_
