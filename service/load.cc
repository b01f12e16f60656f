#include "service/load.h"

#include <memory>
#include <string>
#include <string_view>

#include "service/module_file.h"
#include "stablehlo/stablehlo.h"
#include "verifier/verifier.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/proto/module_proto.h"
#include "xla_lite/support/files.h"
#include "xla_lite/support/guarded.h"

namespace xla_lite {

namespace {

using ModuleOrError = absl::StatusOr<std::unique_ptr<HloModule>>;

ModuleOrError Verified(ModuleOrError module) {
  if (module.ok()) XL_RETURN_IF_ERROR(VerifyModule(**module));
  return module;
}

}  // namespace

ModuleOrError LoadModule(const std::string& path) {
  return Guarded([&]() -> ModuleOrError {
    XL_ASSIGN_OR_RETURN(const std::string contents, ReadFile(path));
    return Verified(ParseModuleFile(contents, path));
  });
}

ModuleOrError LoadModuleFromText(std::string_view text, std::string_view name) {
  return Guarded([&] { return Verified(ParseHloOrStableHlo(text, name)); });
}

ModuleOrError LoadModuleFromProto(std::string_view bytes,
                                  std::string_view name) {
  return Guarded([&] { return Verified(ModuleFromProto(bytes, name)); });
}

}  // namespace xla_lite
