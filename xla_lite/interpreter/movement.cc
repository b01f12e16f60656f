// Operations that only rearrange elements.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/status/statusor.h"
#include "xla_lite/interpreter/arrays.h"
#include "xla_lite/interpreter/element.h"
#include "xla_lite/interpreter/index_array.h"
#include "xla_lite/interpreter/operations.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite {

namespace {

IntList MajorToMinor(const Shape& shape) {
  IntList order = shape.MinorToMajor();
  std::reverse(order.begin(), order.end());
  return order;
}

// The box of `sizes` at `start`, moved so that it lies inside the array.
View ClampedBox(IntSpan array_sizes, IntSpan start, IntSpan sizes) {
  View view = View::Of(array_sizes);
  for (size_t d = 0; d < sizes.size(); ++d) {
    view.offset += view.strides[d] *
                   std::clamp<int64_t>(start[d], 0, array_sizes[d] - sizes[d]);
  }
  return view;
}

// The indices from operand `first` on: a scalar each, or all in one vector.
IntList StartIndices(const Values& in, size_t first) {
  IntList start;
  for (size_t i = first; i < in.size(); ++i) {
    for (int64_t k = 0; k < in[i].shape().ElementCount(); ++k) {
      start.push_back(ReadIndex(in[i], k));
    }
  }
  return start;
}

}  // namespace

absl::StatusOr<Literal> EvaluateBitcast(const HloInstruction& op, Values& in) {
  XL_ASSIGN_OR_RETURN(Literal memory,
                      Transpose(in[0], MajorToMinor(op.operand(0)->shape())));
  const IntList order = MajorToMinor(op.shape());
  memory = memory.Reinterpret(
      Shape(op.element_type(), Pick(op.shape().dimensions(), order)));
  if (BitWidth(op.element_type()) < 8) {
    // Such an element is the low bits of its byte, and the others must be zero.
    for (int64_t i = 0; i < memory.size_bytes(); ++i)
      memory.SetBits(i, memory.GetBits(i));
  }
  return Transpose(memory, InversePermutation(order));
}

absl::StatusOr<Literal> EvaluateBitcastConvert(const HloInstruction& op,
                                               Values& in) {
  const Literal& array = in[0];
  const Shape& shape = op.shape();
  const int from = BitWidth(array.shape().element_type());
  const int to = BitWidth(shape.element_type());
  if (from == to || (from >= 8 && to >= 8)) return array.Reinterpret(shape);
  // Moves bit by bit, since an element narrower than a byte takes a whole one.
  const auto in_memory = [](int64_t bit, int width) {
    return width >= 8 ? bit : bit / width * 8 + bit % width;
  };
  XL_ASSIGN_OR_RETURN(Literal result, Literal::Zeros(shape));
  std::byte* out = result.mutable_data();
  const int64_t bits = shape.ElementCount() * to;
  for (int64_t bit = 0; bit < bits; ++bit) {
    const int64_t i = in_memory(bit, from);
    const int64_t o = in_memory(bit, to);
    out[o / 8] |= (array.data()[i / 8] >> (i % 8) & std::byte{1}) << (o % 8);
  }
  return result;
}

absl::StatusOr<Literal> EvaluateBroadcast(const HloInstruction& op,
                                          Values& in) {
  const IntList& sizes = in[0].shape().dimensions();
  const IntList strides = RowMajorStrides(sizes);
  const IntList& dimensions = op.Get(attr::kDimensions);
  View source = {0, IntList(op.shape().rank())};
  for (size_t d = 0; d < sizes.size(); ++d) {
    if (sizes[d] != 1) source.strides[dimensions[d]] = strides[d];
  }
  return Extract(in[0], op.shape().dimensions(), source);
}

absl::StatusOr<Literal> EvaluateConcatenate(const HloInstruction& op,
                                            Values& in) {
  const int64_t dimension = op.Get(attr::kDimensions)[0];
  XL_ASSIGN_OR_RETURN(Literal result, Literal::Zeros(op.shape()));
  View destination = View::Of(op.shape().dimensions());
  for (const Literal& part : in) {
    const IntList& sizes = part.shape().dimensions();
    CopyBox(sizes, part, View::Of(sizes), result, destination);
    destination.offset += sizes[dimension] * destination.strides[dimension];
  }
  return result;
}

absl::StatusOr<Literal> EvaluateDynamicSlice(const HloInstruction& op,
                                             Values& in) {
  const IntList& sizes = op.shape().dimensions();
  return Extract(
      in[0], sizes,
      ClampedBox(in[0].shape().dimensions(), StartIndices(in, 1), sizes));
}

absl::StatusOr<Literal> EvaluateDynamicUpdateSlice(Values& in) {
  Literal result = std::move(in[0]);
  const IntList& sizes = in[1].shape().dimensions();
  CopyBox(sizes, in[1], View::Of(sizes), result,
          ClampedBox(result.shape().dimensions(), StartIndices(in, 2), sizes));
  return result;
}

