#ifndef XLA_LITE_PROVER_TERMS_H_
#define XLA_LITE_PROVER_TERMS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/rewriting/bit_patterns.h"
#include "z3++.h"

namespace xla_lite::prover {

// One element, as a formula over the inputs.
struct Term {
  z3::expr bits;
  // What arithmetic sees: an IEEE float if the solver has the type, in which
  // all NaNs are one, and otherwise the bits.
  z3::expr value;
};
using Terms = std::vector<Term>;

// Makes terms, for both modules, so that what is uninterpreted has one name.
class TermMaker {
 public:
  explicit TermMaker(z3::context& context) : context_(context) {}

  z3::context& context() const { return context_; }

  Term FromBits(PrimitiveType type, const z3::expr& bits) const;
  Term FromValue(const z3::expr& value) const;
  Term FromCondition(const z3::expr& condition) const;
  Term Constant(const Literal& array, int64_t i) const;

  // `op` is elementwise.
  Term Elementwise(const HloInstruction& op, const Terms& in) const;
  // An operation whose operands and result have the type `type`.
  Term Arithmetic(HloOpcode opcode, PrimitiveType type, Terms in) const;
  Term Convert(const Term& x, PrimitiveType from, PrimitiveType to) const;
  // A function of which nothing is known but its name.
  Term Uninterpreted(const std::string& name, PrimitiveType type,
                     const Terms& in) const;

  // Whether they are equal as results: zeros by their signs, and NaN to NaN.
  z3::expr Same(PrimitiveType type, const Term& a, const Term& b) const;

 private:
  std::optional<z3::sort> FloatSort(PrimitiveType type) const;
  std::optional<z3::expr> OfFloats(HloOpcode opcode, PrimitiveType type,
                                   const Terms& in) const;
  std::optional<z3::expr> Compare(const HloInstruction& op, const Term& a,
                                  const Term& b) const;
  Term Part(PrimitiveType complex, const Term& z, int part) const;

  z3::context& context_;
};

z3::expr IsTrue(const Term& pred);
Term Choose(const z3::expr& condition, const Term& on_true,
            const Term& on_false);
// An index as a signed number of 66 bits, which holds any.
z3::expr WideIndex(PrimitiveType type, const Term& index);

}  // namespace xla_lite::prover

#endif  // XLA_LITE_PROVER_TERMS_H_
