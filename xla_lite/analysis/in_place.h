#ifndef XLA_LITE_ANALYSIS_IN_PLACE_H_
#define XLA_LITE_ANALYSIS_IN_PLACE_H_

#include <cstdint>
#include <vector>

#include "xla_lite/ir/instruction.h"

namespace xla_lite {

// Which operands of an instruction share memory with its results. The memory
// planner and the emitters both ask here, so that they cannot disagree. An
// `output` is the number of a leaf of the instruction's shape, depth first.

struct InPlacePair {
  int64_t operand;
  int64_t output;

  bool operator==(const InPlacePair&) const = default;
};

// The outputs that MUST have the memory of an operand, because the instruction
// writes only the part that changes. By output. They are those of:
//
//  - dynamic-update-slice and scatter;
//  - a kLoop or kInput fusion in which one of these updates a parameter and
//    feeds nothing but one output. The parameter must have no other use, except
//    that a dynamic-update-slice may compute its update from the slice that it
//    replaces, through elementwise operations and reshapes.
//
// Any other fusion writes its whole result, and is not listed.
std::vector<InPlacePair> InPlacePairs(const HloInstruction& instruction);

// Whether `output` MAY have the memory of `operand` if nothing reads that
// later: each element of the operand is read only to produce the element at the
// same place. True of elementwise instructions and reshapes that keep the width
// of the type, and of kLoop and kInput fusions in which the parameter feeds
// only such operations, also as the last stage of a block of rows.
//
// The emitter of a fusion with several outputs must therefore read the
// operand's element, for all outputs, before it writes that element of any.
bool MayReuseOperand(const HloInstruction& instruction, int64_t operand,
                     int64_t output);

}  // namespace xla_lite

#endif  // XLA_LITE_ANALYSIS_IN_PLACE_H_
