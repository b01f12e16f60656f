#ifndef XLA_LITE_REWRITING_EDITS_H_
#define XLA_LITE_REWRITING_EDITS_H_

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Edits that several passes make. Unlike Builder they keep layouts.

// ReplaceAllUsesWith, except that a `bitcast` goes on seeing the layout of
// `old`, through a copy if need be. Returns that copy, or null.
HloInstruction* RedirectUses(HloInstruction* old, HloInstruction* replacement);

// The same, for a tuple whose elements are known. Its `get-tuple-element` users
// lose their own users, and are left for the caller to remove.
void RedirectToElements(HloInstruction* old, InstructionSpan elements);

HloInstruction* AddTuple(HloComputation* computation, InstructionSpan elements);
HloInstruction* AddGetTupleElement(HloInstruction* tuple, int64_t index);
// A copy of an array into the layout of `shape`.
HloInstruction* AddLayoutCopy(HloInstruction* array, const Shape& shape);
// A tuple's operands if it is a `tuple`, and else new `get-tuple-element`s.
std::vector<HloInstruction*> Unpack(HloInstruction* tuple);

// `shape` with every array row-major, and no other details of layout.
Shape RowMajor(const Shape& shape);

bool IsElementOf(const HloInstruction* value, const HloInstruction* tuple,
                 int64_t index);
// Whether it has one use, or none and is the root.
bool HasOneConsumer(const HloInstruction& value);
// Whether it is neither the root nor read whole.
bool IsOnlyReadByElement(const HloInstruction& tuple);
// Whether it, or one of its users, has a control dependency.
bool TouchesControlDependency(const HloInstruction& instruction);

// Gives a tuple other elements, and drops what was said about the old ones.
void SetTupleShape(HloInstruction* tuple, Shape shape);
// Drops the elements that `keep` does not mark from a tuple's shape, and
// renumbers its readers, which must all be `get-tuple-element`s. Those of
// dropped elements must be unused.
void DropTupleElements(HloInstruction* tuple, const std::vector<bool>& keep);
// A new `tuple` of those of the elements that `keep` marks.
HloInstruction* AddTupleOfKept(HloInstruction* tuple,
                               const std::vector<bool>& keep);

// A copy that calls the same computations, apart from the bodies of fusions.
HloComputation* CloneShallow(const HloComputation& computation);
// The `index`th computation that `caller` calls, cloned first if it is shared.
HloComputation* OwnCallee(HloInstruction* caller, int64_t index);

// Removes the instructions that nothing needs. Returns whether there were any.
bool RemoveUnusedInstructions(HloComputation& computation);

// Applies `rewrite`, which returns whether it did anything, to each instruction
// with `opcode`, callees first, over and over until it does nothing.
bool RewriteUntilStable(HloModule& module, HloOpcode opcode,
                        absl::FunctionRef<bool(HloInstruction*)> rewrite);

}  // namespace xla_lite

#endif  // XLA_LITE_REWRITING_EDITS_H_