absl::StatusOr<Literal> EvaluateGather(const HloInstruction& op, Values& in) {
  XL_ASSIGN_OR_RETURN(Literal result, Literal::Zeros(op.shape()));
  const Shape& operand = in[0].shape();
  if (operand.ElementCount() == 0) return result;
  const IndexArray indices(in[1], op.Get(attr::kIndexVectorDim),
                           op.Get(attr::kStartIndexMap),
                           op.Get(attr::kOperandBatchingDims),
                           op.Get(attr::kStartIndicesBatchingDims));
  const IntList kept =
      OtherDimensions(operand.rank(), op.Get(attr::kCollapsedSliceDims),
                      op.Get(attr::kOperandBatchingDims));
  IntList slice_sizes = op.Get(attr::kSliceSizes);
  // A collapsed dimension may claim size 0, and still yields one element.
  for (int64_t& size : slice_sizes) size = std::max<int64_t>(size, 1);
  const IntList window = Pick(slice_sizes, kept);
  const IntList& offset_dims = op.Get(attr::kOffsetDims);
  const View whole = View::Of(op.shape().dimensions());
  const IntList batch_strides =
      Pick(whole.strides, OtherDimensions(op.shape().rank(), offset_dims));
  View destination = whole.Keep(offset_dims);

  IntList batch(indices.batch_sizes().size());
  IntList start(operand.rank());
  do {
    indices.GetStart(batch, start);
    destination.offset = Position(batch, batch_strides);
    CopyBox(window, in[0],
            ClampedBox(operand.dimensions(), start, slice_sizes).Keep(kept),
            result, destination);
  } while (NextIndex(indices.batch_sizes(), batch));
  return result;
}

absl::StatusOr<Literal> EvaluateIota(const HloInstruction& op) {
  XL_ASSIGN_OR_RETURN(Literal result, Literal::Zeros(op.shape()));
  const IntList& sizes = op.shape().dimensions();
  View counter = {0, IntList(sizes.size())};
  if (!sizes.empty()) counter.strides[op.Get(attr::kIotaDimension)] = 1;
  const ElementType u64(PrimitiveType::kU64);
  const ElementWriter writer(result);
  ForEachPosition(sizes, counter, View::Of(sizes), [&](int64_t i, int64_t o) {
    writer.Set(o, writer.type().Convert(u64, u64.FromInteger(i)));
  });
  return result;
}

absl::StatusOr<Literal> EvaluatePad(const HloInstruction& op, Values& in) {
  const IntList& sizes = op.shape().dimensions();
  XL_ASSIGN_OR_RETURN(Literal result,
                      Extract(in[1], sizes, {0, IntList(sizes.size())}));
  IntList box = in[0].shape().dimensions();
  View source = View::Of(box);
  View destination = View::Of(sizes);
  for (size_t d = 0; d < sizes.size(); ++d) {
    // Element i lands at low + i * step, unless negative padding cuts it off.
    const PaddingDimension& padding = op.Get(attr::kPadding)[d];
    const int64_t step = padding.interior + 1;
    const int64_t first = std::max<int64_t>(0, CeilDiv(-padding.low, step));
    box[d] = std::min(box[d], CeilDiv(sizes[d] - padding.low, step)) - first;
    if (box[d] <= 0) return result;
    source.offset += first * source.strides[d];
    destination.offset += (padding.low + first * step) * destination.strides[d];
    destination.strides[d] *= box[d] > 1 ? step : 0;
  }
  CopyBox(box, in[0], source, result, destination);
  return result;
}

absl::StatusOr<Literal> EvaluateReverse(const HloInstruction& op, Values& in) {
  const IntList& sizes = op.shape().dimensions();
  View source = View::Of(sizes);
  for (int64_t d : op.Get(attr::kDimensions)) {
    source.offset += (sizes[d] - 1) * source.strides[d];
    source.strides[d] = -source.strides[d];
  }
  return Extract(in[0], sizes, source);
}

absl::StatusOr<Literal> EvaluateShuffle(const HloInstruction& op, Values& in) {
  XL_ASSIGN_OR_RETURN(Literal result, Literal::Zeros(op.shape()));
  const IntList& sizes = op.shape().dimensions();
  const IntList strides = RowMajorStrides(sizes);
  const ElementReader reader(in[0]);
  const ElementWriter writer(result);
  IntList shifts(sizes.size());
  auto shift = op.Get(attr::kShifts).begin();
  for (const int64_t d : op.Get(attr::kDimensions))
    shifts[d] = *shift++ % sizes[d] + sizes[d];
  IntList index(sizes.size());
  do {
    int64_t source = 0;
    for (size_t d = 0; d < sizes.size(); ++d)
      source += (index[d] + shifts[d]) % sizes[d] * strides[d];
    writer.Set(Position(index, strides), reader.Get(source));
  } while (NextIndex(sizes, index));
  return result;
}

absl::StatusOr<Literal> EvaluateSlice(const HloInstruction& op, Values& in) {
  const IntList& sizes = op.shape().dimensions();
  View source = View::Of(in[0].shape().dimensions());
  for (size_t d = 0; d < sizes.size(); ++d) {
    const SliceDimension& range = op.Get(attr::kSlice)[d];
    source.offset += range.start * source.strides[d];
    source.strides[d] *= sizes[d] > 1 ? range.stride : 0;
  }
  return Extract(in[0], sizes, source);
}

}  // namespace xla_lite
