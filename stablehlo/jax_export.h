#ifndef XLA_LITE_STABLEHLO_JAX_EXPORT_H_
#define XLA_LITE_STABLEHLO_JAX_EXPORT_H_

#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::stablehlo {

// What running needs of the file that `jax.export`'s `serialize()` writes.
struct JaxExport {
  std::string_view bytecode;
  std::vector<std::string_view> platforms;
  // One for each array that the Python function takes. Symbolic sizes are
  // unbounded.
  std::vector<Shape> arguments;
  // The module takes only these, which it uses.
  IntList kept_arguments;
};

// Empty if the bytes are something else, or are damaged.
std::optional<JaxExport> ReadJaxExport(std::string_view bytes);

// Makes the export's module take the Python function's arguments, and choose
// its code for the CPU if it is for several platforms.
absl::Status AdaptEntry(const JaxExport& exported, HloModule& module);

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_JAX_EXPORT_H_
