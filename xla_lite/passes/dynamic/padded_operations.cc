// Each operation runs at its bounds. Where it folds a dynamic dimension, the
// padding is first replaced by what changes nothing. Where it moves elements by
// their distance from the end, it is rebuilt from dynamic slices.

#include "xla_lite/passes/dynamic/padded_operations.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "xla_lite/analysis/indexing/reducer.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/dynamic/padded_value.h"
#include "xla_lite/rewriting/index_vectors.h"
#include "xla_lite/rewriting/products.h"
#include "xla_lite/rewriting/windows.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

using enum HloOpcode;
using enum ComparisonDirection;
using Operands = std::vector<PaddedValue>;
constexpr PrimitiveType kS32 = PrimitiveType::kS32;

RunSizes PickSizes(const RunSizes& sizes, IntSpan dimensions) {
  RunSizes picked;
  for (const int64_t d : dimensions) picked.push_back(sizes[d]);
  return picked;
}

class Padder {
 public:
  Padder(Builder& b, const HloInstruction& op, const Operands& in)
      : b_(b), op_(op), in_(in), shape_(AtBounds(op.shape())) {
    for (const PaddedValue& operand : in) operands_.push_back(operand.value);
  }

  absl::StatusOr<PaddedValue> Build() {
    switch (op_.opcode()) {
      case kAddDependency:
      case kCopy:
      case kDomain:
      case kOptBarrier:
        return PaddedValue{Same(), in_[0].leaves};
      case kTuple:
        return Tuple();
      case kGetTupleElement:
        return Element();
      case kGetDimensionSize:
        return PaddedValue::Whole(b_.Convert(
            in_[0].SizeOrBound(b_, dimensions()[0]), op_.element_type()));
      case kSetDimensionSize: {
        PaddedValue resized = in_[0];
        resized.leaves[0][dimensions()[0]] =
            Bounded(operands_[1], shape_.dimension(dimensions()[0]));
        return resized;
      }
      case kBitcastConvert: {
        RunSizes sizes = first();
        sizes.resize(shape_.rank());
        return With(sizes);
      }
      case kBroadcast: {
        RunSizes sizes(shape_.rank());
        for (size_t d = 0; d < first().size(); ++d)
          sizes[dimensions()[d]] = first()[d];
        return With(sizes);
      }
      case kTranspose:
        return With(PickSizes(first(), dimensions()));
      case kConcatenate:
        return Concatenate();
      case kConvolution:
        return Convolution();
      case kDot:
        return Dot();
      case kDynamicReshape:
      case kReshape:
        return Reshape();
      case kDynamicSlice:
      case kSlice:
        return Slice();
      case kDynamicUpdateSlice:
        return Update();
      case kGather:
        return Gather();
      case kPad:
        return Pad();
      case kReduce:
      case kReduceWindow:
        return Reduce();
      case kReverse:
        return Reverse();
      case kScatter:
        return Scatter();
      case kSort:
        return Sort();
      case kTopk:
        return OverBatch(1);
      case kCholesky:
      case kTriangularSolve:
        return OverBatch(2);
      case kFft:
        return OverBatch(std::ssize(op_.Get(attr::kFftLength)));
      default:
        if (IsElementwise(op_.opcode()) || op_.opcode() == kMap)
          return With(CommonSizes(in_, shape_.rank()));
        return Refuse("with dynamic sizes");
    }
  }

 private:
  const RunSizes& first() const { return in_[0].leaves[0]; }
  const IntList& first_bounds() const {
    return operands_[0]->shape().dimensions();
  }
  const IntList& dimensions() const { return op_.Get(attr::kDimensions); }

  absl::Status Refuse(std::string_view how) const {
    return UnsupportedAt(
        op_, absl::StrCat("cannot run ", OpcodeName(op_.opcode()), " ", how));
  }
  // The operation itself, on `operands_` as they are now.
  HloInstruction* Same() {
    return b_.Op(op_.opcode(), shape_, operands_, op_.attributes(),
                 op_.called_computations());
  }
  PaddedValue With(const RunSizes& sizes) {
    return {Same(), std::vector<RunSizes>(shape_.Leaves().size(), sizes)};
  }

