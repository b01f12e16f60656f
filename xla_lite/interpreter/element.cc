#include "xla_lite/interpreter/element.h"

#include <bit>
#include <cmath>
#include <cstdint>

#include "xla_lite/ir/float_format.h"
#include "xla_lite/ir/primitive_type.h"

namespace xla_lite {

namespace {

using Kind = ElementType::Kind;

Kind KindOf(PrimitiveType type) {
  if (IsFloat(type)) return Kind::kFloat;
  if (IsSignedInteger(type)) return Kind::kSigned;
  if (IsUnsignedInteger(type)) return Kind::kUnsigned;
  return IsComplex(type) ? Kind::kComplex : Kind::kPred;
}

// Truncates toward zero and saturates. NaN gives 0.
uint64_t DoubleToInteger(double value, const ElementType& to) {
  if (std::isnan(value)) return 0;
  const bool is_signed = to.kind() == Kind::kSigned;
  const int value_bits = to.bit_width() - is_signed;
  const uint64_t largest =
      value_bits == 64 ? ~uint64_t{0} : (uint64_t{1} << value_bits) - 1;
  const double limit = std::ldexp(1.0, value_bits);
  if (value >= limit) return largest;
  if (!is_signed) return value <= 0 ? 0 : static_cast<uint64_t>(value);
  return value <= -limit ? ~largest : static_cast<int64_t>(value);
}

// A double that rounds to `to` as the integer itself would.
double IntegerToDouble(const ElementType& from, Element element,
                       PrimitiveType to) {
  const int64_t value = from.ToInteger(element);
  const bool negative = from.kind() == Kind::kSigned && value < 0;
  uint64_t magnitude = negative ? -static_cast<uint64_t>(value) : value;
  if (to != PrimitiveType::kF64 && magnitude >> 53 != 0) {
    // Rounding twice could be wrong, so fold the bits that a double would drop
    // into one that it keeps.
    constexpr uint64_t kDropped = (uint64_t{1} << 11) - 1;
    if (magnitude & kDropped)
      magnitude = (magnitude & ~kDropped) | (kDropped + 1);
  }
  const auto result = static_cast<double>(magnitude);
  return negative ? -result : result;
}

}  // namespace

ElementType::ElementType(PrimitiveType type)
    : type_(type),
      kind_(KindOf(type)),
      bit_width_(BitWidth(type)),
      byte_width_(ByteWidth(type)) {}

Complex ElementType::ToComplex(Element element) const {
  if (type_ == PrimitiveType::kC128) {
    return {std::bit_cast<double>(element.bits),
            std::bit_cast<double>(element.high)};
  }
  return {std::bit_cast<float>(static_cast<uint32_t>(element.bits)),
          std::bit_cast<float>(static_cast<uint32_t>(element.bits >> 32))};
}

Element ElementType::FromComplex(Complex value) const {
  if (type_ == PrimitiveType::kC128) {
    return {std::bit_cast<uint64_t>(value.real()),
            std::bit_cast<uint64_t>(value.imag())};
  }
  const auto bits = [](double part) -> uint64_t {
    return std::bit_cast<uint32_t>(static_cast<float>(part));
  };
  return {bits(value.real()) | bits(value.imag()) << 32};
}

Element ElementType::Convert(const ElementType& from, Element element) const {
  if (from.type_ == type_) return element;
  Complex value;
  if (from.kind_ == Kind::kComplex) {
    value = from.ToComplex(element);
  } else if (from.kind_ == Kind::kFloat) {
    value = from.ToDouble(element);
  } else if (kind_ == Kind::kFloat || kind_ == Kind::kComplex) {
    value = IntegerToDouble(from, element, ComponentType(type_));
  } else {
    return FromInteger(from.ToInteger(element));
  }
  switch (kind_) {
    case Kind::kComplex:
      return FromComplex(value);
    case Kind::kFloat:
      return FromDouble(value.real());
    case Kind::kPred:
      return {value.real() != 0};
    default:
      return FromInteger(DoubleToInteger(value.real(), *this));
  }
}

int64_t ElementType::OrderKey(Element element) const {
  if (kind_ == Kind::kSigned) return ToInteger(element);
  if (kind_ != Kind::kFloat || !FloatFormatOf(type_).has_sign) {
    return static_cast<int64_t>(element.bits ^ uint64_t{1} << 63);
  }
  const uint64_t sign = uint64_t{1} << (bit_width_ - 1);
  const auto magnitude = static_cast<int64_t>(element.bits & ~sign);
  return element.bits & sign ? ~magnitude : magnitude;
}

}  // namespace xla_lite
