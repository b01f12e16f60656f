#ifndef XLA_LITE_STABLEHLO_TEXT_READER_H_
#define XLA_LITE_STABLEHLO_TEXT_READER_H_

#include "absl/status/status.h"
#include "stablehlo/program.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::stablehlo {

// Reads MLIR text, in which each operation may have its usual or its generic
// form.
absl::Status ReadText(const SourceFile& file, Program& program);

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_TEXT_READER_H_
