#ifndef XLA_LITE_REWRITING_DOTS_H_
#define XLA_LITE_REWRITING_DOTS_H_

#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/rewriting/products.h"

namespace xla_lite {

// A dot of `lhs` and `rhs` with the element type, precision and other requests
// of `like`.
HloInstruction* DotLike(Builder& b, const HloInstruction& like,
                        const DotFactor& lhs, const DotFactor& rhs);

// Reshapes `factor` to [batch..., free, contracting] or, if `free_last`, to
// [batch..., contracting, free]. A factor without free dimensions gets none.
void MakeMatrices(Builder& b, DotFactor& factor, bool free_last);

}  // namespace xla_lite

#endif  // XLA_LITE_REWRITING_DOTS_H_
