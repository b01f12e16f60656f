#ifndef XLA_LITE_REWRITING_INDEX_VECTORS_H_
#define XLA_LITE_REWRITING_INDEX_VECTORS_H_

#include <cstdint>
#include <vector>

#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// The start indices of a gather or a scatter, whose attributes say the same
// under other names.
struct IndexVectors {
  explicit IndexVectors(const HloInstruction& op);

  // The sizes of the dimensions that count the vectors.
  IntList BatchSizes() const;
  // Makes each batching dimension a further component of the vectors.
  void Unbatch(Builder& b);
  // Does that, and then makes `value` a matrix with a vector in each row.
  void Flatten(Builder& b);
  // After Flatten: where the window of the s64 `row` starts, as an s64 for each
  // of `rank` dimensions. `matrix` stands for `value`, as inside a loop.
  std::vector<HloInstruction*> Starts(Builder& b, HloInstruction* matrix,
                                      HloInstruction* row, int64_t rank) const;

  HloInstruction* value;
  int64_t vector_dimension;
  // The operand's dimension for each component.
  IntList targets;
  // The operand's dimensions that a window does not span, besides the batching
  // ones.
  IntList collapsed;
  IntList operand_batching;
  IntList indices_batching;
};

}  // namespace xla_lite

#endif  // XLA_LITE_REWRITING_INDEX_VECTORS_H_
