#ifndef XLA_LITE_PASSES_DYNAMIC_PADDED_VALUE_H_
#define XLA_LITE_PASSES_DYNAMIC_PADDED_VALUE_H_

#include <cstdint>
#include <vector>

#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// The size of each dimension of an array while the program runs: an s32, or
// null where it is the bound.
using RunSizes = std::vector<HloInstruction*>;

// A value of static shape whose arrays each hold a smaller one in their first
// corner. Any elements may lie beyond that.
struct PaddedValue {
  // With no dynamic size.
  static PaddedValue Whole(HloInstruction* value);
  bool IsDynamic() const;
  // Of an array.
  HloInstruction* size(int64_t d) const { return leaves[0][d]; }
  HloInstruction* SizeOrBound(Builder& b, int64_t d) const;
  // Whether each element is within the sizes of `dimensions`, or null if all
  // are.
  HloInstruction* Inside(Builder& b, IntSpan dimensions) const;
  // The array with the scalar `fill` beyond the sizes of `dimensions`.
  HloInstruction* Masked(Builder& b, IntSpan dimensions,
                         HloInstruction* fill) const;

  HloInstruction* value;
  std::vector<RunSizes> leaves;
};

// `shape` with each dynamic dimension at its bound.
Shape AtBounds(const Shape& shape);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_DYNAMIC_PADDED_VALUE_H_
