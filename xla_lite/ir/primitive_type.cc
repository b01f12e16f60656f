#include "xla_lite/ir/primitive_type.h"

#include <cstddef>
#include <iterator>
#include <optional>
#include <ostream>
#include <string_view>

namespace xla_lite {
namespace {

enum class Kind : uint8_t {
  kOther,
  kPred,
  kSigned,
  kUnsigned,
  kFloat,
  kComplex
};

struct TypeInfo {
  std::string_view name;
  Kind kind;
  int bits;
};

// In the order of PrimitiveType.
constexpr TypeInfo kTypes[] = {
    {"invalid", Kind::kOther, 0},    {"pred", Kind::kPred, 1},
    {"s1", Kind::kSigned, 1},        {"s2", Kind::kSigned, 2},
    {"s4", Kind::kSigned, 4},        {"s8", Kind::kSigned, 8},
    {"s16", Kind::kSigned, 16},      {"s32", Kind::kSigned, 32},
    {"s64", Kind::kSigned, 64},      {"u1", Kind::kUnsigned, 1},
    {"u2", Kind::kUnsigned, 2},      {"u4", Kind::kUnsigned, 4},
    {"u8", Kind::kUnsigned, 8},      {"u16", Kind::kUnsigned, 16},
    {"u32", Kind::kUnsigned, 32},    {"u64", Kind::kUnsigned, 64},
    {"f4e2m1fn", Kind::kFloat, 4},   {"f6e2m3fn", Kind::kFloat, 6},
    {"f6e3m2fn", Kind::kFloat, 6},   {"f8e3m4", Kind::kFloat, 8},
    {"f8e4m3", Kind::kFloat, 8},     {"f8e4m3fn", Kind::kFloat, 8},
    {"f8e4m3fnuz", Kind::kFloat, 8}, {"f8e4m3b11fnuz", Kind::kFloat, 8},
    {"f8e5m2", Kind::kFloat, 8},     {"f8e5m2fnuz", Kind::kFloat, 8},
    {"f8e5m3fnu", Kind::kFloat, 8},  {"f8e8m0fnu", Kind::kFloat, 8},
    {"bf16", Kind::kFloat, 16},      {"f16", Kind::kFloat, 16},
    {"f32", Kind::kFloat, 32},       {"f64", Kind::kFloat, 64},
    {"c64", Kind::kComplex, 64},     {"c128", Kind::kComplex, 128},
    {"tuple", Kind::kOther, 0},      {"token", Kind::kOther, 0},
    {"opaque", Kind::kOther, 0},
};
static_assert(std::size(kTypes) ==
              static_cast<size_t>(PrimitiveType::kOpaque) + 1);

const TypeInfo& Info(PrimitiveType type) {
  return kTypes[static_cast<size_t>(type)];
}

PrimitiveType FindType(Kind kind, int bits) {
  for (size_t i = 0; i < std::size(kTypes); ++i) {
    if (kTypes[i].kind == kind && kTypes[i].bits == bits)
      return static_cast<PrimitiveType>(i);
  }
  return PrimitiveType::kInvalid;
}

}  // namespace

std::string_view PrimitiveTypeName(PrimitiveType type) {
  return Info(type).name;
}

std::optional<PrimitiveType> PrimitiveTypeFromName(std::string_view name) {
  // Backwards, to meet the common types first; "invalid" is no spelling.
  for (size_t i = std::size(kTypes) - 1; i > 0; --i) {
    if (kTypes[i].name == name) return static_cast<PrimitiveType>(i);
  }
  return std::nullopt;
}

bool IsArrayType(PrimitiveType type) { return Info(type).kind != Kind::kOther; }
bool IsSignedInteger(PrimitiveType type) {
  return Info(type).kind == Kind::kSigned;
}
bool IsUnsignedInteger(PrimitiveType type) {
  return Info(type).kind == Kind::kUnsigned;
}
bool IsInteger(PrimitiveType type) {
  return IsSignedInteger(type) || IsUnsignedInteger(type);
}
bool IsFloat(PrimitiveType type) { return Info(type).kind == Kind::kFloat; }
bool IsComplex(PrimitiveType type) { return Info(type).kind == Kind::kComplex; }

int BitWidth(PrimitiveType type) { return Info(type).bits; }
int ByteWidth(PrimitiveType type) { return (BitWidth(type) + 7) / 8; }

PrimitiveType ComponentType(PrimitiveType type) {
  return IsComplex(type) ? FindType(Kind::kFloat, BitWidth(type) / 2) : type;
}

PrimitiveType ComplexType(PrimitiveType component) {
  return IsFloat(component) ? FindType(Kind::kComplex, 2 * BitWidth(component))
                            : PrimitiveType::kInvalid;
}

PrimitiveType SignedType(int bits) { return FindType(Kind::kSigned, bits); }
PrimitiveType UnsignedType(int bits) { return FindType(Kind::kUnsigned, bits); }

std::ostream& operator<<(std::ostream& out, PrimitiveType type) {
  return out << PrimitiveTypeName(type);
}

}  // namespace xla_lite
