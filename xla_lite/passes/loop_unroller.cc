#include "xla_lite/passes/loop_unroller.h"

#include <algorithm>
#include <cstdint>
#include <optional>

#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/while_trip_count.h"

namespace xla_lite {
namespace {

constexpr int64_t kMaxTrips = 8;
constexpr int64_t kMaxInstructions = 600;
constexpr int64_t kLargeStateBytes = 32 << 10;

bool IsFusible(const HloInstruction* instruction) {
  const HloOpcode opcode = instruction->opcode();
  return !instruction->HasControlDependencies() &&
         (IsPointwise(KindOf(*instruction)) ||
          opcode == HloOpcode::kParameter || opcode == HloOpcode::kConstant ||
          opcode == HloOpcode::kTuple || opcode == HloOpcode::kGetTupleElement);
}

bool IsInLoop(const HloInstruction& instruction) {
  return std::ranges::any_of(instruction.parent()->Callers(),
                             [](const HloInstruction* caller) {
                               return caller->opcode() == HloOpcode::kWhile;
                             });
}

}  // namespace

absl::StatusOr<bool> UnrollShortLoops(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation :
       CallGraph(module).SequentialComputations()) {
    for (HloInstruction* loop : computation->PostOrder()) {
      if (loop->removed() || loop->opcode() != HloOpcode::kWhile ||
          loop->HasControlDependencies() || loop->HasSideEffect())
        continue;
      if (loop->shape().ByteSize() < kLargeStateBytes && !IsInLoop(*loop))
        continue;
      const HloComputation& body = *loop->while_body();
      const std::optional<int64_t> trips = WhileTripCount(*loop);
      if (!trips || *trips > kMaxTrips ||
          *trips * body.instruction_count() > kMaxInstructions ||
          !std::ranges::all_of(body.Instructions(), IsFusible)) {
        continue;
      }
      HloInstruction* state = loop->operand(0);
      for (int64_t trip = 0; trip < *trips; ++trip)
        state = InlineComputation(body, {state}, computation);
      computation->ReplaceInstruction(loop, state);
      changed = true;
    }
  }
  if (changed) module.RemoveUnreachableComputations();
  return changed;
}

XLA_LITE_REGISTER_PASS(
    "loop-unroller",
    "Writes out short elementwise loops, so that their trips fuse.",
    UnrollShortLoops);

}  // namespace xla_lite
