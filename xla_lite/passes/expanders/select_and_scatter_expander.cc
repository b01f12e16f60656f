#include "xla_lite/passes/expanders/select_and_scatter_expander.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum ComparisonDirection;
using enum HloOpcode;

// Past this many windows per element, a scatter is less work.
constexpr int64_t kMostWindowsPerElement = 16;
// The position that a window selects if it holds nothing but padding.
constexpr int64_t kNowhere = -1;

// Makes the reducer on (value, position) pairs that keeps the selected one. It
// asks `select` in the order of the positions, so ties go the same way in any
// order of reduction.
absl::StatusOr<HloComputation*> MakeChooser(HloComputation& select,
                                            PrimitiveType position_type) {
  Builder b(select.parent()->AddComputation("choose"));
  HloInstruction* x = b.Parameter(select.parameter(0)->shape(), "x");
  HloInstruction* i = b.Parameter(Shape::Scalar(position_type), "i");
  HloInstruction* y = b.Parameter(select.parameter(0)->shape(), "y");
  HloInstruction* j = b.Parameter(Shape::Scalar(position_type), "j");
  HloInstruction* in_order = b.Compare(kLt, i, j);
  const PrimitiveType second_type = select.parameter(1)->element_type();
  HloInstruction* keeps_earlier =
      InlineComputation(select,
                        {b.Select(in_order, x, y),
                         b.Convert(b.Select(in_order, y, x), second_type)},
                        b.computation());
  // kNowhere is the earliest of all, and never wins.
  HloInstruction* earlier = b.Binary(kMinimum, i, j);
  keeps_earlier =
      b.And(keeps_earlier,
            b.Compare(kNe, earlier, b.IntegerSplatLike(earlier, kNowhere)));
  HloInstruction* keeps_x = b.Compare(kEq, keeps_earlier, in_order);
  b.computation()->set_root(
      b.Tuple({b.Select(keeps_x, x, y), b.Select(keeps_x, i, j)}));
  XL_RETURN_IF_ERROR(b.status());
  return b.computation();
}

// The sum over the dimensions of `shape` of the index times the weight.
HloInstruction* WeightedIndex(Builder& b, const Shape& shape, IntSpan weights,
                              int64_t offset) {
  HloInstruction* sum = nullptr;
  for (int64_t d = 0; d < shape.rank(); ++d) {
    if (shape.dimension(d) == 1) continue;
    HloInstruction* term = b.Iota(shape, d);
    if (weights[d] != 1) term = WithInteger(b, kMultiply, term, weights[d]);
    sum = sum == nullptr ? term : b.Add(sum, term);
  }
  if (sum == nullptr)
    return b.Broadcast(b.IntegerScalar(shape.element_type(), offset),
                       shape.dimensions());
  return offset == 0 ? sum : WithInteger(b, kAdd, sum, offset);
}

// Cuts the padded operand into cells of one stride each, so that window i
// starts with cell i, and covers `span` cells along each dimension.
struct Cells {
  IntList span;
  IntList grid;             // How many cells the windows touch.
  IntList split_sizes;      // Each dimension as {cell, place in the cell}.
  IntList cell_dimensions;  // Where in split_sizes the grid is.
  IntList joined_sizes;
  Padding to_operand;
  // Element i of the split form is at sum(i * weights) + offset in the operand.
  // That is garbage for padding, which to_operand cuts off.
  IntList weights;
  int64_t offset = 0;
};

Cells CutIntoCells(const Window& window, IntSpan operand_sizes,
                   IntSpan source_sizes) {
  const IntList strides = RowMajorStrides(operand_sizes);
  Cells cells;
  for (size_t d = 0; d < window.size(); ++d) {
    const WindowDimension& w = window[d];
    cells.span.push_back(
        CeilDiv((w.size - 1) * w.window_dilation + 1, w.stride));
    cells.grid.push_back(source_sizes[d] + cells.span[d] - 1);
    cells.cell_dimensions.push_back(std::ssize(cells.split_sizes));
    cells.split_sizes.push_back(cells.grid[d]);
    cells.weights.push_back(w.stride * strides[d]);
    if (w.stride > 1) {
      cells.split_sizes.push_back(w.stride);
      cells.weights.push_back(strides[d]);
    }
    cells.offset -= w.padding_low * strides[d];
    cells.joined_sizes.push_back(cells.grid[d] * w.stride);
    cells.to_operand.push_back(
        {-w.padding_low,
         operand_sizes[d] + w.padding_low - cells.joined_sizes[d]});
  }
  return cells;
}

HloInstruction* PadIfNeeded(Builder& b, HloInstruction* x,
                            HloInstruction* value, const Padding& padding) {
  return padding == Padding(padding.size()) ? x : b.Pad(x, value, padding);
}

