// Elementwise operations, conversions and random numbers.

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/shape_inference/rules.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

enum TypeKind : uint8_t {
  kBoolean = 1,
  kSigned = 2,
  kUnsigned = 4,
  kFloating = 8,
  kComplexFloating = 16,
};

// The element types that an operation is defined on.
struct TypeSet {
  int kinds;
  std::string_view description;
};

constexpr TypeSet kFloats = {kFloating, "floating-point"};
constexpr TypeSet kIntegers = {kSigned | kUnsigned, "integer"};

TypeSet OperandTypes(HloOpcode opcode) {
  switch (opcode) {
    case kAdd:
    case kMaximum:
    case kMinimum:
    case kMultiply:
      return {~0, "array"};
    case kDivide:
    case kNegate:
    case kPower:
    case kRemainder:
    case kShiftLeft:
    case kShiftRightArithmetic:
    case kShiftRightLogical:
    case kSubtract:
      return {~kBoolean, "numeric"};
    case kAbs:
    case kSign:
      return {kSigned | kFloating | kComplexFloating, "signed"};
    case kAnd:
    case kNot:
    case kOr:
    case kXor:
      return {kBoolean | kSigned | kUnsigned, "pred or integer"};
    case kCountLeadingZeros:
    case kMulhi:
    case kPopcnt:
      return kIntegers;
    case kCbrt:
    case kCeil:
    case kComplex:
    case kErf:
    case kFloor:
    case kFma:
    case kIsFinite:
    case kReducePrecision:
    case kRoundNearestAfz:
    case kRoundNearestEven:
    case kStochasticConvert:
      return kFloats;
    default:
      return {kFloating | kComplexFloating, "floating-point or complex"};
  }
}

TypeKind KindOf(PrimitiveType type) {
  if (IsFloat(type)) return kFloating;
  if (IsSignedInteger(type)) return kSigned;
  if (IsUnsignedInteger(type)) return kUnsigned;
  return IsComplex(type) ? kComplexFloating : kBoolean;
}

absl::Status RequireOperandType(const Operation& op) {
  const TypeSet types = OperandTypes(op.opcode);
  XL_REQUIRE(types.kinds & KindOf(op.operand(0).element_type()), "expected ",
             types.description, " operands, got ", op.operand(0));
  return absl::OkStatus();
}

// Requires operand `i` to have `type`, and to be a scalar or sized as `like`.
absl::Status RequireScalarOr(const Operation& op, int64_t i, PrimitiveType type,
                             const Shape& like) {
  const Shape& operand = op.operand(i);
  XL_REQUIRE(
      operand.element_type() == type &&
          (operand.rank() == 0 || operand.dimensions() == like.dimensions()),
      "expected operand ", i, " to be ", like.WithElementType(type),
      like.rank() > 0 ? " or a scalar of that type" : "", ", got ", operand);
  return absl::OkStatus();
}

}  // namespace

ShapeOrError InferUnary(const Operation& op) {
  XL_RETURN_IF_ERROR(RequireOperandType(op));
  const Shape& x = op.operand(0);
  switch (op.opcode) {
    case kIsFinite:
      return x.WithElementType(PrimitiveType::kPred);
    case kAbs:
    case kImag:
    case kReal:
      return x.WithElementType(ComponentType(x.element_type()));
    default:
      return x;
  }
}

ShapeOrError InferBinary(const Operation& op) {
  const Shape& x = op.operand(0);
  XL_RETURN_IF_ERROR(op.RequireOperand(1, x));
  XL_RETURN_IF_ERROR(RequireOperandType(op));
  if (op.opcode != kComplex) return x;
  const PrimitiveType type = ComplexType(x.element_type());
  XL_REQUIRE(type != PrimitiveType::kInvalid,
             "expected f32 or f64 operands, got ", x);
  return x.WithElementType(type);
}

ShapeOrError InferFma(const Operation& op) {
  XL_RETURN_IF_ERROR(op.RequireOperand(2, op.operand(0)));
  return InferBinary(op);
}

ShapeOrError InferCompare(const Operation& op) {
  const Shape& x = op.operand(0);
  XL_REQUIRE(!op.attributes.Has(attr::kComparisonOrder),
             "expected the order as attr::kComparisonType");
  XL_RETURN_IF_ERROR(op.RequireOperand(1, x));
  const int kind = KindOf(x.element_type());
  const auto require = [&](int kinds, std::string_view name) -> absl::Status {
    XL_REQUIRE(kind & kinds, "type=", name, " cannot compare ", x);
    return absl::OkStatus();
  };
  switch (op.Get(attr::kComparisonType)) {
    case ComparisonType::kDefault:
      break;
    case ComparisonType::kFloat:
      XL_RETURN_IF_ERROR(require(kFloating | kComplexFloating, "FLOAT"));
      break;
    case ComparisonType::kTotalOrder:
      XL_RETURN_IF_ERROR(require(kFloating, "TOTALORDER"));
      break;
    case ComparisonType::kWeakOrder:
      XL_RETURN_IF_ERROR(require(kFloating, "WEAKORDER"));
      break;
    case ComparisonType::kSigned:
      XL_RETURN_IF_ERROR(require(kSigned, "SIGNED"));
      break;
    case ComparisonType::kUnsigned:
      XL_RETURN_IF_ERROR(require(kUnsigned | kBoolean, "UNSIGNED"));
      break;
  }
  return x.WithElementType(PrimitiveType::kPred);
}

