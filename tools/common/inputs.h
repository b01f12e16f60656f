#ifndef XLA_LITE_TOOLS_COMMON_INPUTS_H_
#define XLA_LITE_TOOLS_COMMON_INPUTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/npy/array_files.h"

namespace xla_lite {

// Undoes a flag's splitting at commas, wherever that has cut the path of a file
// that exists.
std::vector<std::string> RejoinPaths(absl::Span<const std::string> pieces);

// The arrays of `paths` for the parameters, or without any, random ones.
absl::StatusOr<std::vector<Literal>> ReadOrDrawInputs(
    absl::Span<const std::string> paths, absl::Span<const ArraySlot> slots,
    uint64_t seed);

// Makes a module with symbolic sizes static. If its parameters have such, they
// are those of the arrays of `paths`, which it returns.
absl::StatusOr<std::optional<std::vector<Literal>>> SpecializeToInputs(
    HloModule& module, absl::Span<const std::string> paths);

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_COMMON_INPUTS_H_
