#include "xla_lite/passes/expanders/nested_code_expander.h"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/status/statusor.h"
#include "xla_lite/analysis/scalar_code.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum ComparisonDirection;
using enum HloOpcode;
using PrimitiveType::kPred, PrimitiveType::kS64;

Instructions Flattened(Builder& b, InstructionSpan arrays) {
  Instructions vectors;
  for (HloInstruction* array : arrays)
    vectors.push_back(b.Reshape(array, {array->shape().ElementCount()}));
  return vectors;
}

// The result of `op`, from a vector for each of its arrays.
HloInstruction* ResultOf(Builder& b, const HloInstruction& op,
                         Instructions vectors) {
  const IntList sizes = op.shape().Leaves()[0].dimensions();
  for (HloInstruction*& vector : vectors) vector = b.Reshape(vector, sizes);
  return op.shape().IsTuple() ? b.Tuple(vectors) : vectors[0];
}

HloInstruction* IntegerVector(Builder& b, IntSpan values) {
  return b.Constant(Literal::Array(kS64, {std::ssize(values)}, values));
}

// A vector of the elements of `vector` at a vector of positions.
HloInstruction* Take(Builder& b, HloInstruction* vector,
                     HloInstruction* positions) {
  return b.Op(kGather, {vector, positions},
              AttributeMap()
                  .Set(attr::kCollapsedSliceDims, {0})
                  .Set(attr::kStartIndexMap, {0})
                  .Set(attr::kIndexVectorDim, 1)
                  .Set(attr::kSliceSizes, {1}));
}

// Combines `updates` into `totals` where `valid` holds.
absl::StatusOr<Instructions> Combine(Builder& b, HloComputation* combiner,
                                     const Instructions& totals,
                                     const Instructions& updates,
                                     HloInstruction* valid) {
  Instructions arguments = totals;
  arguments.insert(arguments.end(), updates.begin(), updates.end());
  XL_ASSIGN_OR_RETURN(Instructions next,
                      CallPerElement(b, combiner, arguments));
  for (size_t k = 0; k < next.size(); ++k) {
    next[k] = b.Select(valid, b.Convert(next[k], totals[k]->element_type()),
                       totals[k]);
  }
  return next;
}

// Each trip folds one place of the window into all of the `sizes` results.
absl::StatusOr<HloInstruction*> FoldWindows(const HloInstruction& op,
                                            const Window& window, IntSpan sizes,
                                            Builder& outer) {
  Padding padding;
  IntList window_sizes, extents;
  SliceRanges strided;
  for (size_t d = 0; d < window.size(); ++d) {
    const WindowDimension& w = window[d];
    padding.push_back({w.padding_low, w.padding_high, w.base_dilation - 1});
    window_sizes.push_back(w.size);
    extents.push_back((sizes[d] - 1) * w.stride + 1);
    strided.push_back({0, extents[d], w.stride});
  }
  const int64_t count = op.operand_count() / 2;
  Instructions totals, padded;
  for (int64_t k = 0; k < count; ++k) {
    totals.push_back(outer.Broadcast(op.operand(count + k), {Product(sizes)}));
    padded.push_back(outer.Pad(op.operand(k), op.operand(count + k), padding));
  }
  const Shape mask(kPred, op.operand(0)->shape().dimensions());
  padded.push_back(
      outer.Pad(outer.Splat(mask, 1), outer.Scalar(kPred, 0), padding));

  const IntList strides = RowMajorStrides(window_sizes);
  const auto fold = [&](Builder& b, HloInstruction* trip,
                        const Instructions& values) {
    Instructions starts;
    for (size_t d = 0; d < window.size(); ++d) {
      HloInstruction* place =
          WithInteger(b, kRemainder, WithInteger(b, kDivide, trip, strides[d]),
                      window[d].size);
      starts.push_back(
          WithInteger(b, kMultiply, place, window[d].window_dilation));
    }
    Instructions elements;
    for (HloInstruction* array : InstructionSpan(values).subspan(count)) {
      elements.push_back(
          b.Reshape(b.Slice(b.DynamicSlice(array, starts, extents), strided),
                    {Product(sizes)}));
    }
    HloInstruction* valid = elements.back();
    elements.pop_back();
    return Combine(b, op.callee(), {values.begin(), values.begin() + count},
                   elements, valid);
  };
  XL_ASSIGN_OR_RETURN(totals, BuildLoop(outer, "fold", Product(window_sizes),
                                        totals, padded, fold));
  return ResultOf(outer, op, totals);
}

