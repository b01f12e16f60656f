#include "xla_lite/semantics/call_layouts.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/layout_details.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite {
namespace {

bool IsRowMajor(const Shape& shape) {
  return std::ranges::all_of(shape.Leaves(), [](const Shape& leaf) {
    return leaf.layout() == nullptr ||
           (leaf.layout()->IsRowMajor() && leaf.layout()->details == nullptr);
  });
}

// Between a value and the array of its dimensions that has the bytes of
// `layout`.
HloInstruction* Relayout(Builder& b, HloInstruction* x, const Shape& layout,
                         bool to_memory) {
  if (x == nullptr || IsRowMajor(layout)) return x;
  if (layout.IsTuple()) {
    std::vector<HloInstruction*> elements;
    for (const Shape& element : layout.tuple_shapes())
      elements.push_back(Relayout(b, b.GetTupleElement(x, std::ssize(elements)),
                                  element, to_memory));
    return b.Tuple(elements);
  }
  IntList order = layout.MinorToMajor();
  std::ranges::reverse(order);
  if (to_memory) return b.Reshape(b.Transpose(x, order), layout.dimensions());
  return b.Transpose(b.Reshape(x, Pick(layout.dimensions(), order)),
                     InversePermutation(order));
}

}  // namespace

bool IsDense(const Shape& shape) {
  if (!shape.IsArray()) return false;
  if (shape.layout() == nullptr || shape.layout()->details == nullptr) {
    return true;
  }
  const LayoutDetails& details = *shape.layout()->details;
  return details.tiles.empty() && details.levels.empty() &&
         details.element_size_in_bits == 0;
}

bool AsksForOtherLayouts(const HloInstruction& op) {
  // An annotation gives its operand's value, in whatever layout.
  return op.Has(attr::kOperandLayoutConstraints) &&
         !IsPlacementAnnotation(op) &&
         !(IsRowMajor(op.shape()) &&
           std::ranges::all_of(op.Get(attr::kOperandLayoutConstraints),
                               IsRowMajor));
}

absl::StatusOr<HloInstruction*> BuildRowMajorCall(const HloInstruction& call,
                                                  InstructionSpan operands,
                                                  Builder& b) {
  const std::vector<Shape>& layouts = call.Get(attr::kOperandLayoutConstraints);
  for (const Shape& leaf :
       Shape::Tuple({Shape::Tuple(layouts), call.shape()}).Leaves()) {
    if (leaf.IsArray() && !IsDense(leaf)) {
      return UnsupportedAt(
          call,
          "cannot give a custom call the tiled, sparse or packed layout of " +
              leaf.ToString());
    }
  }
  std::vector<HloInstruction*> laid_out;
  for (const Shape& layout : layouts)
    laid_out.push_back(Relayout(b, operands[laid_out.size()], layout, true));
  AttributeMap attributes = call.attributes();
  attributes.Erase(attr::kOperandLayoutConstraints);
  HloInstruction* plain =
      b.Op(HloOpcode::kCustomCall, call.shape().WithoutLayouts(), laid_out,
           std::move(attributes), call.called_computations());
  return b.Finish(Relayout(b, plain, call.shape(), false));
}

}  // namespace xla_lite