  HloInstruction* Number(int64_t n) { return b_.IntegerScalar(kS32, n); }
  HloInstruction* Bounded(HloInstruction* size, int64_t bound) {
    return b_.Clamp(Number(0), b_.Convert(size, kS32), Number(bound));
  }
  void MaskWithZeros(int64_t i, IntSpan dimensions) {
    operands_[i] = in_[i].Masked(b_, dimensions,
                                 b_.Scalar(operands_[i]->element_type(), 0));
  }

  // Where operands must agree, one of them may still be declared static.
  static RunSizes CommonSizes(absl::Span<const PaddedValue> arrays,
                              int64_t rank) {
    RunSizes sizes(rank);
    for (const PaddedValue& array : arrays) {
      if (array.value->shape().rank() != rank) continue;
      for (int64_t d = 0; d < rank; ++d)
        sizes[d] = sizes[d] != nullptr ? sizes[d] : array.size(d);
    }
    return sizes;
  }

  // How many windows fit.
  HloInstruction* WindowCount(HloInstruction* size, const WindowDimension& w) {
    if (size == nullptr || w == WindowDimension()) return size;
    HloInstruction* dilated = WithInteger(
        b_, kMaximum,
        WithInteger(b_, kAdd, WithInteger(b_, kMultiply, size, w.base_dilation),
                    1 - w.base_dilation),
        0);
    const int64_t span = (w.size - 1) * w.window_dilation + 1;
    HloInstruction* room = WithInteger(
        b_, kAdd, dilated, w.padding_low + w.padding_high - span + w.stride);
    return WithInteger(b_, kDivide, WithInteger(b_, kMaximum, room, 0),
                       w.stride);
  }

  PaddedValue Tuple() {
    PaddedValue tuple = {b_.Tuple(operands_)};
    for (const PaddedValue& element : in_)
      tuple.leaves.insert(tuple.leaves.end(), element.leaves.begin(),
                          element.leaves.end());
    return tuple;
  }

  PaddedValue Element() {
    const int64_t index = op_.Get(attr::kIndex);
    auto leaf = in_[0].leaves.begin();
    for (const Shape& before :
         operands_[0]->shape().tuple_shapes().first(index))
      leaf += std::ssize(before.Leaves());
    return {b_.GetTupleElement(operands_[0], index),
            {leaf, leaf + std::ssize(shape_.Leaves())}};
  }

  absl::StatusOr<PaddedValue> OverBatch(int64_t own) {
    const RunSizes sizes = CommonSizes(in_, std::ssize(first()));
    if (std::count(sizes.end() - own, sizes.end(), nullptr) < own)
      return Refuse("with dynamic sizes other than its batch's");
    return With(sizes);
  }

  // Each part overwrites the padding of the one before.
  PaddedValue Concatenate() {
    const int64_t d = dimensions()[0];
    RunSizes sizes = CommonSizes(in_, shape_.rank());
    if (sizes[d] == nullptr) return With(sizes);
    HloInstruction* joined = Zeros(b_, shape_);
    sizes[d] = Number(0);
    for (const PaddedValue& part : in_) {
      joined = DynamicUpdateInDimension(
          b_, joined, d, b_.Convert(sizes[d], PrimitiveType::kS64), part.value);
      sizes[d] = b_.Add(sizes[d], part.SizeOrBound(b_, d));
    }
    return {joined, {sizes}};
  }

  absl::StatusOr<PaddedValue> Convolution() {
    const ConvolutionDimensions& labels = op_.Get(attr::kDimLabels);
    const bool has_groups = op_.Get(attr::kFeatureGroupCount) > 1 ||
                            op_.Get(attr::kBatchGroupCount) > 1;
    const RunSizes taps = PickSizes(in_[1].leaves[0], labels.kernel_spatial);
    if (std::ranges::count(taps, nullptr) < std::ssize(taps) ||
        (has_groups &&
         (in_[1].IsDynamic() || first()[labels.input_feature] != nullptr)) ||
        (op_.Get(attr::kBatchGroupCount) > 1 &&
         first()[labels.input_batch] != nullptr))
      return Refuse("with a dynamic window or dynamic groups");
    MaskWithZeros(0, Join(labels.input_spatial, {labels.input_feature}));
    MaskWithZeros(1, {labels.kernel_input_feature});
    RunSizes sizes(shape_.rank());
    sizes[labels.output_batch] = first()[labels.input_batch];
    sizes[labels.output_feature] = in_[1].size(labels.kernel_output_feature);
    for (size_t i = 0; i < taps.size(); ++i)
      sizes[labels.output_spatial[i]] = WindowCount(
          first()[labels.input_spatial[i]], op_.Get(attr::kWindow)[i]);
    return With(sizes);
  }

