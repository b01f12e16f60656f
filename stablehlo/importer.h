#ifndef XLA_LITE_STABLEHLO_IMPORTER_H_
#define XLA_LITE_STABLEHLO_IMPORTER_H_

#include <memory>

#include "absl/status/statusor.h"
#include "stablehlo/program.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::stablehlo {

// Makes a module of the function `main`, or else of the first public one, and
// of what it calls. Each instruction's shape is checked. `file` has no text if
// the program is from bytecode.
absl::StatusOr<std::unique_ptr<HloModule>> Import(
    const Program& program, std::shared_ptr<const SourceFile> file);

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_IMPORTER_H_
