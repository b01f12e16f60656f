#ifndef XLA_LITE_ANALYSIS_INDEXING_INDEX_EXPR_H_
#define XLA_LITE_ANALYSIS_INDEXING_INDEX_EXPR_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "xla_lite/ir/shape.h"

namespace xla_lite {

// Both ends are included.
struct Interval {
  int64_t low = 0;
  int64_t high = 0;

  int64_t size() const { return high - low + 1; }
  bool Within(Interval other) const {
    return low >= other.low && high <= other.high;
  }
  bool operator==(const Interval&) const = default;
};

// A set of variables, by number.
using VariableSet = uint64_t;
inline constexpr int kMaxVariables = 64;
constexpr VariableSet VariableBit(int64_t number) {
  return VariableSet{1} << number;
}

struct IndexSum;

// An integer function of loop variables. An IndexContext keeps one object for
// each, so expressions are compared as pointers.
using IndexExpr = const IndexSum*;
// One expression per dimension of an array.
using Index = std::vector<IndexExpr>;

// What a sum is made of.
struct IndexAtom {
  enum class Kind : uint8_t {
    kVariable,  // Loop variable `number`.
    kSymbol,    // The run-time value that the client calls `number`, clamped to
                // `range`.
    kFloorDiv,  // `operand` divided by `number`.
    kMod,       // What that leaves, which is never negative.
  };

  Kind kind;
  int64_t number;
  IndexExpr operand;
  Interval range;
  VariableSet variables;
  int64_t id;
};

// constant + sum of coefficient * atom.
struct IndexSum {
  struct Term {
    const IndexAtom* atom;
    int64_t coefficient;
  };

  int64_t constant;
  std::vector<Term> terms;  // By the atom's id. No coefficient is zero.
  Interval range;
  VariableSet variables;
  // How many it has when written out, which can be exponential in its depth.
  int64_t divisions;

  bool IsConstant() const { return terms.empty(); }
  // The coefficient of the variable itself, apart from its uses in other atoms.
  int64_t CoefficientOf(int64_t variable) const;
  // Whether the variable appears in no division and no symbol.
  bool IsLinearIn(int64_t variable) const;
  // The variable, if this is a multiple of one plus a constant.
  const IndexAtom* SoleVariable() const {
    return terms.size() == 1 &&
                   terms[0].atom->kind == IndexAtom::Kind::kVariable
               ? terms[0].atom
               : nullptr;
  }
  // Such as "d0 * 8 + d1 floordiv 2 - 1".
  std::string ToString() const;
};

// Makes and owns index expressions, and simplifies them by their ranges:
//
//   IndexContext c;
//   IndexExpr row = c.Variable(0, {0, 3}), column = c.Variable(1, {0, 7});
//   IndexExpr flat = c.Linearize({row, column}, {4, 8});  // d0 * 8 + d1
//   c.Delinearize(flat, {2, 2, 8});  // d0 floordiv 2, d0 mod 2, d1
//
// Simplifying relies on the variables' ranges alone, so an index that strays
// outside its array is still computed exactly.
class IndexContext {
 public:
  IndexContext();
  IndexContext(const IndexContext&) = delete;
  IndexContext& operator=(const IndexContext&) = delete;
  ~IndexContext();

  IndexExpr Constant(int64_t value);
  // `number` must be below kMaxVariables. A range of one value gives a
  // constant.
  IndexExpr Variable(int64_t number, Interval range);
  // `variables` are those that the value depends on.
  IndexExpr Symbol(int64_t number, Interval range, VariableSet variables);
  // From terms in any order, with repeats. A context that makes no atoms of its
  // own may sum those of one other.
  IndexExpr Sum(int64_t constant, std::vector<IndexSum::Term> terms);

  // x * factor + offset.
  IndexExpr Affine(IndexExpr x, int64_t factor, int64_t offset = 0);
  // a + b * factor.
  IndexExpr Add(IndexExpr a, IndexExpr b, int64_t factor = 1);
  // The divisor must be positive.
  IndexExpr FloorDiv(IndexExpr x, int64_t divisor);
  IndexExpr Mod(IndexExpr x, int64_t divisor);

  // The row-major position of `index` in an array of those sizes, and back.
  IndexExpr Linearize(const Index& index, IntSpan sizes);
  Index Delinearize(IndexExpr position, IntSpan sizes);

 private:
  struct Tables;

  IndexExpr Atom(IndexAtom atom);
  IndexExpr Recombine(IndexExpr x);

  std::unique_ptr<Tables> tables_;
};

// Leaves room to add the two ends, as flooring a division does.
inline bool FitsIn32Bits(Interval range) {
  return range.Within({INT32_MIN / 2, INT32_MAX / 2});
}

}  // namespace xla_lite

#endif  // XLA_LITE_ANALYSIS_INDEXING_INDEX_EXPR_H_