  PaddedValue Dot() {
    const DotOperandDimensions dims[] = {{op_, 0}, {op_, 1}};
    PaddedValue sides[] = {in_[0], in_[1]};
    RunSizes sizes;
    for (const auto part :
         {&DotOperandDimensions::batch, &DotOperandDimensions::contracting}) {
      for (size_t i = 0; i < (dims[0].*part).size(); ++i) {
        HloInstruction*& left = sides[0].leaves[0][(dims[0].*part)[i]];
        HloInstruction*& right = sides[1].leaves[0][(dims[1].*part)[i]];
        left = right = left != nullptr ? left : right;
      }
    }
    sizes = PickSizes(sides[0].leaves[0], dims[0].batch);
    for (const int i : {0, 1}) {
      // Zeros on both sides, since zero times a NaN is none.
      operands_[i] = sides[i].Masked(
          b_, dims[i].contracting, b_.Scalar(operands_[i]->element_type(), 0));
      for (const int64_t d : dims[i].free) sizes.push_back(sides[i].size(d));
    }
    return With(sizes);
  }

  // The result's size that follows from the operand's, in each run of
  // dimensions that hold the same elements.
  absl::StatusOr<RunSizes> InferReshaped() {
    RunSizes sizes(shape_.rank());
    const IntList& from = first_bounds();
    const IntList& to = shape_.dimensions();
    for (int64_t i = 0, o = 0; i < std::ssize(from);) {
      IntList ins, outs;
      do {
        if (i < std::ssize(from) &&
            Product(Pick(from, ins)) <= Product(Pick(to, outs))) {
          ins.push_back(i++);
        } else {
          outs.push_back(o++);
        }
      } while (Product(Pick(from, ins)) != Product(Pick(to, outs)));
      if (std::ranges::all_of(ins,
                              [&](int64_t d) { return first()[d] == nullptr; }))
        continue;
      if (outs.empty() && o < std::ssize(to) && to[o] == 1) outs.push_back(o++);
      IntList marked = outs;
      std::erase_if(marked, [&](int64_t d) {
        return !op_.shape().is_dynamic_dimension(d) &&
               d != op_.Get(attr::kInferredDimension);
      });
      if (marked.empty())
        std::ranges::copy_if(outs, std::back_inserter(marked), [&](int64_t d) {
          return outs.size() == 1 || to[d] > 1;
        });
      if (marked.size() != 1)
        return Refuse(
            "unless just one dimension takes each dynamic size; use "
            "dynamic-reshape");
      HloInstruction* count = in_[0].SizeOrBound(b_, ins[0]);
      for (const int64_t d : IntSpan(ins).subspan(1))
        count = b_.Multiply(count, in_[0].SizeOrBound(b_, d));
      const int64_t others = Product(Pick(to, outs)) / to[marked[0]];
      sizes[marked[0]] =
          others == 1 ? count : WithInteger(b_, kDivide, count, others);
    }
    return sizes;
  }

  // Whether the elements lie together at the start, with all padding after
  // them.
  static bool IsPacked(const RunSizes& sizes) {
    return sizes.empty() || std::count(sizes.begin() + 1, sizes.end(),
                                       nullptr) == std::ssize(sizes) - 1;
  }

