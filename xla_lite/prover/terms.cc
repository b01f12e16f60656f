#include "xla_lite/prover/terms.h"

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/float_format.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/rewriting/bit_patterns.h"

namespace xla_lite::prover {
namespace {

using enum HloOpcode;
using z3::expr;

unsigned Width(const expr& bits) { return bits.get_sort().bv_size(); }

expr Resize(const expr& bits, unsigned width, bool is_signed) {
  if (width <= Width(bits))
    return width == Width(bits) ? bits : bits.extract(width - 1, 0);
  return is_signed ? z3::sext(bits, width - Width(bits))
                   : z3::zext(bits, width - Width(bits));
}

expr Made(z3::context& context, Z3_ast ast) {
  context.check_error();
  return {context, ast};
}

expr Nearest(z3::context& context) {
  return Made(context, Z3_mk_fpa_rne(context));
}
expr Number(const z3::sort& sort, double value) {
  return Made(sort.ctx(), Z3_mk_fpa_numeral_double(sort.ctx(), value, sort));
}
expr IsNegative(const expr& x) {
  return Made(x.ctx(), Z3_mk_fpa_is_negative(x.ctx(), x));
}

// On pred, sums are `or` and products `and`.
std::optional<expr> OfIntegers(HloOpcode opcode, PrimitiveType type,
                               const expr& a, const expr& b) {
  const bool is_signed = IsSignedInteger(type);
  const unsigned width = Width(a);
  const expr zero = a.ctx().bv_val(0, width);
  const expr one = a.ctx().bv_val(1, width);
  const expr less = is_signed ? z3::slt(a, b) : z3::ult(a, b);
  const expr is_negative =
      is_signed ? z3::slt(a, zero) : a.ctx().bool_val(false);
  const auto bit = [&](unsigned i) { return a.extract(i, i); };
  switch (opcode) {
    case kAdd:
      return type == PrimitiveType::kPred ? a | b : a + b;
    case kSubtract:
      return a - b;
    case kMultiply:
      return a * b;
    case kMulhi:
      return (Resize(a, 2 * width, is_signed) * Resize(b, 2 * width, is_signed))
          .extract(2 * width - 1, width);
    case kDivide:
      return z3::ite(b == zero, ~zero, is_signed ? a / b : z3::udiv(a, b));
    case kRemainder:
      return z3::ite(b == zero, a, is_signed ? z3::srem(a, b) : z3::urem(a, b));
    case kMaximum:
      return z3::ite(less, b, a);
    case kMinimum:
      return z3::ite(less, a, b);
    case kNegate:
      return -a;
    case kAbs:
      return z3::ite(is_negative, -a, a);
    case kSign:
      return z3::ite(is_negative, ~zero, z3::ite(a == zero, zero, one));
    case kAnd:
      return a & b;
    case kOr:
      return a | b;
    case kXor:
      return a ^ b;
    case kNot:
      return ~a;
    case kShiftLeft:
      return z3::shl(a, b);
    case kShiftRightLogical:
      return z3::lshr(a, b);
    case kShiftRightArithmetic:
      return z3::ashr(a, b);
    case kReal:
      return a;
    case kImag:
      return zero;
    case kPopcnt: {
      expr count = zero;
      for (unsigned i = 0; i < width; ++i)
        count = count + Resize(bit(i), width, false);
      return count;
    }
    case kCountLeadingZeros: {
      expr count = a.ctx().bv_val(width, width);
      for (unsigned i = 0; i < width; ++i)
        count =
            z3::ite(bit(i) == 1, a.ctx().bv_val(width - 1 - i, width), count);
      return count;
    }
    case kPower: {
      expr power = one;
      expr square = a;
      for (unsigned i = 0; i < width; ++i, square = square * square)
        power = z3::ite(b.extract(i, i) == 1, power * square, power);
      return (is_signed ? z3::ite(z3::slt(b, zero) && a != one && a != ~zero,
                                  zero, power)
                        : power)
          .simplify();
    }
    default:
      return std::nullopt;
  }
}

// Truncates and saturates. NaN gives 0.
expr FloatToInteger(const expr& x, PrimitiveType to) {
  z3::context& c = x.ctx();
  const unsigned width = BitWidth(to);
  const bool is_signed = IsSignedInteger(to);
  const expr zero = c.bv_val(0, width);
  const expr largest = is_signed ? z3::lshr(~zero, 1) : ~zero;
  // The limit is infinite if the float type lacks it.
  const double limit = std::ldexp(1.0, static_cast<int>(width) - is_signed);
  const expr wide = z3::fpa_to_fpa(x, c.fpa_sort<64>());
  const expr truncated =
      Made(c, (is_signed ? Z3_mk_fpa_to_sbv : Z3_mk_fpa_to_ubv)(
                  c, Made(c, Z3_mk_fpa_rtz(c)), x, width));
  return z3::ite(
      x.mk_is_nan(), zero,
      z3::ite(wide >= Number(wide.get_sort(), limit), largest,
              z3::ite(wide <= Number(wide.get_sort(), is_signed ? -limit : 0),
                      ~largest, truncated)));
}

}  // namespace

expr IsTrue(const Term& pred) { return pred.bits == 1; }

Term Choose(const expr& condition, const Term& on_true, const Term& on_false) {
  if (condition.is_true() || z3::eq(on_true.bits, on_false.bits))
    return on_true;
  if (condition.is_false()) return on_false;
  return {z3::ite(condition, on_true.bits, on_false.bits),
          z3::ite(condition, on_true.value, on_false.value)};
}

expr WideIndex(PrimitiveType type, const Term& index) {
  return Resize(index.bits, 66, IsSignedInteger(type));
}

std::optional<z3::sort> TermMaker::FloatSort(PrimitiveType type) const {
  if (!IsFloat(type)) return std::nullopt;
  const FloatFormat format = FloatFormatOf(type);
  if (format.specials != FloatFormat::Specials::kIeee || !format.has_sign)
    return std::nullopt;
  return context_.fpa_sort(format.exponent_bits, format.mantissa_bits + 1);
}

Term TermMaker::FromBits(PrimitiveType type, const expr& bits) const {
  const std::optional<z3::sort> sort = FloatSort(type);
  return {bits, sort ? bits.mk_from_ieee_bv(*sort) : bits};
}

Term TermMaker::FromValue(const expr& value) const {
  return {value.is_fpa() ? value.mk_to_ieee_bv() : value, value};
}

Term TermMaker::FromCondition(const expr& condition) const {
  return FromValue(
      z3::ite(condition, context_.bv_val(1, 1), context_.bv_val(0, 1)));
}

Term TermMaker::Constant(const Literal& array, int64_t i) const {
  const PrimitiveType type = array.shape().element_type();
  if (type != PrimitiveType::kC128)
    return FromBits(type, context_.bv_val(array.GetBits(i), BitWidth(type)));
  const absl::Span<const uint64_t> halves = array.values<uint64_t>();
  return FromValue(z3::concat(context_.bv_val(halves[2 * i + 1], 64),
                              context_.bv_val(halves[2 * i], 64)));
}

Term TermMaker::Part(PrimitiveType complex, const Term& z, int part) const {
  const unsigned half = BitWidth(complex) / 2;
  return FromBits(
      ComponentType(complex),
      z.bits.extract((part + 1) * half - 1, part * half).simplify());
}

Term TermMaker::Uninterpreted(const std::string& name, PrimitiveType type,
                              const Terms& in) const {
  z3::sort_vector sorts(context_);
  z3::expr_vector arguments(context_);
  for (const Term& argument : in) {
    sorts.push_back(argument.value.get_sort());
    arguments.push_back(argument.value);
  }
  const std::string typed = absl::StrCat(name, " ", PrimitiveTypeName(type));
  return FromBits(
      type, context_.function(typed.c_str(), sorts,
                              context_.bv_sort(BitWidth(type)))(arguments));
}

std::optional<expr> TermMaker::OfFloats(HloOpcode opcode, PrimitiveType type,
                                        const Terms& in) const {
  const expr& a = in.front().value;
  const expr& b = in[in.size() > 1 ? 1 : 0].value;
  const expr one = Number(a.get_sort(), 1);
  const auto rounded = [&](Z3_ast (*mode)(Z3_context)) {
    return Made(context_, Z3_mk_fpa_round_to_integral(
                              context_, Made(context_, mode(context_)), a));
  };
  switch (opcode) {
    case kAdd:
      return a + b;
    case kSubtract:
      return a + -b;
    case kMultiply:
      return a * b;
    case kDivide:
      return a / b;
    case kFma:
      return z3::fma(a, b, in[2].value, Nearest(context_));
    case kSqrt:
      return z3::sqrt(a, Nearest(context_));
    case kNegate:
      return -a;
    case kAbs:
      return z3::abs(a);
    case kMaximum:
      return z3::ite(
          a.mk_is_nan() || a > b || (z3::fp_eq(a, b) && IsNegative(b)), a, b);
    case kMinimum:
      return z3::ite(
          a.mk_is_nan() || a < b || (z3::fp_eq(a, b) && IsNegative(a)), a, b);
    case kSign:
      return z3::ite(a.mk_is_nan() || a.mk_is_zero(), a,
                     z3::ite(IsNegative(a), -one, one));
    case kFloor:
      return rounded(Z3_mk_fpa_rtn);
    case kCeil:
      return rounded(Z3_mk_fpa_rtp);
    case kRoundNearestAfz:
      return rounded(Z3_mk_fpa_rna);
    case kRoundNearestEven:
      return rounded(Z3_mk_fpa_rne);
    case kReal:
      return a;
    case kImag:
      return Number(a.get_sort(), 0);
    case kPower:  // With the cases that C defines exactly.
      return z3::ite(
          b.mk_is_zero() || a == one, one,
          z3::ite(b == one, a, Uninterpreted("power", type, in).value));
    default:
      return std::nullopt;
  }
}

Term TermMaker::Arithmetic(HloOpcode opcode, PrimitiveType type,
                           Terms in) const {
  // One order, so that both modules make the very same formula.
  if (IsCommutative(opcode) &&
      !(IsComplex(type) && (opcode == kMaximum || opcode == kMinimum)) &&
      in[0].value.id() > in[1].value.id())
    std::swap(in[0], in[1]);
  std::optional<expr> result;
  if (FloatSort(type)) {
    result = OfFloats(opcode, type, in);
  } else if (!IsFloat(ComponentType(type))) {
    result = OfIntegers(opcode, type, in.front().bits, in.back().bits);
  }
  return result ? FromValue(*result)
                : Uninterpreted(std::string(OpcodeName(opcode)), type, in);
}

Term TermMaker::Convert(const Term& x, PrimitiveType from,
                        PrimitiveType to) const {
  if (from == to) return x;
  const std::optional<z3::sort> sort = FloatSort(to);
  if (!IsFloat(ComponentType(from))) {
    if (to == PrimitiveType::kPred) return FromCondition(x.bits != 0);
    if (IsInteger(to))
      return FromValue(Resize(x.bits, BitWidth(to), IsSignedInteger(from)));
    if (sort)
      return FromValue(z3::sbv_to_fpa(
          Resize(x.bits, Width(x.bits) + 1, IsSignedInteger(from)), *sort));
  } else if (FloatSort(from)) {
    if (to == PrimitiveType::kPred) return FromCondition(!x.value.mk_is_zero());
    if (IsInteger(to)) return FromValue(FloatToInteger(x.value, to));
    if (sort) return FromValue(z3::fpa_to_fpa(x.value, *sort));
  }
  return Uninterpreted(absl::StrCat("convert ", PrimitiveTypeName(from)), to,
                       {x});
}

std::optional<expr> TermMaker::Compare(const HloInstruction& op, const Term& a,
                                       const Term& b) const {
  const PrimitiveType type = op.operand(0)->element_type();
  const ComparisonType order = op.Get(attr::kComparisonType);
  if (IsFloat(ComponentType(type)) && !FloatSort(type)) return std::nullopt;
  const auto less = [&](const Term& x, const Term& y) {
    if (!IsFloat(type))
      return IsSignedInteger(type) ? z3::slt(x.bits, y.bits)
                                   : z3::ult(x.bits, y.bits);
    if (order == ComparisonType::kWeakOrder)
      return x.value < y.value || (y.value.mk_is_nan() && !x.value.mk_is_nan());
    if (order != ComparisonType::kTotalOrder) return x.value < y.value;
    const auto key = [](const expr& bits) {
      return bits ^
             z3::lshr(z3::ashr(bits, static_cast<int>(Width(bits)) - 1), 1);
    };
    return z3::slt(key(x.bits), key(y.bits));
  };
  const bool is_partial = IsFloat(type) &&
                          order != ComparisonType::kWeakOrder &&
                          order != ComparisonType::kTotalOrder;
  const expr equal =
      is_partial ? z3::fp_eq(a.value, b.value) : !less(a, b) && !less(b, a);
  switch (op.Get(attr::kDirection)) {
    case ComparisonDirection::kEq:
      return equal;
    case ComparisonDirection::kNe:
      return !equal;
    case ComparisonDirection::kLt:
      return less(a, b);
    case ComparisonDirection::kGt:
      return less(b, a);
    case ComparisonDirection::kLe:
      return less(a, b) || equal;
    case ComparisonDirection::kGe:
      return less(b, a) || equal;
  }
  return std::nullopt;
}

Term TermMaker::Elementwise(const HloInstruction& op, const Terms& in) const {
  const PrimitiveType from = op.operand(0)->element_type();
  const PrimitiveType to = op.element_type();
  std::string name =
      absl::StrCat(OpcodeName(op.opcode()), " ", PrimitiveTypeName(from));
  switch (op.opcode()) {
    case kCopy:
      return in[0];
    case kConvert:
      return Convert(in[0], from, to);
    case kSelect:
      return Choose(IsTrue(in[0]), in[1], in[2]);
    case kClamp:
      return Arithmetic(kMinimum, to,
                        {Arithmetic(kMaximum, to, {in[0], in[1]}), in[2]});
    case kComplex:
      return FromValue(z3::concat(in[1].bits, in[0].bits));
    case kCompare:
      if (const std::optional<expr> holds = Compare(op, in[0], in[1]))
        return FromCondition(*holds);
      absl::StrAppend(&name, " ", op.Get(attr::kDirection), " ",
                      op.Get(attr::kComparisonType));
      break;
    case kIsFinite:
      if (FloatSort(from))
        return FromCondition(!in[0].value.mk_is_nan() &&
                             !in[0].value.mk_is_inf());
      break;
    case kReducePrecision:
      if (op.Get(attr::kExponentBits) >= FloatFormatOf(to).exponent_bits &&
          op.Get(attr::kMantissaBits) >= FloatFormatOf(to).mantissa_bits)
        return in[0];
      absl::StrAppend(&name, " ", op.Get(attr::kExponentBits), " ",
                      op.Get(attr::kMantissaBits));
      break;
    case kImag:
    case kReal:
      if (IsComplex(from)) return Part(from, in[0], op.opcode() == kImag);
      [[fallthrough]];
    default:
      if (from == to) return Arithmetic(op.opcode(), to, in);
  }
  return Uninterpreted(name, to, in);
}

expr TermMaker::Same(PrimitiveType type, const Term& a, const Term& b) const {
  if (!IsComplex(type)) return a.value == b.value;
  return Part(type, a, 0).value == Part(type, b, 0).value &&
         Part(type, a, 1).value == Part(type, b, 1).value;
}

}  // namespace xla_lite::prover
