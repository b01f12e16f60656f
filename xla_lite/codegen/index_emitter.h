#ifndef XLA_LITE_CODEGEN_INDEX_EMITTER_H_
#define XLA_LITE_CODEGEN_INDEX_EMITTER_H_

#include "xla_lite/analysis/indexing/index_expr.h"
#include "xla_lite/codegen/expr.h"

namespace xla_lite::codegen {

// The value of a term of an index that is no loop variable. A back end decides
// where each value is computed, and how wide and in how many lanes. `input`
// is a symbol's element, widened so that the symbol's range fits, or the
// value of what is divided.
inline Expr EmitAtom(const IndexAtom& atom, const Expr& input) {
  if (atom.kind == IndexAtom::Kind::kSymbol) {
    const Expr x = Min(input, atom.range.high);
    return input.is_signed() ? Max(x, atom.range.low) : x;
  }
  // The context shifts what it divides so that it is never negative.
  return atom.kind == IndexAtom::Kind::kMod ? input.Unsigned() % atom.number
                                            : input.Unsigned() / atom.number;
}

}  // namespace xla_lite::codegen

#endif  // XLA_LITE_CODEGEN_INDEX_EMITTER_H_