  absl::StatusOr<PaddedValue> Reshape() {
    if (IsEmptyArray(shape_)) return PaddedValue::Whole(Zeros(b_, shape_));
    RunSizes sizes(shape_.rank());
    if (op_.opcode() == kReshape) {
      XL_ASSIGN_OR_RETURN(sizes, InferReshaped());
    } else {
      for (int64_t d = 0; d < shape_.rank(); ++d) {
        if (op_.shape().is_dynamic_dimension(d))
          sizes[d] = Bounded(operands_[d + 1], shape_.dimension(d));
      }
    }
    PaddedValue result = {b_.Reshape(operands_[0], shape_.dimensions()),
                          {sizes}};
    if (result.value == nullptr || (IsPacked(first()) && IsPacked(sizes)))
      return result;

    // Each element's position among the real ones gives its index in the
    // operand.
    const Shape table(kS32, shape_.dimensions());
    const auto spread = [&](HloInstruction* size) {
      return b_.Broadcast(size, table.dimensions());
    };
    HloInstruction* position = b_.Splat(table, 0);
    for (int64_t d = 0; d < shape_.rank(); ++d) {
      position = b_.Multiply(position, spread(result.SizeOrBound(b_, d)));
      position = b_.Add(position, b_.Iota(table, d));
    }
    HloInstruction* source = b_.Splat(table, 0);
    const IntList strides = RowMajorStrides(first_bounds());
    for (int64_t d = std::ssize(strides); d-- > 0;) {
      HloInstruction* size = spread(in_[0].SizeOrBound(b_, d));
      source = b_.Add(source, WithInteger(b_, kMultiply,
                                          b_.Binary(kRemainder, position, size),
                                          strides[d]));
      position = b_.Divide(position, size);
    }
    result.value = b_.Op(
        kGather, {b_.Reshape(operands_[0], {Product(first_bounds())}), source},
        AttributeMap()
            .Set(attr::kCollapsedSliceDims, {0})
            .Set(attr::kStartIndexMap, {0})
            .Set(attr::kIndexVectorDim, shape_.rank())
            .Set(attr::kSliceSizes, {1}));
    return result;
  }

  // A part of a dimension has a static size, unless it is declared otherwise.
  PaddedValue Slice() {
    RunSizes sizes(shape_.rank());
    for (int64_t d = 0; d < shape_.rank(); ++d) {
      if (shape_.dimension(d) == first_bounds()[d]) {
        sizes[d] = first()[d];
      } else if (op_.opcode() == kSlice &&
                 op_.shape().is_dynamic_dimension(d) && first()[d] != nullptr) {
        const SliceDimension& range = op_.Get(attr::kSlice)[d];
        sizes[d] = Bounded(
            WindowCount(first()[d],
                        {.stride = range.stride, .padding_low = -range.start}),
            shape_.dimension(d));
      } else if (op_.opcode() == kDynamicSlice) {
        ClampStart(1, d, Number(shape_.dimension(d)));
      }
    }
    return With(sizes);
  }

  // Keeps a window of `extent` within the operand's real size.
  void ClampStart(int64_t first_index, int64_t d, HloInstruction* extent) {
    if (first()[d] == nullptr || operands_[first_index]->shape().rank() > 0)
      return;
    for (HloInstruction*& start :
         absl::MakeSpan(operands_).subspan(first_index)) {
      if (start->element_type() == PrimitiveType::kU64)
        start = WithInteger(b_, kMinimum, start, INT32_MAX);
      start = b_.Convert(start, PrimitiveType::kS64);
    }
    HloInstruction*& start = operands_[first_index + d];
    start = b_.Binary(
        kMinimum, start,
        b_.Convert(b_.Subtract(first()[d], extent), PrimitiveType::kS64));
  }

  // A dynamic update's padding may reach past the operand, which grows for it.
  absl::StatusOr<PaddedValue> Update() {
    const int64_t rank = shape_.rank();
    const IntList& extents = operands_[1]->shape().dimensions();
    if (!in_[1].IsDynamic()) {
      for (int64_t d = 0; d < rank; ++d) ClampStart(2, d, Number(extents[d]));
      return With(first());
    }
    if (operands_[2]->shape().rank() > 0)
      return Refuse("with dynamic sizes and a vector of indices");
    Padding room(rank);
    SliceRanges own;
    Instructions starts;
    for (int64_t d = 0; d < rank; ++d) {
      if (in_[1].size(d) != nullptr) room[d].high = extents[d];
      own.push_back({0, shape_.dimension(d), 1});
      HloInstruction* last =
          b_.Subtract(in_[0].SizeOrBound(b_, d), in_[1].SizeOrBound(b_, d));
      starts.push_back(
          b_.Binary(kMinimum, b_.Convert(operands_[2 + d], PrimitiveType::kS64),
                    b_.Convert(last, PrimitiveType::kS64)));
    }
    HloInstruction* grown =
        b_.Pad(operands_[0], b_.Scalar(op_.element_type(), 0), room);
    HloInstruction* old = b_.DynamicSlice(grown, starts, extents);
    HloInstruction* update =
        b_.Select(in_[1].Inside(b_, Sequence(rank)), operands_[1], old);
    return PaddedValue{
        b_.Slice(b_.DynamicUpdateSlice(grown, update, starts), own), {first()}};
  }

