#ifndef XLA_LITE_TOOLS_COMMON_INPUTS_H_
#define XLA_LITE_TOOLS_COMMON_INPUTS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/npy/array_files.h"

namespace xla_lite {

// Undoes a flag's splitting at commas, wherever that has cut the path of a file
// that exists.
std::vector<std::string> RejoinPaths(absl::Span<const std::string> pieces);

// The arrays of `paths` for the parameters, or without any, random ones.
absl::StatusOr<std::vector<Literal>> ReadOrDrawInputs(
    absl::Span<const std::string> paths, absl::Span<const ArraySlot> slots,
    uint64_t seed);

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_COMMON_INPUTS_H_
