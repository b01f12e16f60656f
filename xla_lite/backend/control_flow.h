#ifndef XLA_LITE_BACKEND_CONTROL_FLOW_H_
#define XLA_LITE_BACKEND_CONTROL_FLOW_H_

#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/analysis/leaf_table.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {

// Whether a scheduled instruction computes something itself, as opposed to
// naming memory or running other computations.
inline bool NeedsKernel(const HloInstruction& instruction) {
  using enum HloOpcode;
  const HloOpcode opcode = instruction.opcode();
  return opcode != kParameter && opcode != kConstant && opcode != kWhile &&
         opcode != kConditional && !ForwardsBuffers(instruction) &&
         (instruction.shape().ByteSize() > 0 || opcode == kCustomCall);
}

// Turns a scheduled computation into a back end's `List` of commands. Buffer
// assignment has put a loop's state, and a conditional's results, in one place,
// so control flow moves no data. `lowering` has these methods:
//
//   absl::Status AddKernel(const HloInstruction&, List& to);
//   bool NeedsCondition(const HloInstruction& loop);
//   void AddLoop(const HloInstruction&, List condition, List body, List& to);
//   void AddChoice(const HloInstruction&, std::vector<List> branches, List&
//   to);
template <typename List, typename Lowering>
absl::StatusOr<List> LowerComputation(const HloComputation& computation,
                                      Lowering& lowering) {
  List list;
  for (const HloInstruction* instruction : computation.Instructions()) {
    if (instruction->opcode() == HloOpcode::kWhile) {
      List condition;
      if (lowering.NeedsCondition(*instruction)) {
        XL_ASSIGN_OR_RETURN(
            condition,
            LowerComputation<List>(*instruction->while_condition(), lowering));
      }
      XL_ASSIGN_OR_RETURN(List body, LowerComputation<List>(
                                         *instruction->while_body(), lowering));
      lowering.AddLoop(*instruction, std::move(condition), std::move(body),
                       list);
    } else if (instruction->opcode() == HloOpcode::kConditional) {
      std::vector<List> branches;
      for (const HloComputation* branch : instruction->called_computations()) {
        XL_ASSIGN_OR_RETURN(branches.emplace_back(),
                            LowerComputation<List>(*branch, lowering));
      }
      lowering.AddChoice(*instruction, std::move(branches), list);
    } else if (NeedsKernel(*instruction)) {
      XL_RETURN_IF_ERROR(lowering.AddKernel(*instruction, list));
    }
  }
  return list;
}

}  // namespace xla_lite

#endif  // XLA_LITE_BACKEND_CONTROL_FLOW_H_
