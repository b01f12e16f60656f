#ifndef XLA_LITE_REWRITING_BIT_PATTERNS_H_
#define XLA_LITE_REWRITING_BIT_PATTERNS_H_

#include "xla_lite/ir/builder.h"

namespace xla_lite {

// Between real arrays and their bits, for every type. `bitcast-convert` alone
// does not do for pred, nor for floats of 6 bits, which no integer matches.

// The narrowest unsigned type that holds the bits of `type`.
PrimitiveType BitsType(PrimitiveType type);

// The result has the BitsType of `x`. Any bits to spare are zero.
HloInstruction* ToBits(Builder& b, HloInstruction* x);

// `bits` has any unsigned type. Those beyond the width of `type` are ignored,
// unless that is pred.
HloInstruction* FromBits(Builder& b, HloInstruction* bits, PrimitiveType type);

}  // namespace xla_lite

#endif  // XLA_LITE_REWRITING_BIT_PATTERNS_H_
