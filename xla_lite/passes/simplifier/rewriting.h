#ifndef XLA_LITE_PASSES_SIMPLIFIER_REWRITING_H_
#define XLA_LITE_PASSES_SIMPLIFIER_REWRITING_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "xla_lite/analysis/lossless.h"
#include "xla_lite/ir/dimensions.h"           // IWYU pragma: export
#include "xla_lite/passes/simplifier/rule.h"  // IWYU pragma: export

namespace xla_lite::simplifier {

// What several families of rules need to inspect and build instructions.

inline const IntList& Sizes(const HloInstruction* x) {
  return x->shape().dimensions();
}
inline int64_t Rank(const HloInstruction* x) { return x->shape().rank(); }
inline int64_t Count(const HloInstruction* x) {
  return x->shape().ElementCount();
}
// The `dimensions` attribute.
inline const IntList& Dimensions(const HloInstruction* x) {
  return x->Get(attr::kDimensions);
}

// Operand `i` if it has this opcode, or else null.
HloInstruction* OperandIf(const HloInstruction& user, int64_t i,
                          HloOpcode opcode);
// The same, if nothing but `user` reads it.
HloInstruction* OwnOperandIf(const HloInstruction& user, int64_t i,
                             HloOpcode opcode);

// Elementwise, and more than a copy.
bool IsArithmetic(HloOpcode opcode);
// A constant, or a broadcast of one.
bool IsConstantLike(const HloInstruction& x);
// A splat of +0 or -0.
bool IsEitherZero(const HloInstruction& x);
// Whether they are one instruction, or splats with equal bits.
bool SameValue(const HloInstruction& x, const HloInstruction& y);
// Whether `x` is a splat of the value that leaves all others as they are under
// `opcode`. For a sum of floats that is -0.
bool IsIdentityOf(HloOpcode opcode, const HloInstruction& x);

// An array of `sizes`, filled with the one element of `value`.
HloInstruction* Fill(Builder& b, const Literal& value, IntSpan sizes);

// The attributes of `x` that still hold for a variant of it.
AttributeMap VariantAttributes(const HloInstruction& x);
// An instruction like `x` with other operands and a result of `sizes`.
HloInstruction* Variant(Builder& b, const HloInstruction& x, IntSpan sizes,
                        InstructionSpan operands);
// The same shape as `x`, too.
HloInstruction* WithOperands(Builder& b, const HloInstruction& x,
                             InstructionSpan operands);
// The elementwise `x` at other `sizes`, on what `move` makes of each distinct
// operand. A scalar that stands for an array stays as it is.
HloInstruction* MoveElementwise(
    Builder& b, const HloInstruction& x, IntSpan sizes,
    absl::FunctionRef<HloInstruction*(HloInstruction*)> move);

bool IsAscending(IntSpan values);
// The positions of `values`, ordered by the value there.
IntList SortingOrder(IntSpan values);
// The positions in `list` of each of `values`.
IntList PositionsIn(IntSpan list, IntSpan values);
// The dimensions whose size is not 1.
IntList WideDimensions(IntSpan sizes);
// `sizes` without its ones.
IntList Squeezed(IntSpan sizes);
// Whether `x` is a reshape that only adds or drops dimensions of size 1.
bool IsUnitReshape(const HloInstruction& x);

// Dimensions before and after a reshape that hold the same elements.
struct ReshapeGroup {
  IntList from;
  IntList to;
};
// The finest such groups, leaving out dimensions of size 1. Not for empty
// arrays.
std::vector<ReshapeGroup> ReshapeGroups(IntSpan from, IntSpan to);
// The dimensions after a reshape that hold what `dimensions` held before it,
// unless it mixes them with others.
std::optional<IntList> DimensionsAfterReshape(IntSpan from, IntSpan to,
                                              IntSpan dimensions);

// A broadcast with ascending dimensions, of `x` transposed as that requires.
HloInstruction* SortedBroadcast(Builder& b, HloInstruction* x, IntSpan sizes,
                                IntSpan dimensions);
// `broadcast` with only its dimensions `kept`, which include its operand's.
HloInstruction* NarrowBroadcast(Builder& b, const HloInstruction& broadcast,
                                IntSpan kept);

// Whether any edge is negative.
bool Crops(const Padding& padding);
// Whether a window reads nothing but its operand's own elements.
bool IsUnpadded(const WindowDimension& window);
// Makes `window` do the padding that was done before it, if it can.
bool AbsorbPadding(const PaddingDimension& padding, WindowDimension& window);

// Whether `computation` is a short expression of elementwise operations on
// scalars of these types, whose result is one scalar or a tuple of them.
bool IsScalarExpression(const HloComputation& computation,
                        InstructionSpan arguments);
// Applies such a computation to whole arrays, all of one size.
HloInstruction* ApplyToArrays(Builder& b, const HloComputation& computation,
                              InstructionSpan arguments);
// Removes the arguments that were built for it and that nothing came to read.
void RemoveIgnored(Builder& b, InstructionSpan arguments,
                   const HloInstruction* result);

}  // namespace xla_lite::simplifier

#endif  // XLA_LITE_PASSES_SIMPLIFIER_REWRITING_H_
