#ifndef XLA_LITE_IR_PRIMITIVE_TYPE_H_
#define XLA_LITE_IR_PRIMITIVE_TYPE_H_

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string_view>

namespace xla_lite {

// The type of an array's elements, or the kind of a shape that is no array.
enum class PrimitiveType : uint8_t {
  kInvalid,
  kPred,
  kS1,
  kS2,
  kS4,
  kS8,
  kS16,
  kS32,
  kS64,
  kU1,
  kU2,
  kU4,
  kU8,
  kU16,
  kU32,
  kU64,
  kF4E2M1FN,
  kF6E2M3FN,
  kF6E3M2FN,
  kF8E3M4,
  kF8E4M3,
  kF8E4M3FN,
  kF8E4M3FNUZ,
  kF8E4M3B11FNUZ,
  kF8E5M2,
  kF8E5M2FNUZ,
  kF8E5M3FNU,
  kF8E8M0FNU,
  kBF16,
  kF16,
  kF32,
  kF64,
  kC64,
  kC128,
  kTuple,
  kToken,
  kOpaque,
};

// The spelling in HLO text, such as "f32", and its inverse.
std::string_view PrimitiveTypeName(PrimitiveType type);
std::optional<PrimitiveType> PrimitiveTypeFromName(std::string_view name);
std::ostream& operator<<(std::ostream& out, PrimitiveType type);

bool IsArrayType(PrimitiveType type);
bool IsSignedInteger(PrimitiveType type);
bool IsUnsignedInteger(PrimitiveType type);
// Signed or unsigned; pred is not an integer.
bool IsInteger(PrimitiveType type);
// Real floating point; complex types are not floats.
bool IsFloat(PrimitiveType type);
bool IsComplex(PrimitiveType type);

// The bits that carry a value: 1 for pred, 4 for s4. Zero if no array type.
int BitWidth(PrimitiveType type);
// The bytes that an element takes in memory. Types narrower than a byte take
// the low bits of one byte each, with the other bits zero.
int ByteWidth(PrimitiveType type);

// f32 for c64, f64 for c128, and any other type itself.
PrimitiveType ComponentType(PrimitiveType type);
// These return kInvalid where there is no such type.
PrimitiveType ComplexType(PrimitiveType component);
PrimitiveType SignedType(int bits);
PrimitiveType UnsignedType(int bits);

}  // namespace xla_lite

#endif  // XLA_LITE_IR_PRIMITIVE_TYPE_H_
