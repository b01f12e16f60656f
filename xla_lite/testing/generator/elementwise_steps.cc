// Arithmetic, logic, comparisons, functions and conversions.

#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include "xla_lite/ir/shape_inference/shape_inference.h"
#include "xla_lite/testing/generator/data.h"
#include "xla_lite/testing/generator/steps.h"

namespace xla_lite::generator {

namespace {

using enum HloOpcode;
using PrimitiveType::kF32, PrimitiveType::kInvalid, PrimitiveType::kPred;

// Applies one of the operations that are defined on the operands' type.
Value OneThatFits(Scope& s, std::initializer_list<HloOpcode> opcodes,
                  const Values& operands) {
  const std::vector<const Shape*> shapes(operands.size(),
                                         &operands[0]->shape());
  for (int tries = 0; tries < 8; ++tries) {
    const HloOpcode opcode = s.choose.OneOf(opcodes);
    if (InferShape(opcode, shapes, {}).ok()) return s.b.Op(opcode, operands);
  }
  return nullptr;
}

Values WithPartner(Scope& s, Value x) {
  Value y = s.Operand(x->shape());
  return s.choose.OneIn(3) ? Values{y, x} : Values{x, y};
}

Value Unary(Scope& s, Value x) {
  return OneThatFits(s,
                     {kNegate, kNegate, kAbs, kSign, kNot, kNot, kPopcnt,
                      kCountLeadingZeros, kFloor, kCeil, kRoundNearestAfz,
                      kRoundNearestEven, kIsFinite, kSqrt, kReal, kImag},
                     {x});
}

Value Arithmetic(Scope& s, Value x) {
  return OneThatFits(s,
                     {kAdd, kAdd, kAdd, kSubtract, kSubtract, kMultiply,
                      kMultiply, kDivide, kMaximum, kMinimum},
                     WithPartner(s, x));
}

// An operation beside the same one with its last two operands exchanged.
Value Mirrored(Scope& s, Value x) {
  if (!IsElementwise(x->opcode()) || x->operand_count() < 2)
    x = Arithmetic(s, x);
  if (x == nullptr) return nullptr;
  Values operands = x->operands();
  std::swap(operands.rbegin()[0], operands.rbegin()[1]);
  if (!operands.rbegin()[0]->shape().Compatible(operands.rbegin()[1]->shape()))
    return nullptr;
  return s.b.Tuple({x, s.b.Op(x->opcode(), operands, x->attributes())});
}

Value Logic(Scope& s, Value x) {
  const PrimitiveType type = x->element_type();
  if (IsComplex(type)) return nullptr;
  if (type == kPred)
    return OneThatFits(s, {kAnd, kOr, kXor}, WithPartner(s, x));
  if (IsFloat(type)) return s.b.Op(kRemainder, WithPartner(s, x));
  return OneThatFits(s,
                     {kAnd, kOr, kXor, kShiftLeft, kShiftRightArithmetic,
                      kShiftRightLogical, kRemainder, kPower, kMulhi},
                     WithPartner(s, x));
}

// Rounding an approximation often makes it exact, so that later steps can read
// it.
Value Function(Scope& s, Value x) {
  if (!IsFloat(ComponentType(x->element_type()))) x = s.b.Convert(x, kF32);
  if (IsComplex(x->element_type())) x = s.Tamed(x);
  Value y =
      s.choose.OneIn(5)
          ? OneThatFits(s, {kPower, kPower, kAtan2}, WithPartner(s, x))
          : OneThatFits(
                s, {kAcos,  kAcosh,       kAsin,        kAsinh,
                    kAtanh, kCbrt,        kCosh,        kCosine,
                    kErf,   kExponential, kExponential, kExponentialMinusOne,
                    kLog,   kLogPlusOne,  kLogistic,    kRsqrt,
                    kSine,  kSinh,        kTan,         kTanh,
                    kExp2,  kLog2},
                {x});
  if (y == nullptr || IsComplex(y->element_type()) || s.choose.OneIn(3))
    return y;
  Value whole = s.b.Unary(kRoundNearestEven, y);
  return s.Evaluate(whole) != nullptr ? whole : y;
}

Value CompareAndSelect(Scope& s, Value x) {
  const Values pair = WithPartner(s, x);
  const bool total = IsFloat(x->element_type()) && s.choose.OneIn(4);
  Value test = s.b.Compare(static_cast<ComparisonDirection>(s.choose.Below(6)),
                           pair[0], pair[1],
                           total ? s.choose.OneOf({ComparisonType::kTotalOrder,
                                                   ComparisonType::kWeakOrder})
                                 : ComparisonType::kDefault);
  if (s.choose.OneIn(5)) test = s.b.Unary(kNot, test);
  if (s.choose.OneIn(4)) return test;
  const Values sides = s.choose.OneIn(3) ? pair : WithPartner(s, x);
  return s.b.Select(test, sides[0], sides[1]);
}

// An operand of `select` or `clamp` that may be a scalar.
Value ScalarOrLike(Scope& s, Value x, PrimitiveType type) {
  return s.Operand(s.choose.OneIn(3) ? Shape::Scalar(type)
                                     : x->shape().WithElementType(type));
}

Value Select(Scope& s, Value x) {
  const Values sides = WithPartner(s, x);
  return s.b.Select(ScalarOrLike(s, x, kPred), sides[0], sides[1]);
}

Value Clamp(Scope& s, Value x) {
  Value low = ScalarOrLike(s, x, x->element_type());
  return s.b.Clamp(low, x, ScalarOrLike(s, x, x->element_type()));
}

Value MultiplyAdd(Scope& s, Value x) {
  Values operands = WithPartner(s, x);
  operands.insert(operands.begin() + s.choose.Below(3), s.Operand(x->shape()));
  return OneThatFits(s, {kFma}, operands);
}

Value Convert(Scope& s, Value x) { return s.b.Convert(x, s.AnyType()); }

Value Complex(Scope& s, Value x) {
  if (ComplexType(x->element_type()) == kInvalid) return nullptr;
  return s.b.Op(kComplex, WithPartner(s, x));
}

Value BitcastConvert(Scope& s, Value x) {
  const PrimitiveType from = x->element_type();
  const PrimitiveType to =
      s.choose.OneIn(2) ? UnsignedType(BitWidth(from)) : s.AnyType();
  if (to == kInvalid || from == kPred || to == kPred) return nullptr;
  IntList sizes = x->shape().dimensions();
  if (BitWidth(from) > BitWidth(to)) {
    sizes.push_back(BitWidth(from) / BitWidth(to));
  } else if (BitWidth(from) < BitWidth(to)) {
    const int64_t parts = BitWidth(to) / BitWidth(from);
    sizes = {x->shape().ElementCount() / parts};
    x = s.Fit(x, Shape(from, {sizes[0], parts}));
  }
  const Shape shape(to, sizes);
  if (!CheckShape(kBitcastConvert, shape, {&x->shape()}, {}).ok())
    return nullptr;
  return s.b.Op(kBitcastConvert, shape, {x});
}

Value Round(Scope& s, Value x) {
  const PrimitiveType type = x->element_type();
  if (!IsFloat(type)) return nullptr;
  const PrimitiveType bits = UnsignedType(BitWidth(type));
  if (bits != kInvalid && s.choose.OneIn(2)) {
    const Shape shape(RandomIntegerType(s.choose), x->shape().dimensions());
    return s.b.Op(kStochasticConvert, shape,
                  {x, s.Operand(shape.WithElementType(bits))});
  }
  AttributeMap format;
  format.Set(attr::kExponentBits, s.choose.OneOf({1, 2, 4, 5, 8, 11}));
  format.Set(attr::kMantissaBits, s.choose.OneOf({0, 1, 2, 7, 10, 23, 52}));
  return s.b.Op(kReducePrecision, {x}, std::move(format));
}

}  // namespace

std::vector<Step> ElementwiseSteps() {
  return {
      Unary,      Unary,      Unary,       Arithmetic,       Arithmetic,
      Arithmetic, Arithmetic, Arithmetic,  Arithmetic,       Logic,
      Logic,      Function,   Function,    CompareAndSelect, CompareAndSelect,
      Select,     Clamp,      MultiplyAdd, Convert,          Convert,
      Convert,    Complex,    Round,       BitcastConvert,   Mirrored};
}

}  // namespace xla_lite::generator
