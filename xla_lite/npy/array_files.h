#ifndef XLA_LITE_NPY_ARRAY_FILES_H_
#define XLA_LITE_NPY_ARRAY_FILES_H_

#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/literal.h"

namespace xla_lite {

// One array that a program takes or returns.
struct ArraySlot {
  Shape shape;
  std::string description;  // Such as "parameter 0 (x.1)".
  std::string name;         // In the module. Empty for a part of a tuple.
};

// Adds a slot for each array leaf of `shape`.
void AppendSlots(const Shape& shape, const std::string& description,
                 const std::string& name, std::vector<ArraySlot>& slots);

// The array leaves of the entry computation's parameters, or of its result.
std::vector<ArraySlot> ParameterSlots(const HloComputation& entry);
std::vector<ArraySlot> ResultSlots(const HloComputation& entry);

// Reads one array per slot from .npy and .npz files. A member that is named
// like a slot goes to that slot and no other, and the other arrays fill the
// other slots in order. Named members that are left over are ignored.
// `verb` completes "the module ... 2 arrays".
absl::StatusOr<std::vector<Literal>> ReadArrays(
    absl::Span<const std::string> paths, absl::Span<const ArraySlot> slots,
    std::string_view verb);

// Writes a .npz file, or a .npy file if `path` ends so.
absl::Status WriteArrays(const std::string& path,
                         absl::Span<const Literal> arrays);

}  // namespace xla_lite

#endif  // XLA_LITE_NPY_ARRAY_FILES_H_
