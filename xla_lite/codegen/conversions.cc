#include "xla_lite/codegen/conversions.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "xla_lite/codegen/expr.h"
#include "xla_lite/codegen/integer_math.h"
#include "xla_lite/codegen/real_math.h"
#include "xla_lite/ir/float_format.h"

namespace xla_lite::codegen {

namespace {

using enum PrimitiveType;
using Specials = FloatFormat::Specials;

constexpr uint32_t kF32Sign = 0x80000000;
constexpr uint32_t kF32Infinity = 0x7f800000;
constexpr uint32_t kF32QuietNan = 0x7fc00000;

uint64_t Bit(int64_t position) { return uint64_t{1} << position; }
int SignPosition(const FloatFormat& f) {
  return f.exponent_bits + f.mantissa_bits;
}
uint64_t InfinityBits(const FloatFormat& f) {
  return Bit(SignPosition(f)) - Bit(f.mantissa_bits);
}

// Adds what makes cutting off the low `dropped` bits round to nearest even.
Expr AddRoundingBias(const Expr& bits, int64_t dropped) {
  const Expr is_odd = (bits >> dropped) & 1;
  return (bits + (Bit(dropped - 1) - 1)) + is_odd;
}

// The f32 bits whose upper half is the nearest bf16.
Expr RoundedBf16Bits(const Expr& x) {
  const Expr bits = AsInteger(x).Unsigned();
  const Expr rounded = AddRoundingBias(bits, 16);
  return Select(IsNan(x), bits, rounded);
}

Expr DecodeSmallFloat(const FloatFormat& f, const Expr& stored) {
  const Expr bits = ToInteger(stored.Unsigned(), 32, /*is_signed=*/true);
  if (!f.has_zero()) {
    const Expr finite = Max(bits << 23, Bit(22));
    return AsFloat(Select(bits == 0xff, kF32QuietNan, finite));
  }
  const uint64_t sign_bit = Bit(SignPosition(f));
  const Expr magnitude = bits & (sign_bit - 1);
  const Expr aligned = magnitude << (23 - f.mantissa_bits);
  const Expr normal = aligned + ((127 - f.bias) << 23);
  const Expr subnormal =
      ToFloat(magnitude, 32) * std::ldexp(1, 1 - f.bias - f.mantissa_bits);
  Expr result =
      Select(magnitude < Bit(f.mantissa_bits), AsInteger(subnormal), normal);
  if (f.specials == Specials::kIeee) {
    result =
        Select(magnitude >= InfinityBits(f), aligned | kF32Infinity, result);
  } else if (f.specials == Specials::kNanIsAllOnes) {
    result = Select(magnitude == sign_bit - 1, kF32QuietNan, result);
  }
  if (!f.has_sign) return AsFloat(result);
  result = result | ((bits << (31 - SignPosition(f))) & kF32Sign);
  if (f.specials == Specials::kNanIsNegativeZero) {
    result = Select(bits == sign_bit, kF32QuietNan, result);
  }
  return AsFloat(result);
}

// f8e8m0fnu, where ties round up and what is not positive is NaN.
Expr EncodePowerOfTwo(const Expr& x) {
  const Expr bits = AsInteger(ToFloat(x, 64)).Unsigned();
  const Expr exponent =
      ToInteger((bits + Bit(51)) >> 52, 32, /*is_signed=*/true);
  const Expr code = Min(Max(exponent - (1023 - 127), 0), 0xff);
  return Select(x > 0, code, 0xff);
}

// From an f32 or an f64, to the low bits of an integer as wide.
Expr EncodeSmallFloat(const FloatFormat& f, const Expr& x) {
  if (!f.has_zero()) return EncodePowerOfTwo(x);
  const int dropped = MantissaBits(x) - f.mantissa_bits;
  const uint64_t sign_bit = Bit(SignPosition(f));
  const Expr a = Abs(x);
  const Expr bits = AsInteger(a).Unsigned();
  const int64_t rebias = ByPrecision(x, 127, 1023) - f.bias;
  const Expr normal =
      (AddRoundingBias(bits, dropped) >> dropped) - (rebias << f.mantissa_bits);
  // A number whose last place is the smallest subnormal makes the adder round.
  const Expr anchor = x.Like(std::ldexp(1, 1 - f.bias + dropped));
  const Expr subnormal = (AsInteger(a + anchor) - AsInteger(anchor)).Unsigned();
  const Expr magnitude =
      Select(a < std::ldexp(1, 1 - f.bias), subnormal, normal);
  if (!f.has_sign)
    return Select(x < 0, sign_bit - 1, Min(magnitude, sign_bit - 1));
  const Expr sign =
      (AsInteger(x).Unsigned() >> (x.bits() - 1 - SignPosition(f))) & sign_bit;
  switch (f.specials) {
    case Specials::kIeee: {
      const Expr nan = (bits >> dropped) & (sign_bit - 1);
      const Expr number = Min(magnitude, InfinityBits(f));
      return Select(IsNan(x), nan, number) | sign;
    }
    case Specials::kNanIsAllOnes:
      return Min(magnitude, sign_bit - 1) | sign;
    case Specials::kNanIsNegativeZero:
      return Select(magnitude == 0, 0, Min(magnitude, sign_bit) | sign);
    case Specials::kNone:
      break;
  }
  const Expr number = Min(magnitude, sign_bit - 1) | sign;
  return Select(IsNan(x), sign ^ sign_bit, number);
}

// The instructions that convert f16 make NaNs quiet, so those go another way.
Expr DecodeF16(const Expr& stored) {
  const Expr x = ToFloat(AsFloat(stored), 32);
  const Expr nan = (ToInteger(stored.Signed(), 32, true) << 13) | kF32Infinity;
  return Select(IsNan(x), AsFloat(nan), x);
}

Expr EncodeF16(const Expr& x) {
  const Expr bits = AsInteger(x);
  const Expr number = AsInteger(ToFloat(x, 16));
  const Expr payload = (bits >> 13) & 0x7fff;
  const Expr nan = ToInteger(payload | ((bits >> 16) & 0x8000), 16, true);
  return Select(IsNan(x), nan, number);
}

// Rounds any f32 or f64 to a narrow float.
Expr Narrow(PrimitiveType type, const Expr& any) {
  // A NaN must have a payload bit among those that are kept.
  const Expr quiet = AsFloat(AsInteger(any) | Bit(MantissaBits(any) - 1));
  const Expr x = Select(IsNan(any), quiet, any);
  if (x.bits() == 32) return RoundToType(type, x);
  const Expr bits = EncodeSmallFloat(FloatFormatOf(type), x);
  return Decode(type, ToInteger(bits, 8 * ByteWidth(type), false));
}

// An integer as a float that rounds to a narrow float as the integer would: low
// bits that do not fit are gathered into one that does.
Expr ToFloatWithStickyBit(const Expr& x) {
  if (x.bits() < 32) return ToFloat(x, 32);
  const int spare = ByPrecision(x, 8, 11);
  const uint64_t low = Bit(spare) - 1;
  const Expr sticky = (x | ((x & low) + low)) & ~low;
  const Expr fits = Abs(x).Unsigned() < Bit(x.bits() - spare);
  return ToFloat(Select(fits, x, sticky), x.bits());
}

Expr SaturateToInteger(PrimitiveType type, const Expr& x) {
  const bool is_signed = IsSignedInteger(type);
  const int value_bits = BitWidth(type) - (is_signed ? 1 : 0);
  const int lane_bits = 8 * ByteWidth(type);
  const double limit = std::ldexp(1, value_bits);
  const Expr above =
      is_signed ? Max(Select(IsNan(x), 0, x), -limit) : Max(x, 0);
  if (value_bits <= MantissaBits(x) && value_bits < 32) {
    return ToInteger(ToInteger(Min(above, limit - 1), 32, true), lane_bits,
                     is_signed);
  }
  const Expr in_range = ToInteger(above, lane_bits, is_signed);
  return Select(x >= limit, ~uint64_t{0} >> (64 - value_bits), in_range);
}

}  // namespace

bool IsNarrowFloat(PrimitiveType type) {
  return IsFloat(type) && BitWidth(type) < 32;
}

Expr Decode(PrimitiveType type, const Expr& stored) {
  if (type == kPred) return stored != 0;
  if (IsInteger(type))
    return WrapToWidth(stored.Signed(IsSignedInteger(type)), BitWidth(type));
  if (!IsNarrowFloat(type)) return stored;
  const auto decode = [&] {
    if (type == kBF16)
      return AsFloat(ToInteger(stored.Unsigned(), 32, false) << 16);
    if (type == kF16 && stored.options().has_fma) return DecodeF16(stored);
    return DecodeSmallFloat(FloatFormatOf(type), stored);
  };
  const Expr x = decode();
  x.target()->RecordDecoding(type, stored, x);
  return x;
}

Expr Encode(PrimitiveType type, const Expr& x) {
  if (type == kPred) return ToInteger(x.Unsigned(), 8, false);
  if (IsSignedInteger(type)) return WrapToWidth(x.Unsigned(), BitWidth(type));
  if (!IsNarrowFloat(type)) return x;
  if (std::optional<Expr> stored = x.target()->FindEncoding(type, x)) {
    return *stored;
  }
  if (type == kF16 && x.options().has_fma) return EncodeF16(x);
  const Expr bits = type == kBF16 ? RoundedBf16Bits(x) >> 16
                                  : EncodeSmallFloat(FloatFormatOf(type), x);
  return ToInteger(bits, 8 * ByteWidth(type), false);
}

Expr RoundToType(PrimitiveType type, const Expr& x) {
  if (!IsNarrowFloat(type) || x.target()->FindEncoding(type, x)) return x;
  if (type == kF16 && x.options().has_fma) {
    const Expr half = ToFloat(x, 16);
    const Expr rounded = ToFloat(half, 32);
    x.target()->RecordDecoding(type, AsInteger(half), rounded);
    return rounded;
  }
  if (type != kBF16) return Decode(type, Encode(type, x));
  const Expr bits = RoundedBf16Bits(x);
  const Expr rounded = AsFloat(bits & 0xffff0000);
  x.target()->RecordDecoding(type, ToInteger(bits >> 16, 16, false), rounded);
  return rounded;
}

Expr ConvertReal(PrimitiveType from, PrimitiveType to, const Expr& value) {
  const Expr x = value.Signed(IsSignedInteger(from));
  if (from == to) return x;
  if (to == kPred) return x != 0;
  if (IsInteger(to)) {
    if (x.is_float()) return SaturateToInteger(to, x);
    return WrapToWidth(ToInteger(x, 8 * ByteWidth(to), IsSignedInteger(to)),
                       BitWidth(to));
  }
  const int bits = to == kF64 ? 64 : 32;
  if (from == kPred) {
    const Expr one = ToFloat(x, bits).Like(1);
    return Select(x, one, to == kF8E8M0FNU ? kNan : 0);
  }
  if (!IsNarrowFloat(to)) return ToFloat(x, bits);
  return Narrow(to, x.is_float() ? x : ToFloatWithStickyBit(x));
}

Expr ConvertStochastically(PrimitiveType from, PrimitiveType to, const Expr& x,
                           const Expr& random, int random_bits) {
  const Expr wide = ConvertReal(from, kF64, x);
  const Expr a = Abs(wide);
  const Expr whole = Trunc(a);
  const Expr threshold =
      SaturateToInteger(kU64, (a - whole) * std::ldexp(1, random_bits));
  const Expr rounds_up = ToInteger(random.Unsigned(), 64, false) < threshold;
  return SaturateToInteger(to,
                           CopySign(Select(rounds_up, whole + 1, whole), wide));
}

Expr ReducePrecision(PrimitiveType type, const Expr& x, int64_t exponent_bits,
                     int64_t mantissa_bits) {
  // Rounding may carry into an infinity, so types without one go through f32.
  const bool is_ieee = FloatFormatOf(type).specials == Specials::kIeee;
  const PrimitiveType carrier = is_ieee ? type : kF32;
  const FloatFormat f = FloatFormatOf(carrier);
  Expr bits = AsInteger(Encode(carrier, x)).Unsigned();
  if (const int64_t dropped = f.mantissa_bits - mantissa_bits; dropped > 0) {
    bits = AddRoundingBias(bits, dropped) & ~(Bit(dropped) - 1);
  }
  if (exponent_bits < FloatFormatOf(type).exponent_bits) {
    const uint64_t bias = Bit(std::max<int64_t>(exponent_bits, 1) - 1) - 1;
    const Expr exponent = bits & InfinityBits(f);
    const Expr zero = bits & Bit(SignPosition(f));
    const Expr overflows = exponent > (f.bias + bias) << f.mantissa_bits;
    bits = Select(overflows, zero | InfinityBits(f), bits);
    bits = Select(exponent <= (f.bias - bias) << f.mantissa_bits, zero, bits);
  }
  const Expr reduced =
      IsNarrowFloat(carrier) ? Decode(carrier, bits) : AsFloat(bits);
  const Expr result = Select(IsNan(x), x, reduced);
  return is_ieee ? result : RoundToType(type, result);
}

Expr TotalOrderKey(PrimitiveType type, const Expr& x) {
  Expr value = x;
  if (FloatFormatOf(type).specials == Specials::kNanIsNegativeZero) {
    value = Select(IsNan(value), -0.0, value);  // Its bits decide.
  }
  const Expr bits = AsInteger(value);
  return bits ^ ((bits >> (bits.bits() - 1)).Unsigned() >> 1);
}

}  // namespace xla_lite::codegen
