#ifndef XLA_LITE_IR_BUILDER_H_
#define XLA_LITE_IR_BUILDER_H_

#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Adds instructions to a computation, inferring and checking their shapes.
//
//   Builder b(computation);
//   HloInstruction* y = b.Add(b.Multiply(x, x), b.SplatLike(x, 1));
//   return b.Finish(y);  // absl::StatusOr<HloInstruction*>
//
// The first error is kept in status(). From then on every method returns null,
// and accepts null, so that an expression needs one check at its end. There is
// no implicit broadcasting. Inferred shapes have no layout.
class Builder {
 public:
  explicit Builder(HloComputation* computation) : computation_(computation) {}
  // Builds beside `origin`; new instructions inherit its provenance.
  explicit Builder(const HloInstruction& origin)
      : computation_(origin.parent()), origin_(&origin) {}

  // New instructions inherit the provenance of this one, which may be
  // elsewhere.
  void set_origin(const HloInstruction* origin) { origin_ = origin; }

  HloComputation* computation() const { return computation_; }
  const absl::Status& status() const { return status_; }
  // `result`, or the first error.
  absl::StatusOr<HloInstruction*> Finish(HloInstruction* result) const;

  // Any operation whose shape follows from its operands and attributes.
  HloInstruction* Op(HloOpcode opcode, InstructionSpan operands,
                     AttributeMap attributes = {}, ComputationSpan called = {});
  // Any operation, with its shape given and checked.
  HloInstruction* Op(HloOpcode opcode, const Shape& shape,
                     InstructionSpan operands, AttributeMap attributes = {},
                     ComputationSpan called = {});

  HloInstruction* Parameter(const Shape& shape, std::string_view name = "");
  HloInstruction* Constant(Literal value);
  HloInstruction* Scalar(PrimitiveType type, double value);
  HloInstruction* IntegerScalar(PrimitiveType type, int64_t value);
  // A scalar constant, broadcast unless `shape` is a scalar.
  HloInstruction* Splat(const Shape& shape, double value);
  HloInstruction* SplatLike(const HloInstruction* like, double value);
  HloInstruction* IntegerSplatLike(const HloInstruction* like, int64_t value);
  HloInstruction* Iota(const Shape& shape, int64_t dimension);

  HloInstruction* Unary(HloOpcode opcode, HloInstruction* x);
  HloInstruction* Binary(HloOpcode opcode, HloInstruction* a,
                         HloInstruction* b);
  HloInstruction* Add(HloInstruction* a, HloInstruction* b);
  HloInstruction* Subtract(HloInstruction* a, HloInstruction* b);
  HloInstruction* Multiply(HloInstruction* a, HloInstruction* b);
  HloInstruction* Divide(HloInstruction* a, HloInstruction* b);
  HloInstruction* And(HloInstruction* a, HloInstruction* b);
  HloInstruction* Or(HloInstruction* a, HloInstruction* b);
  HloInstruction* Compare(ComparisonDirection direction, HloInstruction* a,
                          HloInstruction* b,
                          ComparisonType type = ComparisonType::kDefault);
  HloInstruction* Select(HloInstruction* condition, HloInstruction* on_true,
                         HloInstruction* on_false);
  HloInstruction* Clamp(HloInstruction* low, HloInstruction* x,
                        HloInstruction* high);
  HloInstruction* BitcastConvert(HloInstruction* x, PrimitiveType type);

  // These four return `x` itself where they would change nothing.
  HloInstruction* Convert(HloInstruction* x, PrimitiveType type);
  HloInstruction* Reshape(HloInstruction* x, IntSpan sizes);
  HloInstruction* Transpose(HloInstruction* x, IntSpan permutation);
  // Dimension i of `x` becomes dimension `dimensions[i]` of the result.
  HloInstruction* Broadcast(HloInstruction* x, IntSpan sizes,
                            IntSpan dimensions = {});

  HloInstruction* Reverse(HloInstruction* x, IntSpan dimensions);
  HloInstruction* Slice(HloInstruction* x, SliceRanges ranges);
  HloInstruction* SliceInDimension(HloInstruction* x, int64_t dimension,
                                   SliceDimension range);
  HloInstruction* Pad(HloInstruction* x, HloInstruction* value,
                      Padding padding);
  HloInstruction* Concatenate(InstructionSpan operands, int64_t dimension);
  HloInstruction* DynamicSlice(HloInstruction* x, InstructionSpan starts,
                               IntSpan sizes);
  HloInstruction* DynamicUpdateSlice(HloInstruction* x, HloInstruction* update,
                                     InstructionSpan starts);
  HloInstruction* Copy(HloInstruction* x);

  HloInstruction* Reduce(InstructionSpan inputs, InstructionSpan initial_values,
                         IntSpan dimensions, HloComputation* reducer);
  // The result has the element type of `lhs`.
  HloInstruction* Dot(HloInstruction* lhs, HloInstruction* rhs,
                      IntSpan lhs_contracting, IntSpan rhs_contracting,
                      IntSpan lhs_batch = {}, IntSpan rhs_batch = {});

  HloInstruction* Tuple(InstructionSpan elements);
  HloInstruction* GetTupleElement(HloInstruction* tuple, int64_t index);
  HloInstruction* Call(HloComputation* callee, InstructionSpan arguments);
  HloInstruction* While(HloComputation* condition, HloComputation* body,
                        HloInstruction* state);

  // Adds the computation `(a, b) -> opcode(a, b)` on scalars to the module.
  HloComputation* BinaryComputation(HloOpcode opcode, PrimitiveType type);

 private:
  // Whether there is no error so far. A null operand, or a type that no array
  // has, is one.
  bool Usable(const HloInstruction* operand);
  bool Usable(PrimitiveType type);
  // Infers the shape if `declared` is null.
  HloInstruction* Build(HloOpcode opcode, const Shape* declared,
                        InstructionSpan operands, AttributeMap attributes,
                        ComputationSpan called);

  HloComputation* computation_;
  const HloInstruction* origin_ = nullptr;
  absl::Status status_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_IR_BUILDER_H_
