#include "xla_lite/rewriting/bit_patterns.h"

#include <bit>
#include <cmath>
#include <cstdint>

#include "xla_lite/ir/float_format.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

// A float of 6 bits has no special values. Scaled to the bias of f32, it has
// the same exponent and mantissa there, even if it is subnormal.
constexpr int kOddWidth = 6;
constexpr int kF32MantissaBits = 23;
constexpr int kF32Bias = 127;
constexpr int kSignBit = 1 << (kOddWidth - 1);

HloInstruction* With(Builder& b, HloOpcode opcode, HloInstruction* x,
                     int64_t value) {
  return b.Binary(opcode, x, b.IntegerSplatLike(x, value));
}

HloInstruction* Scaled(Builder& b, HloInstruction* x, int exponent) {
  return b.Multiply(x, b.SplatLike(x, std::ldexp(1.0, exponent)));
}

}  // namespace

PrimitiveType BitsType(PrimitiveType type) {
  return UnsignedType(
      static_cast<int>(std::bit_ceil(static_cast<unsigned>(BitWidth(type)))));
}

HloInstruction* ToBits(Builder& b, HloInstruction* x) {
  if (x == nullptr || IsUnsignedInteger(x->element_type())) return x;
  const PrimitiveType type = x->element_type();
  if (type == PrimitiveType::kPred) return b.Convert(x, BitsType(type));
  if (BitWidth(type) != kOddWidth) return b.BitcastConvert(x, BitsType(type));
  const FloatFormat format = FloatFormatOf(type);
  HloInstruction* wide = b.BitcastConvert(
      Scaled(b, b.Convert(x, PrimitiveType::kF32), format.bias - kF32Bias),
      PrimitiveType::kU32);
  HloInstruction* sign = With(b, kShiftRightLogical, wide, 32 - kOddWidth);
  HloInstruction* size = With(b, kShiftRightLogical, wide,
                              kF32MantissaBits - format.mantissa_bits);
  return b.Convert(b.Or(sign, With(b, kAnd, size, kSignBit - 1)),
                   BitsType(type));
}

HloInstruction* FromBits(Builder& b, HloInstruction* bits, PrimitiveType type) {
  if (type == PrimitiveType::kPred || IsUnsignedInteger(type))
    return b.Convert(bits, type);
  if (BitWidth(type) != kOddWidth)
    return b.BitcastConvert(b.Convert(bits, BitsType(type)), type);
  const FloatFormat format = FloatFormatOf(type);
  bits = b.Convert(bits, PrimitiveType::kU32);
  HloInstruction* sign =
      With(b, kShiftLeft, With(b, kAnd, bits, kSignBit), 32 - kOddWidth);
  HloInstruction* size = With(b, kShiftLeft, With(b, kAnd, bits, kSignBit - 1),
                              kF32MantissaBits - format.mantissa_bits);
  HloInstruction* wide =
      b.BitcastConvert(b.Or(sign, size), PrimitiveType::kF32);
  return b.Convert(Scaled(b, wide, kF32Bias - format.bias), type);
}

}  // namespace xla_lite