// The operation's `scatter` computation, elementwise.
HloInstruction* Combine(Builder& b, const HloInstruction& op, HloInstruction* x,
                        HloInstruction* y, int64_t rank) {
  HloComputation* combiner = op.called_computations()[1];
  return b.Convert(
      b.Op(kMap,
           {b.Convert(x, combiner->parameter(0)->element_type()),
            b.Convert(y, combiner->parameter(1)->element_type())},
           AttributeMap().Set(attr::kDimensions, Sequence(rank)), {combiner}),
      op.element_type());
}

// Each element looks at the windows that cover its cell, in the source's order.
HloInstruction* GatherFromWindows(Builder& b, const HloInstruction& op,
                                  const Cells& cells, HloInstruction* chosen) {
  const Shape positions(chosen->element_type(), cells.split_sizes);
  HloInstruction* own =
      WeightedIndex(b, positions, cells.weights, cells.offset);
  HloInstruction* nowhere = b.IntegerScalar(chosen->element_type(), kNowhere);
  HloInstruction* initial = op.operand(2);
  HloInstruction* result = b.Broadcast(initial, cells.split_sizes);
  IntList shift(cells.span.size());
  do {
    Padding padding;
    for (size_t d = 0; d < shift.size(); ++d)
      padding.push_back({cells.span[d] - 1 - shift[d], shift[d]});
    const auto per_element = [&](HloInstruction* per_window,
                                 HloInstruction* otherwise) {
      return b.Broadcast(PadIfNeeded(b, per_window, otherwise, padding),
                         cells.split_sizes, cells.cell_dimensions);
    };
    HloInstruction* hit = b.Compare(kEq, per_element(chosen, nowhere), own);
    HloInstruction* source =
        per_element(b.Convert(op.operand(1), op.element_type()), initial);
    result =
        b.Select(hit, Combine(b, op, result, source, positions.rank()), result);
  } while (NextIndex(cells.span, shift));
  return PadIfNeeded(b, b.Reshape(result, cells.joined_sizes), initial,
                     cells.to_operand);
}

// A scatter drops the updates that go to kNowhere.
HloInstruction* Scatter(Builder& b, const HloInstruction& op,
                        HloInstruction* chosen) {
  const AttributeMap attributes =
      AttributeMap()
          .Set(attr::kInsertedWindowDims, {0})
          .Set(attr::kScatterDimsToOperandDims, {0})
          .Set(attr::kIndexVectorDim, op.shape().rank());
  HloInstruction* initial =
      b.Broadcast(op.operand(2), {op.shape().ElementCount()});
  return b.Reshape(b.Op(kScatter, {initial, chosen, op.operand(1)}, attributes,
                        {op.called_computations()[1]}),
                   op.shape().dimensions());
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  if (op.opcode() != kSelectAndScatter) return nullptr;
  const IntList& sizes = op.shape().dimensions();
  const Shape& source = op.operand(1)->shape();
  if (IsEmptyArray(op.shape()) || IsEmptyArray(source))
    return b.Broadcast(op.operand(2), sizes);

  // The position that each window selects.
  const Window& window = op.Get(attr::kWindow);
  const Shape positions(op.shape().ElementCount() <= INT32_MAX
                            ? PrimitiveType::kS32
                            : PrimitiveType::kS64,
                        sizes);
  HloComputation& select = *op.called_computations()[0];
  const PrimitiveType compared = select.parameter(0)->element_type();
  XL_ASSIGN_OR_RETURN(HloComputation * chooser,
                      MakeChooser(select, positions.element_type()));
  HloInstruction* choices =
      b.Op(kReduceWindow,
           {b.Convert(op.operand(0), compared),
            WeightedIndex(b, positions, RowMajorStrides(sizes), 0),
            b.Scalar(compared, 0),
            b.IntegerScalar(positions.element_type(), kNowhere)},
           AttributeMap().Set(attr::kWindow, window), {chooser});
  XL_ASSIGN_OR_RETURN(HloInstruction * chosen,
                      b.Finish(b.GetTupleElement(choices, 1)));

  const Cells cells = CutIntoCells(window, sizes, source.dimensions());
  const bool has_holes = std::ranges::any_of(
      window, [](const WindowDimension& w) { return w.base_dilation > 1; });
  // Strides or padding far beyond the operand make cells that are mostly cut
  // off.
  const bool mostly_padding =
      Product(cells.joined_sizes) / kMostWindowsPerElement >
      op.shape().ElementCount();
  if (has_holes || mostly_padding ||
      Product(cells.span) > kMostWindowsPerElement)
    return Scatter(b, op, chosen);
  return GatherFromWindows(b, op, cells, chosen);
}

}  // namespace

absl::StatusOr<bool> ExpandSelectAndScatter(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS(
    "select_and_scatter_expander",
    "Rewrites select-and-scatter as a reduce-window and selects.",
    ExpandSelectAndScatter);

}  // namespace xla_lite
