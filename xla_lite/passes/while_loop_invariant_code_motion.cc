#include "xla_lite/passes/while_loop_invariant_code_motion.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ranges>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/while_loop_constant_sinking.h"
#include "xla_lite/passes/while_trip_count.h"
#include "xla_lite/rewriting/edits.h"
#include "xla_lite/rewriting/loop_state.h"

namespace xla_lite {

namespace {

constexpr int64_t kMaxHoistedSliceBytes = 1024;

// What it costs to repeat an operation on every trip.
enum class Cost { kFree, kCheap, kExpensive, kMayNotEnd, kImmovable };

Cost CostOf(const HloInstruction& instruction) {
  using enum HloOpcode;
  switch (instruction.opcode()) {
    case kConstant:
    case kIota:
    case kBroadcast:
    case kReshape:
    case kBitcast:
    case kBitcastConvert:
    case kSlice:
    case kDynamicSlice:
    case kReverse:
    case kCopy:
    case kTuple:
    case kGetTupleElement:
      return Cost::kFree;
    case kTranspose:
    case kPad:
    case kConcatenate:
    case kGather:
    case kAbs:
    case kAdd:
    case kAnd:
    case kClamp:
    case kCompare:
    case kConvert:
    case kFma:
    case kMaximum:
    case kMinimum:
    case kMultiply:
    case kNegate:
    case kNot:
    case kOr:
    case kSelect:
    case kShiftLeft:
    case kShiftRightArithmetic:
    case kShiftRightLogical:
    case kSubtract:
    case kXor:
      return Cost::kCheap;
    case kCholesky:
    case kConvolution:
    case kDot:
    case kDynamicUpdateSlice:
    case kFft:
    case kFusion:
    case kMap:
    case kReduce:
    case kReduceWindow:
    case kRngBitGenerator:
    case kScatter:
    case kSelectAndScatter:
    case kSort:
    case kTopk:
    case kTriangularSolve:
      return Cost::kExpensive;
    case kCall:
    case kConditional:
    case kWhile:
      return Cost::kMayNotEnd;
    default:
      return IsElementwise(instruction.opcode()) ? Cost::kExpensive
                                                 : Cost::kImmovable;
  }
}

// An instruction of the body whose value is the same on every trip.
struct Invariant {
  bool is_hoisted = false;
  // How much memory its users read to get it, if it stays and fuses into them.
  int64_t source_bytes = 0;
};
using Invariants = absl::flat_hash_map<const HloInstruction*, Invariant>;

std::optional<Invariant> Classify(const HloInstruction& instruction,
                                  const Invariants& known, bool loop_runs) {
  const int64_t bytes = instruction.shape().ByteSize();
  int64_t source_bytes = 0;
  for (const HloInstruction* operand : instruction.operands()) {
    const auto found = known.find(operand);
    if (found == known.end()) return std::nullopt;
    source_bytes += std::min(found->second.source_bytes, bytes - source_bytes);
  }
  const Cost cost = CostOf(instruction);
  if (cost == Cost::kImmovable || (cost == Cost::kMayNotEnd && !loop_runs) ||
      instruction.HasControlDependencies() || instruction.HasSideEffect()) {
    return std::nullopt;
  }
  if (instruction.opcode() == HloOpcode::kConstant) {
    return Invariant{false, bytes};
  }
  // The loop then need not keep the whole array, which it may also be updating.
  if (instruction.opcode() == HloOpcode::kDynamicSlice &&
      bytes <= kMaxHoistedSliceBytes &&
      instruction.operand(0)->shape().ByteSize() >= kMaxHoistedSliceBytes * 4)
    return Invariant{true, bytes};
  // The elements of a hoisted tuple go with it, which keeps the state flat.
  const bool is_hoisted = instruction.opcode() == HloOpcode::kGetTupleElement
                              ? known.at(instruction.operand(0)).is_hoisted
                              : cost > Cost::kCheap || (cost == Cost::kCheap &&
                                                        source_bytes == bytes);
  return Invariant{is_hoisted, is_hoisted ? bytes : source_bytes};
}

Invariants FindInvariants(const HloInstruction& loop, bool loop_runs) {
  Invariants invariants;
  for (const HloInstruction* instruction : loop.while_body()->PostOrder()) {
    if (const int64_t index = StateIndex(*instruction); index >= 0) {
      if (!IsInvariant(loop, index)) continue;
      invariants[instruction] = {false, instruction->shape().ByteSize()};
    } else if (const auto found =
                   Classify(*instruction, invariants, loop_runs)) {
      invariants[instruction] = *found;
    }
  }
  return invariants;
}

void Hoist(HloInstruction* loop, bool loop_runs) {
  LoopEditor editor(loop);
  const Invariants invariants = FindInvariants(*loop, loop_runs);
  const std::vector<HloInstruction*> order = editor.body()->PostOrder();

  // What is hoisted needs copies of its operands outside too.
  absl::flat_hash_map<const HloInstruction*, HloInstruction*> outside;
  std::vector<HloInstruction*> hoisted;
  for (HloInstruction* instruction : std::views::reverse(order)) {
    const auto found = invariants.find(instruction);
    if (found == invariants.end()) continue;
    // Two copies of a product could round differently, if one of them were left
    // with one use and fused with it.
    const bool is_shared_product =
        instruction->opcode() == HloOpcode::kMultiply &&
        IsFloat(instruction->element_type()) && outside.contains(instruction) &&
        instruction->SoleUser() == nullptr;
    if (found->second.is_hoisted || is_shared_product) {
      outside.try_emplace(instruction);
      hoisted.push_back(instruction);
    }
    if (!outside.contains(instruction) || StateIndex(*instruction) >= 0)
      continue;
    for (const HloInstruction* operand : instruction->operands()) {
      outside.try_emplace(operand);
    }
  }
  for (const HloInstruction* instruction : order) {
    if (!outside.contains(instruction)) continue;
    if (const int64_t index = StateIndex(*instruction); index >= 0) {
      HloInstruction* initial = editor.initial(index);
      outside[instruction] = initial->shape() == instruction->shape()
                                 ? initial
                                 : AddLayoutCopy(initial, instruction->shape());
      continue;
    }
    std::vector<HloInstruction*> operands;
    for (const HloInstruction* operand : instruction->operands()) {
      operands.push_back(outside.at(operand));
    }
    outside[instruction] = loop->parent()->AddCopyOf(*instruction, operands);
  }

  // Finish drops those of the new elements that only hoisted code read.
  for (HloInstruction* instruction : std::views::reverse(hoisted)) {
    const int64_t index = editor.Append(outside.at(instruction));
    instruction->ReplaceAllUsesWith(editor.in_body(index));
  }
  editor.Finish();
}

bool HoistFrom(HloInstruction* loop) {
  if (!IsEditableLoop(*loop) ||
      loop->FindFrontendAttribute("_xla_disable_loop_instr_hoisting") !=
          nullptr)
    return false;
  const std::optional<int64_t> trips = WhileTripCount(*loop);
  if (trips && *trips <= 1) return false;
  const bool has_work = std::ranges::any_of(
      FindInvariants(*loop, trips.has_value()),
      [](const auto& entry) { return entry.second.is_hoisted; });
  if (has_work) Hoist(loop, trips.has_value());
  return has_work;
}

}  // namespace

absl::StatusOr<bool> HoistLoopInvariants(HloModule& module) {
  XL_ASSIGN_OR_RETURN(const bool sunk, SinkLoopConstants(module));
  return RewriteUntilStable(module, HloOpcode::kWhile, HoistFrom) || sunk;
}

XLA_LITE_REGISTER_PASS("while-loop-invariant-code-motion",
                       "Moves work that every trip repeats out of loops.",
                       HoistLoopInvariants);

}  // namespace xla_lite