  // For each component of the indices, the last start at which a window of
  // `extents` fits the real operand. It has the indices' shape.
  HloInstruction* LastStarts(const IndexVectors& indices, IntSpan extents) {
    if (std::ranges::all_of(indices.targets,
                            [&](int64_t d) { return first()[d] == nullptr; }))
      return nullptr;
    Instructions lasts;
    for (const int64_t d : indices.targets)
      lasts.push_back(b_.Reshape(
          WithInteger(b_, kSubtract, in_[0].SizeOrBound(b_, d), extents[d]),
          {1}));
    HloInstruction* vector =
        b_.Convert(b_.Concatenate(lasts, 0), PrimitiveType::kS64);
    const IntList& sizes = indices.value->shape().dimensions();
    return indices.vector_dimension < std::ssize(sizes)
               ? b_.Broadcast(vector, sizes, {indices.vector_dimension})
               : b_.Broadcast(b_.Reshape(vector, {}), sizes);
  }

  PaddedValue Gather() {
    const IndexVectors indices(op_);
    const IntList& extents = op_.Get(attr::kSliceSizes);
    if (HloInstruction* last = LastStarts(indices, extents))
      operands_[1] = b_.Binary(
          kMinimum, b_.Convert(operands_[1], PrimitiveType::kS64), last);
    const IntList& offsets = op_.Get(attr::kOffsetDims);
    const IntList within = OtherDimensions(
        std::ssize(extents), indices.collapsed, indices.operand_batching);
    const IntList batch = OtherDimensions(shape_.rank(), offsets);
    const IntList counting = OtherDimensions(indices.value->shape().rank(),
                                             {indices.vector_dimension});
    RunSizes sizes(shape_.rank());
    for (size_t i = 0; i < batch.size(); ++i)
      sizes[batch[i]] = in_[1].size(counting[i]);
    for (size_t i = 0; i < within.size(); ++i) {
      if (extents[within[i]] == first_bounds()[within[i]])
        sizes[offsets[i]] = first()[within[i]];
    }
    return {
        b_.Op(kGather, shape_, operands_,
              AttributeMap(op_.attributes()).Erase(attr::kIndicesAreSorted)),
        {sizes}};
  }

  // What must not land anywhere gets the index -1.
  absl::StatusOr<PaddedValue> Scatter() {
    const IndexVectors indices(op_);
    const int64_t count = op_.operand_count() / 2;
    const IntList extents = WindowExtents(op_);
    const IntList within = OtherDimensions(
        std::ssize(extents), indices.collapsed, indices.operand_batching);
    const IntList& window_dimensions = op_.Get(attr::kUpdateWindowDims);
    for (size_t i = 0; i < within.size(); ++i) {
      if (in_.back().size(window_dimensions[i]) != nullptr &&
          (first()[within[i]] == nullptr ||
           Contains(indices.targets, within[i])))
        return Refuse(
            "with windows of a dynamic size that is not its operand's");
    }
    PaddedValue starts = {b_.Convert(operands_[count], PrimitiveType::kS64),
                          in_[count].leaves};
    const IntList counting = OtherDimensions(indices.value->shape().rank(),
                                             {indices.vector_dimension});
    const IntList batch =
        OtherDimensions(operands_.back()->shape().rank(), window_dimensions);
    for (size_t i = 0; i < batch.size(); ++i) {
      if (starts.size(counting[i]) == nullptr)
        starts.leaves[0][counting[i]] = in_.back().size(batch[i]);
    }
    if (indices.targets.empty() && starts.IsDynamic())
      return Refuse("with a dynamic number of empty index vectors");
    HloInstruction* masked = starts.Masked(b_, counting, Number(-1));
    if (HloInstruction* last = LastStarts(indices, extents)) {
      HloInstruction* fits = b_.Compare(kLe, masked, last);
      masked = b_.Select(fits, masked, b_.IntegerSplatLike(masked, -1));
    }
    operands_[count] = masked;
    return PaddedValue{b_.Op(kScatter, shape_, operands_,
                             AttributeMap(op_.attributes())
                                 .Erase(attr::kIndicesAreSorted)
                                 .Erase(attr::kUniqueIndices),
                             op_.called_computations()),
                       std::vector<RunSizes>(count, first())};
  }

