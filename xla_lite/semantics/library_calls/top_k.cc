// TopK: x -> (the first k of each row, their indices). The order is that of the
// comparator, if there is one, and otherwise that of `topk`.

#include <cstdint>

#include "absl/strings/numbers.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/semantics/library_calls/call_settings.h"
#include "xla_lite/semantics/library_calls/routines.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

bool IsS32Constant(const HloInstruction* x, int64_t value) {
  return x->opcode() == kConstant && x->Has(attr::kLiteral) &&
         x->shape().Compatible(Shape::Scalar(PrimitiveType::kS32)) &&
         x->Get(attr::kLiteral).GetInteger(0) == value;
}

// Whether `key` is `bits < 0 ? INT32_MAX ^ bits : bits` for the bits of the f32
// `x`, which is how XLA spells out the total order.
bool IsTotalOrderKey(const HloInstruction* key, const HloInstruction* x) {
  if (key->opcode() != kSelect || x->element_type() != PrimitiveType::kF32)
    return false;
  const HloInstruction* negative = key->operand(0);
  const HloInstruction* flipped = key->operand(1);
  const HloInstruction* bits = key->operand(2);
  return (bits->opcode() == kBitcast || bits->opcode() == kBitcastConvert) &&
         bits->operand(0) == x && negative->opcode() == kCompare &&
         negative->Get(attr::kDirection) == ComparisonDirection::kLt &&
         negative->operand(0) == bits &&
         IsS32Constant(negative->operand(1), 0) && flipped->opcode() == kXor &&
         IsS32Constant(flipped->operand(0), INT32_MAX) &&
         flipped->operand(1) == bits;
}

// Whether the comparator plainly gives the order of `topk`.
bool PutsLargestFirst(const HloComputation& comparator) {
  const HloInstruction& root = *comparator.root();
  if (root.opcode() != kCompare ||
      root.Get(attr::kDirection) != ComparisonDirection::kGt) {
    return false;
  }
  const HloInstruction* x = comparator.parameter(0);
  const HloInstruction* y = comparator.parameter(1);
  if (root.operand(0) == x && root.operand(1) == y) {
    return !IsFloat(x->element_type()) ||
           root.Get(attr::kComparisonType) == ComparisonType::kTotalOrder;
  }
  return IsTotalOrderKey(root.operand(0), x) &&
         IsTotalOrderKey(root.operand(1), y);
}

// It takes two values, and may take their indices too.
absl::Status CheckComparator(const HloComputation& comparator,
                             PrimitiveType type) {
  const int64_t count = comparator.parameter_count();
  XL_REQUIRE(count == 2 || count == 4,
             "expected a comparator with 2 or 4 parameters, got ", count);
  for (int64_t i = 0; i < count; ++i) {
    XL_RETURN_IF_ERROR(
        RequireShape({"parameter ", i, " of the comparator"},
                     Shape::Scalar(i < 2 ? type : PrimitiveType::kS32),
                     comparator.parameter(i)->shape()));
  }
  return RequireShape({"the comparator's result"},
                      Shape::Scalar(PrimitiveType::kPred),
                      comparator.root()->shape());
}

Instructions SortAndSlice(Builder& b, HloInstruction* x, int64_t k,
                          const HloComputation& original) {
  HloComputation* comparator =
      CloneContext(b.computation()->parent()).CloneComputation(original);
  while (comparator->parameter_count() < 4)
    comparator->AddParameter(Shape::Scalar(PrimitiveType::kS32));
  const int64_t last = x->shape().rank() - 1;
  HloInstruction* indices =
      b.Iota(Shape(PrimitiveType::kS32, x->shape().dimensions()), last);
  HloInstruction* sorted = b.Op(
      kSort, {x, indices},
      AttributeMap().Set(attr::kDimensions, {last}).Set(attr::kIsStable, true),
      {comparator});
  return {b.SliceInDimension(b.GetTupleElement(sorted, 0), last, {0, k}),
          b.SliceInDimension(b.GetTupleElement(sorted, 1), last, {0, k})};
}

}  // namespace

absl::StatusOr<Instructions> BuildTopK(const LibraryCall& call, Builder& b) {
  XL_REQUIRE(call.operands.size() == 1, "expected 1 operand, got ",
             call.operands.size());
  HloInstruction* x = call.operands[0];
  const Shape& values = call.first_result;
  XL_REQUIRE(x->shape().rank() > 0 && !IsComplex(x->element_type()),
             "expected a real operand of rank 1 or more, got ", x->shape());
  XL_REQUIRE(values.rank() == x->shape().rank() &&
                 values.dimensions().back() <= x->shape().dimensions().back(),
             "cannot take ", values, " from ", x->shape());
  const int64_t k = values.dimensions().back();
  const ComputationSpan called = call.instruction.called_computations();
  XL_REQUIRE(called.size() <= 1, "expected at most 1 comparator, got ",
             called.size());
  if (!called.empty()) {
    XL_RETURN_IF_ERROR(CheckComparator(*called[0], x->element_type()));
    if (!PutsLargestFirst(*called[0])) return SortAndSlice(b, x, k, *called[0]);
  }
  HloInstruction* top = b.Op(kTopk, {x}, AttributeMap().Set(attr::kK, k));
  return Instructions{b.GetTupleElement(top, 0), b.GetTupleElement(top, 1)};
}

// (arrays..., initial values...) -> the first few of each array, in the
// comparator's order. They are exact.
absl::StatusOr<Instructions> BuildApproxTopK(const LibraryCall& call,
                                             Builder& b) {
  int64_t dimension = -1;
  XL_REQUIRE(
      absl::SimpleAtoi(CallSettings(call.instruction).Value("reduction_dim"),
                       &dimension) &&
          dimension >= 0 && dimension < call.first_result.rank(),
      "its backend_config lacks a reduction_dim within the rank");
  const InstructionSpan arrays = call.operands.first(call.operands.size() / 2);
  HloInstruction* sorted = b.Op(kSort, arrays,
                                AttributeMap()
                                    .Set(attr::kDimensions, {dimension})
                                    .Set(attr::kIsStable, true),
                                call.instruction.called_computations());
  Instructions results;
  for (int64_t i = 0; i < std::ssize(arrays); ++i)
    results.push_back(b.SliceInDimension(
        arrays.size() == 1 ? sorted : b.GetTupleElement(sorted, i), dimension,
        {0, call.first_result.dimension(dimension)}));
  XL_RETURN_IF_ERROR(b.status());
  return results;
}

}  // namespace xla_lite
