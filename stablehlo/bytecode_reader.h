#ifndef XLA_LITE_STABLEHLO_BYTECODE_READER_H_
#define XLA_LITE_STABLEHLO_BYTECODE_READER_H_

#include <string_view>

#include "absl/status/status.h"
#include "stablehlo/program.h"

namespace xla_lite::stablehlo {

inline constexpr std::string_view kBytecodeMagic = "ML\xefR";

// Reads MLIR bytecode of any version up to 6. Messages call the file `name`.
absl::Status ReadBytecode(std::string_view bytes, std::string_view name,
                          Program& program);

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_BYTECODE_READER_H_
