#include "xla_lite/ir/shape_inference/mixed_precision.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/shape_inference/shape_inference.h"

namespace xla_lite {

Shape WithFloatsAs(const Shape& shape, PrimitiveType type) {
  if (!shape.IsTuple())
    return IsFloat(shape.element_type()) ? shape.WithElementType(type) : shape;
  std::vector<Shape> elements;
  for (const Shape& element : shape.tuple_shapes())
    elements.push_back(WithFloatsAs(element, type));
  return Shape::Tuple(std::move(elements));
}

std::optional<PrimitiveType> UnmixedType(const HloInstruction& instruction) {
  using enum HloOpcode;
  // These read bits, or pass values on to code that has its own types.
  constexpr HloOpcode kStrict[] = {kBitcast,     kBitcastConvert, kCall,
                                   kConditional, kConstant,       kFusion,
                                   kWhile};
  if (std::ranges::count(kStrict, instruction.opcode()) > 0)
    return std::nullopt;
  std::vector<Shape> shapes = {instruction.shape()};
  for (const HloInstruction* operand : instruction.operands())
    shapes.push_back(operand->shape());
  std::set<PrimitiveType> types;
  for (const Shape& leaf : Shape::Tuple(shapes).Leaves()) {
    if (IsFloat(leaf.element_type())) types.insert(leaf.element_type());
  }
  for (auto type = types.rbegin(); type != types.rend(); ++type) {
    std::vector<const Shape*> operands;
    for (Shape& shape : shapes) {
      shape = WithFloatsAs(shape, *type);
      operands.push_back(&shape);
    }
    if (CheckShape(instruction.opcode(), shapes[0],
                   absl::MakeSpan(operands).subspan(1),
                   instruction.attributes(), instruction.called_computations())
            .ok())
      return *type;
  }
  return std::nullopt;
}

}  // namespace xla_lite
