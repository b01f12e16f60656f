#ifndef XLA_LITE_SEMANTICS_IDIOMS_H_
#define XLA_LITE_SEMANTICS_IDIOMS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Things that take Builder several steps, for writing one operation in terms of
// others.

using Instructions = std::vector<HloInstruction*>;

// Takes the number of the trip as an s64, and the carried values followed by
// the invariant ones. Returns the next carried values.
using LoopBody = absl::FunctionRef<absl::StatusOr<Instructions>(
    Builder&, HloInstruction* trip, const Instructions& values)>;

// Builds a loop of `trips` trips, and returns the last carried values. Fewer
// than two trips need no loop.
absl::StatusOr<Instructions> BuildLoop(Builder& b, std::string_view name,
                                       int64_t trips,
                                       const Instructions& carried,
                                       const Instructions& invariant,
                                       LoopBody body);

// Calls a computation on scalars from a loop, once for each place in `vectors`,
// whose elements it converts to the parameters' types. Returns a vector per
// leaf of the computation's result.
absl::StatusOr<Instructions> CallPerElement(Builder& b, HloComputation* callee,
                                            const Instructions& vectors);

bool IsEmptyArray(const Shape& shape);
// A constant of a shape for which IsEmptyArray holds.
HloInstruction* EmptyConstant(Builder& b, const Shape& shape);

// Zeros of any shape, with a new token for each token.
HloInstruction* Zeros(Builder& b, const Shape& shape);

// Reduces `dimensions` with a binary operation.
HloInstruction* ReduceWith(Builder& b, HloOpcode opcode, HloInstruction* x,
                           double initial, IntSpan dimensions);

// f32 for narrower floats, and otherwise `type`.
PrimitiveType AtLeastF32(PrimitiveType type);

// `x op k`, for an integer `x`.
HloInstruction* WithInteger(Builder& b, HloOpcode opcode, HloInstruction* x,
                            int64_t k);

// A broadcast as StableHLO has it: `dimensions` may be in any order, and one of
// size 1 may grow.
absl::StatusOr<HloInstruction*> BroadcastInDimensions(Builder& b,
                                                      HloInstruction* x,
                                                      const Shape& shape,
                                                      IntSpan dimensions);

// Gives a convolution's window the sizes of its kernel, as far as its labels
// are in range.
void FitWindowToKernel(const Shape& kernel, AttributeMap& attributes);

// One index of a dimension, kept as a dimension of size 1.
HloInstruction* SliceAt(Builder& b, HloInstruction* x, int64_t dimension,
                        int64_t index);

// Reads and writes a range of one dimension that starts at the s64 `start`.
HloInstruction* DynamicSliceInDimension(Builder& b, HloInstruction* x,
                                        int64_t dimension,
                                        HloInstruction* start, int64_t size);
HloInstruction* DynamicUpdateInDimension(Builder& b, HloInstruction* x,
                                         int64_t dimension,
                                         HloInstruction* start,
                                         HloInstruction* update);

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_IDIOMS_H_
