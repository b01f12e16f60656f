#ifndef XLA_LITE_REWRITING_LOOP_STATE_H_
#define XLA_LITE_REWRITING_LOOP_STATE_H_

#include <cstdint>
#include <vector>

#include "xla_lite/ir/module.h"

namespace xla_lite {

// Questions about the elements of a `while` loop's state, which must be a
// tuple. They see only what is plain in the text.

// Element `index` on entry, or after a trip. Null if that tuple is not a
// `tuple` instruction.
HloInstruction* InitialValue(const HloInstruction& loop, int64_t index);
HloInstruction* NextValue(const HloInstruction& loop, int64_t index);
// Whether the body passes the element on as it got it.
bool IsInvariant(const HloInstruction& loop, int64_t index);
// The element that `value` is, in the body or the condition, or else -1.
int64_t StateIndex(const HloInstruction& value);

// Whether the state is a tuple that no control dependency pins down.
bool IsEditableLoop(const HloInstruction& loop);

// Changes the state of an editable loop. It first gives the loop a body and a
// condition of its own, in which, as after the loop, exactly one instruction
// reads each element. An element goes by being made invariant and unused:
//
//   LoopEditor editor(loop);
//   RedirectUses(editor.in_body(i), ...);
//   RedirectUses(editor.in_condition(i), ...);
//   RedirectUses(editor.result(i), ...);
//   editor.MakeInvariant(i);
//   editor.Finish();
//
// The module is not valid until Finish.
class LoopEditor {
 public:
  explicit LoopEditor(HloInstruction* loop);

  HloComputation* body() const { return loop_->while_body(); }
  HloComputation* condition() const { return loop_->while_condition(); }

  HloInstruction* initial(int64_t i) const { return InitialValue(*loop_, i); }
  HloInstruction* next(int64_t i) const { return NextValue(*loop_, i); }
  HloInstruction* in_body(int64_t i) const { return in_body_[i]; }
  HloInstruction* in_condition(int64_t i) const { return in_condition_[i]; }
  HloInstruction* result(int64_t i) const { return results_[i]; }

  // Adds an invariant element, and returns its index.
  int64_t Append(HloInstruction* initial);
  void SetNext(int64_t i, HloInstruction* value);
  void MakeInvariant(int64_t i) { SetNext(i, in_body(i)); }

  // Removes dead code from the body and the condition, and the invariant
  // elements that neither reads. Whatever reads an invariant array after the
  // loop gets its initial value instead.
  void Finish();

 private:
  HloInstruction* loop_;
  std::vector<Shape> shapes_;
  std::vector<HloInstruction*> in_body_;
  std::vector<HloInstruction*> in_condition_;
  std::vector<HloInstruction*> results_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_REWRITING_LOOP_STATE_H_
