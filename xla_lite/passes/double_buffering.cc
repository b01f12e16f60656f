#include "xla_lite/passes/double_buffering.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/while_trip_count.h"
#include "xla_lite/rewriting/edits.h"

namespace xla_lite {
namespace {

constexpr int64_t kLargeBytes = 8 << 10;
constexpr int64_t kMaxInstructions = 256;

// Whether the kernel that makes element `index` of the next state would read
// the old one at other places than it writes.
bool ReadsAround(const HloComputation& body, int64_t index) {
  const HloInstruction* next = body.root()->operand(index);
  const int64_t elements = next->shape().ElementCount();
  // For each instruction reached, whether the way there moves elements.
  absl::flat_hash_map<const HloInstruction*, bool> moved = {{next, false}};
  const std::vector<HloInstruction*> order = body.PostOrder();
  for (auto it = order.rbegin(); it != order.rend(); ++it) {
    const HloInstruction& instruction = **it;
    const auto found = moved.find(&instruction);
    if (found == moved.end()) continue;
    const bool was_moved = found->second;
    if (was_moved && IsElementOf(&instruction, body.parameter(0), index))
      return true;
    const OperationKind kind = KindOf(instruction);
    const HloOpcode opcode = instruction.opcode();
    const bool is_update = opcode == HloOpcode::kDynamicUpdateSlice;
    // What is small, or is a kernel of its own, is complete before the last
    // kernel starts.
    if ((!IsPointwise(kind) && &instruction != next) ||
        opcode == HloOpcode::kScatter ||
        instruction.shape().ElementCount() <= elements / 2 ||
        (is_update &&
         instruction.operand(1)->shape().ElementCount() <= elements / 2)) {
      continue;
    }
    for (int64_t i = 0; i < instruction.operand_count(); ++i) {
      const bool in_step = kind == OperationKind::kElementwise ||
                           opcode == HloOpcode::kReshape ||
                           (is_update && i == 0);
      moved[instruction.operand(i)] |= was_moved || !in_step;
    }
  }
  return false;
}

bool WouldCopy(const HloComputation& body) {
  const HloInstruction& root = *body.root();
  if (root.opcode() != HloOpcode::kTuple ||
      body.instruction_count() > kMaxInstructions)
    return false;
  for (int64_t i = 0; i < root.operand_count(); ++i) {
    const Shape& shape = root.operand(i)->shape();
    if (shape.IsArray() && shape.ByteSize() >= kLargeBytes &&
        root.operand(i)->opcode() != HloOpcode::kOptBarrier &&
        ReadsAround(body, i))
      return true;
  }
  return false;
}

// The barrier keeps the two trips from being fused into each other.
HloInstruction* TripThenBarrier(const HloComputation& body,
                                HloInstruction* state,
                                HloComputation* destination) {
  HloInstruction* next = InlineComputation(body, {state}, destination);
  return destination->AddInstruction(HloOpcode::kOptBarrier, next->shape(),
                                     {next});
}

}  // namespace

absl::StatusOr<bool> DoubleBufferLoops(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation :
       CallGraph(module).SequentialComputations()) {
    for (HloInstruction* loop : computation->PostOrder()) {
      if (loop->opcode() != HloOpcode::kWhile ||
          loop->HasControlDependencies() || !WouldCopy(*loop->while_body()))
        continue;
      const std::optional<int64_t> trips = WhileTripCount(*loop);
      if (!trips || *trips < 4 || loop->HasSideEffect()) continue;
      const HloComputation& body = *loop->while_body();
      if (*trips % 2 == 1)
        loop->SetOperand(0,
                         TripThenBarrier(body, loop->operand(0), computation));
      HloComputation* twice = module.AddComputation(body.name());
      HloInstruction* state = twice->AddParameter(loop->shape(), "state");
      twice->set_root(InlineComputation(
          body, {TripThenBarrier(body, state, twice)}, twice));
      loop->SetCalledComputation(0, twice);
      changed = true;
    }
  }
  if (changed) module.RemoveUnreachableComputations();
  return changed;
}

XLA_LITE_REGISTER_PASS(
    "double-buffering",
    "Runs two trips of a loop at a time, where that saves a copy of its state.",
    DoubleBufferLoops);

}  // namespace xla_lite
