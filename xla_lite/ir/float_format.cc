#include "xla_lite/ir/float_format.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace xla_lite {
namespace {

using Specials = FloatFormat::Specials;

uint64_t SignBit(const FloatFormat& f) {
  return uint64_t{1} << (f.exponent_bits + f.mantissa_bits);
}

uint64_t InfinityBits(const FloatFormat& f) {
  return SignBit(f) - (uint64_t{1} << f.mantissa_bits);
}

uint64_t LargestFiniteBits(const FloatFormat& f) {
  if (f.specials == Specials::kIeee) return InfinityBits(f) - 1;
  return SignBit(f) - (f.specials == Specials::kNanIsAllOnes ? 2 : 1);
}

uint64_t NanBits(const FloatFormat& f, uint64_t sign) {
  switch (f.specials) {
    case Specials::kIeee:
      return sign | InfinityBits(f) | uint64_t{1} << (f.mantissa_bits - 1);
    case Specials::kNanIsAllOnes:
      return sign | (SignBit(f) - 1);
    case Specials::kNanIsNegativeZero:
      return SignBit(f);
    case Specials::kNone:
      break;
  }
  return sign ^ SignBit(f);  // A zero, with the sign that ml_dtypes gives it.
}

// The exponent of the smallest normal number.
int MinExponent(const FloatFormat& f) {
  return (f.has_zero() ? 1 : 0) - f.bias;
}

}  // namespace

FloatFormat FloatFormatOf(PrimitiveType type) {
  using enum PrimitiveType;
  switch (type) {
    case kF4E2M1FN:
      return {2, 1, 1, Specials::kNone, true};
    case kF6E2M3FN:
      return {2, 3, 1, Specials::kNone, true};
    case kF6E3M2FN:
      return {3, 2, 3, Specials::kNone, true};
    case kF8E3M4:
      return {3, 4, 3, Specials::kIeee, true};
    case kF8E4M3:
      return {4, 3, 7, Specials::kIeee, true};
    case kF8E4M3FN:
      return {4, 3, 7, Specials::kNanIsAllOnes, true};
    case kF8E4M3FNUZ:
      return {4, 3, 8, Specials::kNanIsNegativeZero, true};
    case kF8E4M3B11FNUZ:
      return {4, 3, 11, Specials::kNanIsNegativeZero, true};
    case kF8E5M2:
      return {5, 2, 15, Specials::kIeee, true};
    case kF8E5M2FNUZ:
      return {5, 2, 16, Specials::kNanIsNegativeZero, true};
    case kF8E5M3FNU:
      return {5, 3, 15, Specials::kNanIsAllOnes, false};
    case kF8E8M0FNU:
      return {8, 0, 127, Specials::kNanIsAllOnes, false};
    case kBF16:
      return {8, 7, 127, Specials::kIeee, true};
    case kF16:
      return {5, 10, 15, Specials::kIeee, true};
    case kF32:
      return {8, 23, 127, Specials::kIeee, true};
    default:
      return {11, 52, 1023, Specials::kIeee, true};
  }
}

double DecodeFloat(PrimitiveType type, uint64_t bits) {
  if (type == PrimitiveType::kF64) return std::bit_cast<double>(bits);
  if (type == PrimitiveType::kF32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  const FloatFormat f = FloatFormatOf(type);
  const double sign = f.has_sign && (bits & SignBit(f)) != 0 ? -1 : 1;
  const uint64_t magnitude = bits & (SignBit(f) - 1);
  if (f.specials == Specials::kNanIsNegativeZero && magnitude == 0 && sign < 0)
    return kNan;
  if (magnitude > LargestFiniteBits(f)) {
    const bool infinite =
        f.specials == Specials::kIeee && magnitude == InfinityBits(f);
    return std::copysign(
        infinite ? std::numeric_limits<double>::infinity() : kNan, sign);
  }
  const uint64_t implicit_one = uint64_t{1} << f.mantissa_bits;
  const int exponent = static_cast<int>(magnitude >> f.mantissa_bits) - f.bias;
  const uint64_t significand = (magnitude & (implicit_one - 1)) |
                               (exponent >= MinExponent(f) ? implicit_one : 0);
  return sign *
         std::ldexp(static_cast<double>(significand),
                    std::max(exponent, MinExponent(f)) - f.mantissa_bits);
}

uint64_t EncodeFloat(PrimitiveType type, double value) {
  if (type == PrimitiveType::kF64) return std::bit_cast<uint64_t>(value);
  if (type == PrimitiveType::kF32)
    return std::bit_cast<uint32_t>(static_cast<float>(value));
  const FloatFormat f = FloatFormatOf(type);
  const uint64_t sign = f.has_sign && std::signbit(value) ? SignBit(f) : 0;
  if (std::isnan(value) || (!f.has_sign && value < 0) ||
      (!f.has_zero() && value == 0))
    return NanBits(f, sign);

  uint64_t magnitude = 0;
  if (std::isinf(value)) {
    magnitude = LargestFiniteBits(f) + 1;
  } else if (value != 0) {
    const int exponent = std::max(std::ilogb(value), MinExponent(f));
    const auto significand = static_cast<int64_t>(std::nearbyint(
        std::ldexp(std::abs(value), f.mantissa_bits - exponent)));
    // The significand's leading one adds to the exponent field, as does a
    // carry.
    magnitude = std::max<int64_t>(
        (exponent + f.bias - 1) * (int64_t{1} << f.mantissa_bits) + significand,
        0);
  }
  if (magnitude > LargestFiniteBits(f)) {
    if (f.specials == Specials::kIeee) return sign | InfinityBits(f);
    return f.specials == Specials::kNone ? sign | LargestFiniteBits(f)
                                         : NanBits(f, sign);
  }
  if (magnitude == 0 && f.specials == Specials::kNanIsNegativeZero) return 0;
  return sign | magnitude;
}

double LargestFinite(PrimitiveType type) {
  return DecodeFloat(type, LargestFiniteBits(FloatFormatOf(type)));
}

}  // namespace xla_lite
