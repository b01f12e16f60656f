#include "xla_lite/passes/expanders/zero_sized_elimination.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

bool IsEmpty(const HloInstruction* x) { return IsEmptyArray(x->shape()); }

// The result of an operation that gives one array, or else a tuple of them.
HloInstruction* Results(Builder& b, const HloInstruction& op,
                        InstructionSpan arrays) {
  return op.shape().IsTuple() ? b.Tuple(arrays) : arrays[0];
}

// A gather or scatter whose index vectors have no components starts every
// window at zero. This has it index a new last dimension of size 1 instead.
HloInstruction* IndexUnitDimension(Builder& b, const HloInstruction& op,
                                   int64_t arrays) {
  const bool is_gather = op.opcode() == kGather;
  const IntList& sizes = op.operand(0)->shape().dimensions();
  const int64_t unit = std::ssize(sizes);
  Instructions in = op.operands();
  for (int64_t i = 0; i < arrays; ++i)
    in[i] = b.Reshape(in[i], Join(sizes, {1}));
  IntList index_sizes = in[arrays]->shape().dimensions();
  index_sizes[op.Get(attr::kIndexVectorDim)] = 1;
  in[arrays] = b.Splat(Shape(PrimitiveType::kS32, index_sizes), 0);

  AttributeMap attributes = op.attributes();
  const auto& dropped =
      is_gather ? attr::kCollapsedSliceDims : attr::kInsertedWindowDims;
  attributes.Set(dropped, Join(op.Get(dropped), {unit}));
  attributes.Set(
      is_gather ? attr::kStartIndexMap : attr::kScatterDimsToOperandDims,
      {unit});
  if (is_gather)
    return b.Op(kGather, in,
                attributes.Set(attr::kSliceSizes,
                               Join(op.Get(attr::kSliceSizes), {1})));
  HloInstruction* scatter =
      b.Op(kScatter, in, attributes, op.called_computations());
  Instructions results;
  for (int64_t i = 0; i < arrays; ++i) {
    results.push_back(b.Reshape(
        op.shape().IsTuple() ? b.GetTupleElement(scatter, i) : scatter, sizes));
  }
  return Results(b, op, results);
}

// For an operation that reads an empty array and has elements in its result.
HloInstruction* WithoutEmptyOperands(HloInstruction& op, Builder& b) {
  const InstructionSpan in = op.operands();
  const int64_t half = op.operand_count() / 2;
  switch (op.opcode()) {
    case kConcatenate: {
      Instructions parts = op.operands();
      std::erase_if(parts, IsEmpty);
      return parts.size() == 1
                 ? parts[0]
                 : b.Concatenate(parts, op.Get(attr::kDimensions)[0]);
    }
    case kConvolution:
    case kDot:
    case kFft:
      return b.Splat(op.shape(), 0);
    case kDynamicSlice:  // Of a scalar, by a vector of no indices.
      return in[0];
    case kDynamicUpdateSlice:
      return IsEmpty(in[1]) ? in[0] : in[1];
    case kGather:
      return IsEmpty(in[0]) ? b.Splat(op.shape(), 0)
                            : IndexUnitDimension(b, op, 1);
    case kPad:
    case kSelectAndScatter:
      return b.Broadcast(in.back(), op.shape().dimensions());
    case kReduce:
    case kReduceWindow: {
      Instructions results;
      for (HloInstruction* initial : in.last(half)) {
        results.push_back(
            b.Broadcast(initial, op.shape().Leaves()[0].dimensions()));
      }
      return Results(b, op, results);
    }
    case kScatter:
      return IsEmpty(in.back()) ? Results(b, op, in.first(half))
                                : IndexUnitDimension(b, op, half);
    default:
      return nullptr;
  }
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  const HloOpcode opcode = op.opcode();
  if (opcode == kParameter || opcode == kConstant) return nullptr;
  if (IsEmptyArray(op.shape()))
    return op.HasSideEffect() ? nullptr : EmptyConstant(b, op.shape());
  const bool gives_like_arrays = opcode == kReduce || opcode == kReduceWindow ||
                                 opcode == kScatter || opcode == kSort ||
                                 opcode == kTopk;
  if (gives_like_arrays && op.shape().IsTuple() &&
      IsEmptyArray(op.shape().tuple_shape(0))) {
    Instructions results;
    for (const Shape& shape : op.shape().tuple_shapes())
      results.push_back(EmptyConstant(b, shape));
    return b.Tuple(results);
  }
  return std::ranges::any_of(op.operands(), IsEmpty)
             ? WithoutEmptyOperands(op, b)
             : nullptr;
}

}  // namespace

absl::StatusOr<bool> EliminateZeroSizedArrays(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("zero_sized_hlo_elimination",
                       "Removes operations on arrays without elements.",
                       EliminateZeroSizedArrays);

}  // namespace xla_lite
