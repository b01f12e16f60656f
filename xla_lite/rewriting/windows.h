#ifndef XLA_LITE_REWRITING_WINDOWS_H_
#define XLA_LITE_REWRITING_WINDOWS_H_

#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

// The windows of a gather or a scatter as one array, [window, extents...], with
// an extent for each of the operand's dimensions.

// Of a scatter's windows.
IntList WindowExtents(const HloInstruction& scatter);

// Makes that array of one of the updates of `scatter`.
HloInstruction* UpdatesToWindows(Builder& b, const HloInstruction& scatter,
                                 HloInstruction* updates);

// Makes the result of `gather` of that array.
HloInstruction* WindowsToResult(Builder& b, const HloInstruction& gather,
                                HloInstruction* windows);

}  // namespace xla_lite

#endif  // XLA_LITE_REWRITING_WINDOWS_H_
