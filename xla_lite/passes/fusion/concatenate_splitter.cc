#include "xla_lite/passes/fusion/concatenate_splitter.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {
namespace {

constexpr size_t kMaxOperands = 64;
constexpr size_t kGroup = 32;

}  // namespace

absl::StatusOr<bool> SplitConcatenates(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation :
       CallGraph(module).SequentialComputations()) {
    for (HloInstruction* whole : computation->PostOrder()) {
      while (whole->opcode() == HloOpcode::kConcatenate &&
             whole->operands().size() > kMaxOperands &&
             whole->shape().IsStatic()) {
        Builder b(*whole);
        std::vector<HloInstruction*> parts;
        for (size_t i = 0; i < whole->operands().size(); i += kGroup) {
          parts.push_back(b.Concatenate(
              InstructionSpan(whole->operands()).subspan(i, kGroup),
              whole->Get(attr::kDimensions)[0]));
        }
        XL_RETURN_IF_ERROR(b.status());
        whole->SetOperands(parts);
        changed = true;
      }
    }
  }
  return changed;
}

XLA_LITE_REGISTER_PASS("concatenate-splitter",
                       "Turns a concatenate of very many operands into a tree.",
                       SplitConcatenates);

}  // namespace xla_lite
