#ifndef XLA_LITE_MATCHING_PATTERN_H_
#define XLA_LITE_MATCHING_PATTERN_H_

#include <concepts>
#include <cstdint>
#include <utility>

#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"

namespace xla_lite {

// Patterns that recognize small expressions and capture their parts.
//
//   namespace m = xla_lite::match;
//
//   // x + -y, or -y + x
//   HloInstruction* x;
//   HloInstruction* y;
//   if (Match(instruction, m::Add(m::Any(&x), m::Negate(m::Any(&y))))) {
//     return builder.Subtract(x, y);
//   }
//
// A pattern is anything that can be called as `bool(HloInstruction*)`, so a
// lambda adds a condition of your own. Matching allocates nothing. Captures
// mean something only if the whole pattern matched, and a part that has matched
// is not tried again another way when a later part fails.
template <typename Pattern>
bool Match(HloInstruction& instruction, const Pattern& pattern) {
  return pattern(&instruction);
}

// The value of a splat, which is a constant with one element or a broadcast of
// one, or else null. `algsimp` turns larger constants whose elements are all
// equal into that form.
const Literal* SplatValue(const HloInstruction& instruction);

// Whether it is a splat of a real type with exactly this value. 0.0 and -0.0
// differ for floats, and true is 1.
bool IsSplat(const HloInstruction& instruction, double value);

namespace match {

// Any instruction, stored in `*capture` unless that is null.
inline auto Any(HloInstruction** capture = nullptr) {
  return [=](HloInstruction* i) {
    if (capture != nullptr) *capture = i;
    return true;
  };
}

// This very instruction.
inline auto Is(const HloInstruction* instruction) {
  return [=](HloInstruction* i) { return i == instruction; };
}

// The instruction that a part further left has captured.
inline auto Same(HloInstruction* const* capture) {
  return [=](HloInstruction* i) { return i == *capture; };
}

// An instruction with this opcode, whatever its operands.
inline auto Opcode(HloOpcode opcode, HloInstruction** capture = nullptr) {
  return [=](HloInstruction* i) {
    return i->opcode() == opcode && Any(capture)(i);
  };
}

// See IsSplat.
inline auto Splat(double value) {
  return [=](HloInstruction* i) { return IsSplat(*i, value); };
}

// Any splat. Its value is stored in `*value`.
inline auto AnySplat(const Literal** value) {
  return
      [=](HloInstruction* i) { return (*value = SplatValue(*i)) != nullptr; };
}

// An instruction with this opcode and exactly these operands, in this order.
template <typename... Operands>
auto Op(HloOpcode opcode, Operands... operands) {
  return [=](HloInstruction* i) {
    [[maybe_unused]] int64_t next = 0;
    return i->opcode() == opcode && i->operand_count() == sizeof...(operands) &&
           (operands(i->operand(next++)) && ...);
  };
}

// An instruction with this opcode and these two operands, in either order.
template <typename A, typename B>
auto AnyOrder(HloOpcode opcode, A a, B b) {
  return [=](HloInstruction* i) {
    return i->opcode() == opcode && i->operand_count() == 2 &&
           ((a(i->operand(0)) && b(i->operand(1))) ||
            (a(i->operand(1)) && b(i->operand(0))));
  };
}

// What `pattern` matches, stored in `*capture`.
template <typename Pattern>
auto Capture(HloInstruction** capture, Pattern pattern) {
  return [=](HloInstruction* i) { return pattern(i) && Any(capture)(i); };
}

// What `pattern` matches, if it has one user and is not the root, so that it
// dies when that user is replaced.
template <typename Pattern>
auto OneUser(Pattern pattern) {
  return
      [=](HloInstruction* i) { return pattern(i) && i->SoleUser() != nullptr; };
}

template <typename... Patterns>
auto AnyOf(Patterns... patterns) {
  return [=](HloInstruction* i) { return (patterns(i) || ...); };
}

template <typename... Patterns>
auto AllOf(Patterns... patterns) {
  return [=](HloInstruction* i) { return (patterns(i) && ...); };
}

// An instruction whose shape `accepts`. Join these with others by AllOf:
//
//   m::AllOf(m::Dot(), m::OfType(PrimitiveType::kF32), m::OfRank(2))
template <typename Predicate>
auto ShapeWhere(Predicate accepts) {
  return [=](HloInstruction* i) { return accepts(i->shape()); };
}
// Whatever its layout.
inline auto OfShape(const Shape& shape) {
  return ShapeWhere([=](const Shape& s) { return s.Compatible(shape); });
}
inline auto OfRank(int64_t rank) {
  return ShapeWhere(
      [=](const Shape& s) { return s.IsArray() && s.rank() == rank; });
}
inline auto OfType(PrimitiveType type) {
  return [=](HloInstruction* i) { return i->element_type() == type; };
}
// Such as OfType(IsFloat).
inline auto OfType(bool (*accepts)(PrimitiveType)) {
  return [=](HloInstruction* i) { return accepts(i->element_type()); };
}

// Each opcode has one of these, under its name without the `k`:
//
//   m::Dot()                  any dot
//   m::Dot(&dot)              the same, stored in `dot`
//   m::Dot(a, b)              one with these operands
//   m::Dot(&dot, a, b)        both
//   m::Parameter(0)           by its number
//
// The operands of an operation that commutes match in either order. Beware that
// the maximum and minimum of complex numbers do not commute.
template <HloOpcode kOpcode>
struct OpcodePattern {
  auto operator()(HloInstruction** capture = nullptr) const {
    return Opcode(kOpcode, capture);
  }

  template <std::invocable<HloInstruction*>... Operands>
    requires(sizeof...(Operands) > 0)
  auto operator()(Operands... operands) const {
    if constexpr (sizeof...(Operands) == 2) {
      return [=](HloInstruction* i) {
        return i->opcode() == kOpcode &&
               (IsCommutative(kOpcode) ? AnyOrder(kOpcode, operands...)(i)
                                       : Op(kOpcode, operands...)(i));
      };
    } else {
      return Op(kOpcode, operands...);
    }
  }

  auto operator()(HloInstruction** capture, auto first, auto... rest) const {
    return Capture(capture, (*this)(first, rest...));
  }

  auto operator()(std::integral auto number) const
    requires(kOpcode == HloOpcode::kParameter)
  {
    return [=](HloInstruction* i) {
      return i->opcode() == kOpcode &&
             std::cmp_equal(i->Get(attr::kParameterNumber), number);
    };
  }
};

#define XLA_LITE_INTERNAL_PATTERN(name) \
  inline constexpr OpcodePattern<HloOpcode::k##name> name;
XLA_LITE_FOR_EACH_OPCODE(XLA_LITE_INTERNAL_PATTERN)
#undef XLA_LITE_INTERNAL_PATTERN
inline constexpr auto Exp = Exponential;

}  // namespace match
}  // namespace xla_lite

#endif  // XLA_LITE_MATCHING_PATTERN_H_
