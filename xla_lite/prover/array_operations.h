#ifndef XLA_LITE_PROVER_ARRAY_OPERATIONS_H_
#define XLA_LITE_PROVER_ARRAY_OPERATIONS_H_

#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/prover/symbolic.h"
#include "xla_lite/prover/terms.h"

namespace xla_lite::prover {

// The terms of each operand, or of each result.
using Arrays = std::vector<Terms>;

// Each of these takes the operation that it names.

// dynamic-slice, dynamic-update-slice, gather and scatter choose among all the
// places where a window can start.
Terms DynamicSlice(const HloInstruction& op, const Arrays& in);
Terms DynamicUpdateSlice(const HloInstruction& op, const Arrays& in);
Terms Gather(const HloInstruction& op, const Arrays& in);
absl::StatusOr<Arrays> Scatter(const HloInstruction& op, const Arrays& in,
                               SymbolicInterpreter& interpreter);

// Where HLO leaves the order of a fold open, these take one that depends only
// on the set of its terms.
absl::StatusOr<Arrays> Reduce(const HloInstruction& op, const Arrays& in,
                              SymbolicInterpreter& interpreter);
Terms Dot(const HloInstruction& op, const Arrays& in, const TermMaker& maker);
Terms Convolution(const HloInstruction& op, const Arrays& in,
                  const TermMaker& maker);

absl::StatusOr<Arrays> Sort(const HloInstruction& op, const Arrays& in,
                            SymbolicInterpreter& interpreter);

}  // namespace xla_lite::prover

#endif  // XLA_LITE_PROVER_ARRAY_OPERATIONS_H_
