#ifndef XLA_LITE_SERVICE_LOAD_H_
#define XLA_LITE_SERVICE_LOAD_H_

#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Each of these reads a module and verifies it. Errors name the file and, for
// text, the line and column.

// Reads HLO text, StableHLO, an HloModuleProto or HloProto, or the module that
// a saved executable carries: see module_file.h. The path "-" is standard
// input.
absl::StatusOr<std::unique_ptr<HloModule>> LoadModule(const std::string& path);

// Messages call the module's source `name`. The first takes StableHLO too, in
// any of its forms.
absl::StatusOr<std::unique_ptr<HloModule>> LoadModuleFromText(
    std::string_view text, std::string_view name = "<string>");
absl::StatusOr<std::unique_ptr<HloModule>> LoadModuleFromProto(
    std::string_view bytes, std::string_view name = "<proto>");

}  // namespace xla_lite

#endif  // XLA_LITE_SERVICE_LOAD_H_
