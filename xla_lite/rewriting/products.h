#ifndef XLA_LITE_REWRITING_PRODUCTS_H_
#define XLA_LITE_REWRITING_PRODUCTS_H_

#include <cstdint>

#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// What the back ends share in their handling of dots and convolutions.

// The type in which a dot or convolution is computed: f32, f64, c64, c128, or
// an integer type of 32 or 64 bits.
PrimitiveType AccumulationType(const HloInstruction& instruction);

// The part that each dimension of one operand of a dot plays.
struct DotOperandDimensions {
  DotOperandDimensions(const HloInstruction& dot, int operand);

  IntList batch;
  IntList contracting;
  IntList free;
};

// An operand of a dot that is being rewritten.
struct DotFactor {
  DotFactor(const HloInstruction& dot, int operand);

  // The product of the sizes of `dimensions`.
  int64_t Count(IntSpan dimensions) const;
  // Transposes the value. Each dimension keeps its part.
  void Transpose(Builder& b, const IntList& order);

  HloInstruction* value;
  IntList sizes;
  DotOperandDimensions dims;
};

// The attributes of a dot of the two.
AttributeMap DimensionNumbers(const DotFactor& lhs, const DotFactor& rhs);

// The value of `dot` in `type`, as broadcast, multiply and reduce. The loops
// nest so that a long operand needs no transpose for its depth.
HloInstruction* BuildDotAsLoop(Builder& b, const HloInstruction& dot,
                               PrimitiveType type);

}  // namespace xla_lite

#endif  // XLA_LITE_REWRITING_PRODUCTS_H_
