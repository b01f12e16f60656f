#ifndef XLA_LITE_IR_FLOAT_FORMAT_H_
#define XLA_LITE_IR_FLOAT_FORMAT_H_

#include <cstdint>

#include "xla_lite/ir/primitive_type.h"

namespace xla_lite {

// How a floating-point type lays out its bits.
struct FloatFormat {
  enum class Specials : uint8_t {
    kIeee,               // The top exponent holds the infinities and NaNs.
    kNanIsAllOnes,       // No infinity. NaN has all bits but the sign set.
    kNanIsNegativeZero,  // No infinity and no -0, whose bits mean NaN.
    kNone,               // Every bit pattern is finite.
  };

  int exponent_bits;
  int mantissa_bits;  // Without the implicit leading one.
  int bias;
  Specials specials;
  bool has_sign;  // Without one, a negative number becomes NaN.

  // f8e8m0fnu has only powers of two.
  bool has_zero() const { return mantissa_bits > 0; }
};

// Requires IsFloat(type).
FloatFormat FloatFormatOf(PrimitiveType type);

// The exact value of the low BitWidth(type) bits of `bits`.
double DecodeFloat(PrimitiveType type, uint64_t bits);

// Rounds to the nearest value of `type`, ties to even. Overflow gives infinity
// if the type has one, or else NaN, or else the largest finite value.
uint64_t EncodeFloat(PrimitiveType type, double value);

double LargestFinite(PrimitiveType type);

}  // namespace xla_lite

#endif  // XLA_LITE_IR_FLOAT_FORMAT_H_
