#ifndef XLA_LITE_PROVER_INDEXING_H_
#define XLA_LITE_PROVER_INDEXING_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite::prover {

// Where operations take their elements from, as positions in row-major order.

// For each element of an operation that only moves elements, its position among
// those of the first `count` operands, taken together. `indices` are the values
// of the other operands. The interpreter works this out, on arrays of
// positions.
absl::StatusOr<IntList> MovedFrom(const HloInstruction& op, int64_t count,
                                  absl::Span<const Literal> indices);

// The elements of an array of `sizes` that lie under the window that gives the
// result's element `index`, each with its place in the window.
struct Tap {
  IntList in_array;
  IntList in_window;
};
std::vector<Tap> TapsOf(const Window& window, IntSpan sizes, IntSpan index);

int64_t PositionOf(IntSpan index, IntSpan sizes);

// Calls `visit` with each index of an array, in row-major order.
void ForEachIndex(IntSpan sizes, absl::FunctionRef<void(const IntList&)> visit);

}  // namespace xla_lite::prover

#endif  // XLA_LITE_PROVER_INDEXING_H_
