#ifndef XLA_LITE_PASSES_DYNAMIC_BOUNDED_ARRAYS_H_
#define XLA_LITE_PASSES_DYNAMIC_BOUNDED_ARRAYS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// Between arrays of their real sizes and the arguments and results of a module
// that dynamic_padder has made static. `declared` has the shapes of the arrays
// that it took or gave before.

// The arrays at their bounds, and then their sizes.
absl::StatusOr<std::vector<Literal>> PadToBounds(
    absl::Span<const Shape> declared, absl::Span<const Literal> arrays);

// The inverse.
absl::StatusOr<std::vector<Literal>> CutToSizes(
    absl::Span<const Shape> declared, absl::Span<const Literal> padded);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_DYNAMIC_BOUNDED_ARRAYS_H_