  PaddedValue Pad() {
    RunSizes sizes;
    IntList padded;
    for (const PaddingDimension& p : op_.Get(attr::kPadding)) {
      if (p != PaddingDimension()) padded.push_back(std::ssize(sizes));
      sizes.push_back(WindowCount(first()[sizes.size()],
                                  {.padding_low = p.low,
                                   .padding_high = p.high,
                                   .base_dilation = p.interior + 1}));
    }
    operands_[0] = in_[0].Masked(b_, padded, operands_[1]);
    return With(sizes);
  }

  // Padding becomes the reducer's identity, or else its initial value, which
  // HLO may use any number of times.
  PaddedValue Reduce() {
    const int64_t count = op_.operand_count() / 2;
    const int64_t rank = std::ssize(first());
    const RunSizes common = CommonSizes(absl::MakeSpan(in_).first(count), rank);
    IntList folded = dimensions();
    RunSizes sizes = PickSizes(common, OtherDimensions(rank, folded));
    for (int64_t d = 0; op_.opcode() == kReduceWindow && d < rank; ++d) {
      const WindowDimension& w = op_.Get(attr::kWindow)[d];
      if (w != WindowDimension()) folded.push_back(d);
      sizes[d] = WindowCount(sizes[d], w);
    }
    const std::optional<Literal> identity = ReducerIdentity(*op_.callee());
    for (int64_t i = 0; i < count; ++i)
      operands_[i] = PaddedValue{operands_[i], {common}}.Masked(
          b_, folded, identity ? b_.Constant(*identity) : operands_[count + i]);
    return With(sizes);
  }

  // Reversing brings the padding to the front, from where it is cut off.
  PaddedValue Reverse() {
    PaddedValue reversed = With(first());
    for (const int64_t d : dimensions()) {
      if (first()[d] == nullptr) continue;
      const int64_t bound = shape_.dimension(d);
      reversed.value = DynamicSliceInDimension(
          b_, b_.Concatenate({reversed.value, reversed.value}, d), d,
          b_.Convert(b_.Subtract(Number(bound), first()[d]),
                     PrimitiveType::kS64),
          bound);
    }
    return reversed;
  }

  // A further operand says what is real, and padding goes last.
  absl::StatusOr<PaddedValue> Sort() {
    const RunSizes sizes = CommonSizes(in_, std::ssize(first()));
    HloInstruction* inside =
        PaddedValue{operands_[0], {sizes}}.Inside(b_, dimensions());
    if (inside == nullptr) return With(sizes);
    Builder c(b_.computation()->parent()->AddComputation("padding_last"));
    Instructions elements;
    for (const HloInstruction* parameter : op_.callee()->parameters())
      elements.push_back(c.Parameter(parameter->shape()));
    HloInstruction* first_is_real =
        c.Parameter(Shape::Scalar(PrimitiveType::kPred));
    HloInstruction* second_is_real =
        c.Parameter(Shape::Scalar(PrimitiveType::kPred));
    HloInstruction* before =
        InlineComputation(*op_.callee(), elements, c.computation());
    c.computation()->set_root(
        c.And(first_is_real, c.Or(before, c.Unary(kNot, second_is_real))));
    XL_RETURN_IF_ERROR(c.status());
    operands_.push_back(inside);
    HloInstruction* sorted =
        b_.Op(kSort, operands_, op_.attributes(), {c.computation()});
    Instructions results;
    for (int64_t i = 0; i < op_.operand_count(); ++i)
      results.push_back(b_.GetTupleElement(sorted, i));
    return PaddedValue{shape_.IsTuple() ? b_.Tuple(results) : results[0],
                       std::vector<RunSizes>(results.size(), sizes)};
  }

  Builder& b_;
  const HloInstruction& op_;
  const Operands& in_;
  const Shape shape_;
  Instructions operands_;
};

}  // namespace

absl::StatusOr<PaddedValue> BuildPadded(Builder& b, const HloInstruction& op,
                                        const std::vector<PaddedValue>& in) {
  absl::StatusOr<PaddedValue> result = Padder(b, op, in).Build();
  XL_RETURN_IF_ERROR(b.status());
  return result;
}

}  // namespace xla_lite
