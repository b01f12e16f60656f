#include "xla_lite/passes/layout_normalization.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/layout_details.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/bit_patterns.h"
#include "xla_lite/rewriting/edits.h"
#include "xla_lite/semantics/call_layouts.h"
#include "xla_lite/semantics/definition.h"
#include "xla_lite/semantics/library_calls/library_calls.h"

namespace xla_lite {

namespace {

bool IsNormal(const Shape& shape) {
  if (shape.IsTuple())
    return std::ranges::all_of(shape.tuple_shapes(), IsNormal);
  return shape.layout() == nullptr ||
         (shape.layout()->IsRowMajor() && shape.layout()->details == nullptr);
}

Shape Normalized(const Shape& shape) {
  return IsNormal(shape) ? shape : RowMajor(shape);
}

IntList MajorToMinor(const Shape& shape) {
  IntList order = shape.MinorToMajor();
  std::ranges::reverse(order);
  return order;
}

// `bitcast-convert` knows neither pred, nor complex types, nor that a narrow
// type fills a byte. This is the plain type with the same bytes as `type`.
PrimitiveType StorageType(PrimitiveType type) {
  return BitWidth(type) < 8 ? PrimitiveType::kU8 : ComponentType(type);
}

// The bytes of `x`, which has the element type `type`, as its storage type.
HloInstruction* ToStorage(Builder& b, HloInstruction* x, PrimitiveType type,
                          int64_t count) {
  if (IsComplex(type)) {
    x = b.Reshape(x, {count, 1});
    return b.Concatenate(
        {b.Unary(HloOpcode::kReal, x), b.Unary(HloOpcode::kImag, x)}, 1);
  }
  if (BitWidth(type) >= 8) return x;
  if (type != PrimitiveType::kPred) x = ToBits(b, x);
  return b.Convert(x, PrimitiveType::kU8);
}

HloInstruction* FromStorage(Builder& b, HloInstruction* x, PrimitiveType type,
                            int64_t count) {
  if (IsComplex(type)) {
    x = b.Reshape(x, {count, 2});
    return b.Binary(HloOpcode::kComplex, b.SliceInDimension(x, 1, {0, 1}),
                    b.SliceInDimension(x, 1, {1, 2}));
  }
  if (BitWidth(type) >= 8) return x;
  return FromBits(b, x, type);
}

// The bytes of `x` as elements of the type of `to`, in any dimensions.
HloInstruction* Reinterpret(Builder& b, HloInstruction* x, const Shape& from,
                            const Shape& to) {
  if (from.element_type() == to.element_type()) return x;
  const PrimitiveType source = StorageType(from.element_type());
  const PrimitiveType target = StorageType(to.element_type());
  x = ToStorage(b, x, from.element_type(), from.ElementCount());
  if (ByteWidth(target) > ByteWidth(source)) {
    x = b.Reshape(x, {to.ByteSize() / ByteWidth(target),
                      ByteWidth(target) / ByteWidth(source)});
  }
  if (source != target) x = b.BitcastConvert(x, target);
  return FromStorage(b, x, to.element_type(), to.ElementCount());
}

// `from` is the shape of the operand as the input had it.
absl::StatusOr<HloInstruction*> ExpandBitcast(const HloInstruction& bitcast,
                                              const Shape& from) {
  const Shape& to = bitcast.shape();
  if (from == to) return bitcast.operand(0);
  if (!IsDense(from) || !IsDense(to) || from.ByteSize() != to.ByteSize()) {
    return UnsupportedAt(
        bitcast, absl::StrCat("cannot express a bitcast from ", from.ToString(),
                              " to ", to.ToString(), " without layouts"));
  }
  Builder b(bitcast);
  HloInstruction* x = b.Transpose(bitcast.operand(0), MajorToMinor(from));
  x = Reinterpret(b, x, from, to);
  x = b.Reshape(x, Pick(to.dimensions(), MajorToMinor(to)));
  return b.Finish(b.Transpose(x, InversePermutation(MajorToMinor(to))));
}

absl::StatusOr<bool> DropConstraints(HloComputation& computation) {
  bool changed = false;
  for (HloInstruction* call : computation.PostOrder()) {
    if (!call->Has(attr::kOperandLayoutConstraints)) continue;
    if (IsLibraryCall(*call)) {
      // One that is valid means the same under any layout.
      XL_RETURN_IF_ERROR(DefinitionAsModule(*call, BuildLibraryCall).status());
      call->mutable_attributes().Erase(attr::kOperandLayoutConstraints);
      changed = true;
    } else if (AsksForOtherLayouts(*call)) {
      Builder b(*call);
      XL_ASSIGN_OR_RETURN(HloInstruction * value,
                          BuildRowMajorCall(*call, call->operands(), b));
      // A bitcast that reads it must find the old layout.
      computation.ReplaceInstruction(
          call,
          computation.AddInstruction(HloOpcode::kCopy, call->shape(), {value}));
      if (!call->removed()) computation.RemoveInstruction(call);
      changed = true;
    }
  }
  return changed;
}

bool DropNeedlessOrder(HloComputation& computation) {
  const std::vector<HloInstruction*> instructions = computation.Instructions();
  if (std::ranges::none_of(instructions,
                           &HloInstruction::HasControlDependencies) ||
      computation.HasSideEffect()) {
    return false;
  }
  for (HloInstruction* instruction : instructions) {
    instruction->DropControlDependencies();
  }
  return true;
}

absl::StatusOr<bool> RemoveLayoutOperations(HloComputation& computation) {
  // Replacing an operand may change the layout that a bitcast sees.
  std::vector<std::pair<HloInstruction*, Shape>> work;
  for (HloInstruction* instruction : computation.PostOrder()) {
    if (instruction->opcode() == HloOpcode::kBitcast ||
        instruction->opcode() == HloOpcode::kCopy) {
      work.emplace_back(instruction, instruction->operand(0)->shape());
    }
  }
  for (const auto& [instruction, from] : work) {
    if (instruction->removed()) continue;
    HloInstruction* replacement = instruction->operand(0);
    if (instruction->opcode() == HloOpcode::kBitcast) {
      XL_ASSIGN_OR_RETURN(replacement, ExpandBitcast(*instruction, from));
    }
    computation.ReplaceInstruction(instruction, replacement);
  }
  return !work.empty();
}

bool MakeRowMajor(HloComputation& computation) {
  bool changed = false;
  for (HloInstruction* instruction : computation.Instructions()) {
    if (IsNormal(instruction->shape())) continue;
    instruction->set_shape(Normalized(instruction->shape()));
    changed = true;
  }
  return changed;
}

bool NormalizeHeader(HloModule& module) {
  bool changed = module.is_scheduled();
  module.mutable_attributes().Erase(attr::kIsScheduled);
  if (!module.attributes().Has(attr::kEntryComputationLayout)) return changed;
  ProgramShape signature =
      module.attributes().Get(attr::kEntryComputationLayout);
  changed |= !IsNormal(signature.result) ||
             !std::ranges::all_of(signature.parameters, IsNormal);
  signature.result = Normalized(signature.result);
  for (Shape& shape : signature.parameters) shape = Normalized(shape);
  module.mutable_attributes().Set(attr::kEntryComputationLayout, signature);
  return changed;
}

}  // namespace

absl::StatusOr<bool> NormalizeLayouts(HloModule& module) {
  bool changed = NormalizeHeader(module);
  for (HloComputation* computation : module.Computations()) {
    changed |= DropNeedlessOrder(*computation);
    XL_ASSIGN_OR_RETURN(const bool freed, DropConstraints(*computation));
    XL_ASSIGN_OR_RETURN(const bool removed,
                        RemoveLayoutOperations(*computation));
    changed |= MakeRowMajor(*computation) || freed || removed;
  }
  if (changed) module.RemoveUnreachableComputations();
  return changed;
}

XLA_LITE_REGISTER_PASS(
    "layout-normalization",
    "Makes all arrays row-major, without bitcasts or copies.",
    NormalizeLayouts);

}  // namespace xla_lite