absl::StatusOr<HloInstruction*> ExpandReduce(const HloInstruction& op,
                                             Builder& b) {
  IntList sizes = op.operand(0)->shape().dimensions();
  Window window(sizes.size());
  for (const int64_t d : op.Get(attr::kDimensions))
    window[d].size = std::exchange(sizes[d], 1);
  return FoldWindows(op, window, sizes, b);
}

// Where each element of a scatter's updates goes in the flattened target, or -1
// if its window is partly outside.
HloInstruction* ScatterPositions(const HloInstruction& op, Builder& b) {
  const Shape& target = op.operand(0)->shape();
  const IntList& update_sizes = op.operands().back()->shape().dimensions();
  const IntList& window_dims = op.Get(attr::kUpdateWindowDims);
  const IntList& index_map = op.Get(attr::kScatterDimsToOperandDims);
  const int64_t vector_dim = op.Get(attr::kIndexVectorDim);
  const IntList kept =
      OtherDimensions(target.rank(), op.Get(attr::kInsertedWindowDims),
                      op.Get(attr::kInputBatchingDims));
  IntList extents(target.rank(), 1);
  for (size_t k = 0; k < kept.size(); ++k)
    extents[kept[k]] = update_sizes[window_dims[k]];

  HloInstruction* given = op.operand(op.operand_count() / 2);
  IntList index_sizes = given->shape().dimensions();
  if (vector_dim == std::ssize(index_sizes)) index_sizes.push_back(1);
  HloInstruction* indices = b.Reshape(b.Convert(given, kS64), index_sizes);
  IntList last;
  for (const int64_t d : index_map)
    last.push_back(target.dimension(d) - extents[d]);
  HloInstruction* clamped =
      b.Clamp(b.SplatLike(indices, 0), indices,
              b.Broadcast(IntegerVector(b, last), index_sizes, {vector_dim}));
  HloInstruction* inside =
      ReduceWith(b, kAnd, b.Compare(kEq, indices, clamped), 1, {vector_dim});

  HloInstruction* all = b.Reshape(
      b.Iota(Shape(kS64, {target.ElementCount()}), 0), target.dimensions());
  HloInstruction* positions = b.Op(
      kGather, {all, indices},
      AttributeMap()
          .Set(attr::kOffsetDims, window_dims)
          .Set(attr::kCollapsedSliceDims, op.Get(attr::kInsertedWindowDims))
          .Set(attr::kOperandBatchingDims, op.Get(attr::kInputBatchingDims))
          .Set(attr::kStartIndicesBatchingDims,
               op.Get(attr::kScatterIndicesBatchingDims))
          .Set(attr::kStartIndexMap, index_map)
          .Set(attr::kIndexVectorDim, vector_dim)
          .Set(attr::kSliceSizes, extents));
  inside = b.Broadcast(inside, update_sizes,
                       OtherDimensions(std::ssize(update_sizes), window_dims));
  return b.Reshape(
      b.Select(inside, positions, b.IntegerSplatLike(positions, -1)),
      {Product(update_sizes)});
}

// Each trip applies one element of the updates.
absl::StatusOr<HloInstruction*> ExpandScatter(const HloInstruction& op,
                                              Builder& outer) {
  const int64_t count = op.operand_count() / 2;
  Instructions updates =
      Flattened(outer, InstructionSpan(op.operands()).last(count));
  updates.push_back(ScatterPositions(op, outer));
  const auto apply =
      [&](Builder& b, HloInstruction* trip,
          const Instructions& values) -> absl::StatusOr<Instructions> {
    HloInstruction* position =
        DynamicSliceInDimension(b, values.back(), 0, trip, 1);
    HloInstruction* start = b.Reshape(position, {});
    Instructions old, update;
    for (int64_t k = 0; k < count; ++k) {
      old.push_back(DynamicSliceInDimension(b, values[k], 0, start, 1));
      update.push_back(
          DynamicSliceInDimension(b, values[count + k], 0, trip, 1));
    }
    XL_ASSIGN_OR_RETURN(
        Instructions next,
        Combine(b, op.callee(), old, update,
                b.Compare(kGe, position, b.SplatLike(position, 0))));
    for (int64_t k = 0; k < count; ++k)
      next[k] = DynamicUpdateInDimension(b, values[k], 0, start, next[k]);
    return next;
  };
  XL_ASSIGN_OR_RETURN(
      const Instructions targets,
      BuildLoop(outer, "scatter", op.operands().back()->shape().ElementCount(),
                Flattened(outer, InstructionSpan(op.operands()).first(count)),
                updates, apply));
  return ResultOf(outer, op, targets);
}

