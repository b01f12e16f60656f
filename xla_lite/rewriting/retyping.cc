#include "xla_lite/rewriting/retyping.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/shape_inference/shape_inference.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

Shape Retyped(const Shape& shape, PrimitiveType from, PrimitiveType to) {
  if (!shape.IsTuple())
    return shape.element_type() == from ? shape.WithElementType(to) : shape;
  std::vector<Shape> elements;
  for (const Shape& element : shape.tuple_shapes())
    elements.push_back(Retyped(element, from, to));
  return Shape::Tuple(std::move(elements));
}

bool MayChangeType(const HloInstruction& op) {
  constexpr HloOpcode kOthers[] = {
      kBatchNormGrad,  kBatchNormInference, kBatchNormTraining,
      kCholesky,       kConvolution,        kDot,
      kIota,           kRaggedDot,          kTopk,
      kTriangularSolve};
  if (op.opcode() == kConvert || op.opcode() == kStochasticConvert ||
      op.Has(attr::kUnknownFields))
    return false;
  return IsElementwise(op.opcode()) || MovedOperandCount(op) > 0 ||
         std::ranges::count(kOthers, op.opcode()) > 0;
}

}  // namespace

int64_t MovedOperandCount(const HloInstruction& op) {
  switch (op.opcode()) {
    case kBroadcast:
    case kCopy:
    case kDynamicSlice:
    case kGather:
    case kReshape:
    case kReverse:
    case kShuffle:
    case kSlice:
    case kTranspose:
      return op.shape().IsArray() ? 1 : 0;
    case kDynamicUpdateSlice:
    case kPad:
      return 2;
    case kConcatenate:
      return op.operand_count();
    default:
      return 0;
  }
}

HloInstruction* ConvertLike(Builder& b, HloInstruction* x, const Shape& shape) {
  if (x == nullptr || x->shape().Compatible(shape)) return x;
  if (!shape.IsTuple()) return b.Convert(x, shape.element_type());
  std::vector<HloInstruction*> elements;
  for (int64_t i = 0; i < shape.tuple_size(); ++i)
    elements.push_back(
        ConvertLike(b, b.GetTupleElement(x, i), shape.tuple_shape(i)));
  return b.Tuple(elements);
}

HloInstruction* ComputeIn(Builder& b, const HloInstruction& op,
                          PrimitiveType from, PrimitiveType to) {
  if (!MayChangeType(op)) return nullptr;
  const Shape shape = Retyped(op.shape(), from, to);
  std::vector<Shape> shapes;
  std::vector<const Shape*> pointers;
  bool changes = !shape.Compatible(op.shape());
  for (const HloInstruction* operand : op.operands()) {
    shapes.push_back(Retyped(operand->shape(), from, to));
    changes |= !shapes.back().Compatible(operand->shape());
  }
  for (const Shape& operand : shapes) pointers.push_back(&operand);
  if (!changes ||
      !CheckShape(op.opcode(), shape, pointers, op.attributes()).ok())
    return nullptr;
  std::vector<HloInstruction*> operands;
  for (int64_t i = 0; i < op.operand_count(); ++i)
    operands.push_back(ConvertLike(b, op.operand(i), shapes[i]));
  return ConvertLike(b, b.Op(op.opcode(), shape, operands, op.attributes()),
                     op.shape());
}

std::optional<PrimitiveType> NaturalProductType(const HloInstruction& op) {
  if ((op.opcode() != kDot && op.opcode() != kConvolution) ||
      !IsPlainProduct(op))
    return std::nullopt;
  const absl::StatusOr<Shape> natural = InferShape(
      op.opcode(), {&op.operand(0)->shape(), &op.operand(1)->shape()},
      op.attributes());
  return natural.ok() ? std::optional(natural->element_type()) : std::nullopt;
}

absl::StatusOr<PrimitiveType> ArrayTypeNamed(std::string_view name) {
  const std::optional<PrimitiveType> type = PrimitiveTypeFromName(name);
  if (type && IsArrayType(*type)) return *type;
  return absl::InvalidArgumentError(
      absl::StrCat("'", name, "' is not an element type, such as f32"));
}

}  // namespace xla_lite
