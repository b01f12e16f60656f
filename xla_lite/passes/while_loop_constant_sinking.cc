#include "xla_lite/passes/while_loop_constant_sinking.h"

#include <cstdint>

#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/edits.h"
#include "xla_lite/rewriting/loop_state.h"

namespace xla_lite {

namespace {

// Larger constants stay outside, so that the program holds them once.
constexpr int64_t kMaxElements = 64;

bool IsSmallConstant(const HloInstruction& value) {
  return value.opcode() == HloOpcode::kConstant && value.Has(attr::kLiteral) &&
         value.shape().IsArray() &&
         value.shape().ElementCount() <= kMaxElements;
}

bool IsFreeToRepeat(const HloInstruction& value) {
  return value.opcode() == HloOpcode::kIota || IsSmallConstant(value) ||
         (value.opcode() == HloOpcode::kBroadcast &&
          IsSmallConstant(*value.operand(0)));
}

// Whether `b` is written like `a`, which is free to repeat.
bool IsSameExpression(const HloInstruction& a, const HloInstruction& b) {
  return a.opcode() == b.opcode() && a.shape().Compatible(b.shape()) &&
         a.attributes().Equivalent(b.attributes()) &&
         (a.operand_count() == 0 ||
          IsSameExpression(*a.operand(0), *b.operand(0)));
}

HloInstruction* Repeat(const HloInstruction& value, HloComputation* where) {
  if (value.operand_count() == 0) return where->AddCopyOf(value, {});
  return where->AddCopyOf(value, {Repeat(*value.operand(0), where)});
}

bool SinkInto(HloInstruction* loop) {
  if (!IsEditableLoop(*loop)) return false;
  IntList sunk;
  for (int64_t i = 0; i < loop->shape().tuple_size(); ++i) {
    const HloInstruction* initial = InitialValue(*loop, i);
    if (initial == nullptr || !IsFreeToRepeat(*initial)) continue;
    const HloInstruction* next = NextValue(*loop, i);
    if (IsInvariant(*loop, i) ||
        (next != nullptr && IsSameExpression(*initial, *next))) {
      sunk.push_back(i);
    }
  }
  if (sunk.empty()) return false;
  LoopEditor editor(loop);
  for (const int64_t i : sunk) {
    for (HloInstruction* reader : {editor.in_body(i), editor.in_condition(i)}) {
      RedirectUses(reader, Repeat(*editor.initial(i), reader->parent()));
    }
    editor.MakeInvariant(i);
  }
  editor.Finish();
  return true;
}

}  // namespace

absl::StatusOr<bool> SinkLoopConstants(HloModule& module) {
  return RewriteUntilStable(module, HloOpcode::kWhile, SinkInto);
}

XLA_LITE_REGISTER_PASS("while-loop-constant-sinking",
                       "Moves constant loop state into the loop.",
                       SinkLoopConstants);

}  // namespace xla_lite