// In each step of a bitonic network, place i is paired with place i ^ mask, and
// the lower of the two gets the earlier element. Places past the end sit out.
IntList BitonicMasks(int64_t length) {
  IntList masks;
  for (int64_t half = 1; half < length; half *= 2) {
    masks.push_back(2 * half - 1);
    for (int64_t mask = half / 2; mask > 0; mask /= 2) masks.push_back(mask);
  }
  return masks;
}

// Sorts the elements' positions, which settle ties, and then fetches by them.
absl::StatusOr<HloInstruction*> ExpandSort(const HloInstruction& op,
                                           Builder& outer) {
  const Shape& shape = op.operand(0)->shape();
  const int64_t dimension = op.Get(attr::kDimensions)[0];
  const int64_t length = shape.dimension(dimension);
  const int64_t stride = RowMajorStrides(shape.dimensions())[dimension];
  const Shape positions(kS64, {shape.ElementCount()});
  const IntList masks = BitonicMasks(length);

  const auto exchange =
      [&](Builder& b, HloInstruction* trip,
          const Instructions& values) -> absl::StatusOr<Instructions> {
    HloInstruction* mask = b.Reshape(
        DynamicSliceInDimension(b, IntegerVector(b, masks), 0, trip, 1), {});
    HloInstruction* own = b.Iota(positions, 0);
    HloInstruction* place = WithInteger(
        b, kRemainder, WithInteger(b, kDivide, own, stride), length);
    HloInstruction* other =
        b.Binary(kXor, place, b.Broadcast(mask, positions.dimensions()));
    other = b.Select(b.Compare(kLt, other, b.IntegerSplatLike(other, length)),
                     other, place);
    HloInstruction* theirs = Take(
        b, values[0],
        b.Add(own,
              WithInteger(b, kMultiply, b.Subtract(other, place), stride)));
    HloInstruction* earlier = b.Binary(kMinimum, values[0], theirs);
    HloInstruction* later = b.Binary(kMaximum, values[0], theirs);
    Instructions arguments;
    for (HloInstruction* vector : InstructionSpan(values).subspan(1)) {
      arguments.push_back(Take(b, vector, later));
      arguments.push_back(Take(b, vector, earlier));
    }
    XL_ASSIGN_OR_RETURN(const Instructions overtakes,
                        CallPerElement(b, op.callee(), arguments));
    HloInstruction* is_lower = b.Compare(kLt, place, other);
    return Instructions{
        b.Select(b.Compare(kEq, overtakes[0], is_lower), later, earlier)};
  };
  Instructions vectors = Flattened(outer, op.operands());
  XL_ASSIGN_OR_RETURN(const Instructions order,
                      BuildLoop(outer, "sort", std::ssize(masks),
                                {outer.Iota(positions, 0)}, vectors, exchange));
  for (HloInstruction*& vector : vectors)
    vector = Take(outer, vector, order[0]);
  return ResultOf(outer, op, vectors);
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  const HloOpcode opcode = op.opcode();
  if (opcode != kReduce && opcode != kReduceWindow && opcode != kScatter &&
      opcode != kSort) {
    return nullptr;
  }
  if (IsScalarCode(*op.callee())) return nullptr;
  // With nothing to combine, zero_sized_hlo_elimination removes the operation.
  const Shape result = op.shape().Leaves()[0];
  if (IsEmptyArray(result) || IsEmptyArray(op.operand(0)->shape()) ||
      IsEmptyArray(op.operands().back()->shape())) {
    return nullptr;
  }
  if (opcode == kReduce) return ExpandReduce(op, b);
  if (opcode == kScatter) return ExpandScatter(op, b);
  if (opcode == kSort) return ExpandSort(op, b);
  return FoldWindows(op, op.Get(attr::kWindow), result.dimensions(), b);
}

}  // namespace

absl::StatusOr<bool> ExpandNestedCode(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS(
    "nested-code-expander",
    "Calls reducers and comparators that have loops or arrays from loops.",
    ExpandNestedCode);

}  // namespace xla_lite