ShapeOrError InferSelect(const Operation& op) {
  const Shape& on_true = op.operand(1);
  XL_RETURN_IF_ERROR(op.RequireOperand(2, on_true));
  XL_RETURN_IF_ERROR(RequireScalarOr(op, 0, PrimitiveType::kPred, on_true));
  return on_true;
}

ShapeOrError InferClamp(const Operation& op) {
  const Shape& x = op.operand(1);
  XL_RETURN_IF_ERROR(RequireScalarOr(op, 0, x.element_type(), x));
  XL_RETURN_IF_ERROR(RequireScalarOr(op, 2, x.element_type(), x));
  return x;
}

ShapeOrError InferConvert(const Operation& op) {
  return op.operand(0).WithElementType(op.declared->element_type());
}

// One wide element is a row of narrow ones.
ShapeOrError InferBitcastConvert(const Operation& op) {
  const Shape& x = op.operand(0);
  const PrimitiveType to = op.declared->element_type();
  const int from_bits = ReinterpretedBits(x.element_type());
  const int to_bits = ReinterpretedBits(to);
  XL_REQUIRE(
      IsComplex(x.element_type()) == IsComplex(to) &&
          std::max(from_bits, to_bits) % std::min(from_bits, to_bits) == 0,
      "cannot reinterpret the bits of ", x.element_type(), " as ", to);
  if (from_bits == to_bits) return x.WithElementType(to);
  ArrayShapeBuilder result;
  if (from_bits > to_bits) {
    return result.AddFrom(x, Sequence(x.rank()))
        .Add(from_bits / to_bits)
        .Build(to);
  }
  XL_REQUIRE(x.rank() > 0 && x.dimensions().back() == to_bits / from_bits,
             "expected the operand's last dimension to have size ",
             to_bits / from_bits, ", to fill one ", to, ", got ", x);
  return result.AddFrom(x, Sequence(x.rank() - 1)).Build(to);
}

ShapeOrError InferStochasticConvert(const Operation& op) {
  XL_RETURN_IF_ERROR(RequireOperandType(op));
  const Shape& x = op.operand(0);
  const PrimitiveType random = UnsignedType(BitWidth(x.element_type()));
  XL_REQUIRE(random != PrimitiveType::kInvalid,
             "no integer type holds the random bits for ", x);
  XL_RETURN_IF_ERROR(op.RequireOperand(1, x.WithElementType(random)));
  return InferConvert(op);
}

ShapeOrError InferReducePrecision(const Operation& op) {
  XL_RETURN_IF_ERROR(RequireOperandType(op));
  const int64_t exponent = op.Get(attr::kExponentBits);
  const int64_t mantissa = op.Get(attr::kMantissaBits);
  XL_REQUIRE(exponent >= 1 && exponent <= INT32_MAX,
             "expected exponent_bits in the range [1, 2^31), got ", exponent);
  XL_REQUIRE(mantissa >= 0 && mantissa <= INT32_MAX,
             "expected mantissa_bits in the range [0, 2^31), got ", mantissa);
  return op.operand(0);
}

ShapeOrError InferRng(const Operation& op) {
  XL_REQUIRE(op.operand_count() == 2, "expected 2 operands, got ",
             op.operand_count());
  const PrimitiveType type = op.declared->element_type();
  XL_RETURN_IF_ERROR(op.RequireScalarOperand(0, type));
  XL_RETURN_IF_ERROR(op.RequireScalarOperand(1, type));
  if (op.Get(attr::kDistribution) == RandomDistribution::kNormal) {
    XL_REQUIRE(IsFloat(type),
               "expected a floating-point type for rng_normal, got ", type);
  }
  XL_REQUIRE(!IsComplex(type), "expected a real type, got ", type);
  return *op.declared;
}

// XLA's back ends also have a form that returns the bits alone.
ShapeOrError InferRngBitGenerator(const Operation& op) {
  const Shape& declared = *op.declared;
  if (declared.IsArray()) return declared;
  XL_REQUIRE(declared.tuple_size() == 2 && declared.tuple_shape(1).IsArray(),
             "expected the shape to be (state, bits), got ", declared);
  return Shape::Tuple({op.operand(0), declared.tuple_shape(1)});
}

ShapeOrError InferRngState(const Operation&) {
  return Shape(PrimitiveType::kU64, {2});
}

}  // namespace xla_lite
