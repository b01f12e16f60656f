#include "xla_lite/passes/dynamic/dynamic_padder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/dynamic/padded_operations.h"
#include "xla_lite/passes/dynamic/padded_value.h"
#include "xla_lite/rewriting/edits.h"
#include "xla_lite/rewriting/inlining.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

using enum HloOpcode;
using Values = std::vector<PaddedValue>;

// Which sizes cross the boundary of a computation, each as (leaf, dimension).
using Crossing = std::set<std::pair<size_t, int64_t>>;

void AddDeclared(const Shape& shape, Crossing& crossing) {
  const std::vector<Shape> leaves = shape.Leaves();
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) {
    for (int64_t d = 0; d < leaves[leaf].rank(); ++d) {
      if (leaves[leaf].is_dynamic_dimension(d)) crossing.emplace(leaf, d);
    }
  }
}

void AddKnown(const PaddedValue& value, Crossing& crossing) {
  for (size_t leaf = 0; leaf < value.leaves.size(); ++leaf) {
    for (int64_t d = 0; d < std::ssize(value.leaves[leaf]); ++d) {
      if (value.leaves[leaf][d] != nullptr) crossing.emplace(leaf, d);
    }
  }
}

// As (value, sizes...), or as it is if no size crosses.
absl::StatusOr<HloInstruction*> Pack(Builder& b, const PaddedValue& value,
                                     const Crossing& crossing,
                                     const HloInstruction& place) {
  Crossing needed = crossing;
  AddKnown(value, needed);
  if (needed != crossing)
    return UnsupportedAt(place,
                         "a size of this value is dynamic, and must be "
                         "declared so, as in f32[<=8]");
  if (crossing.empty()) return value.value;
  const std::vector<Shape> shapes = value.value->shape().Leaves();
  Instructions parts = {value.value};
  for (const auto& [leaf, d] : crossing) {
    HloInstruction* size = value.leaves[leaf][d];
    parts.push_back(
        size != nullptr
            ? size
            : b.IntegerScalar(PrimitiveType::kS32, shapes[leaf].dimension(d)));
  }
  return b.Finish(b.Tuple(parts));
}

absl::StatusOr<PaddedValue> Unpack(Builder& b, HloInstruction* packed,
                                   const Crossing& crossing) {
  XL_RETURN_IF_ERROR(b.status());
  PaddedValue value = PaddedValue::Whole(
      crossing.empty() ? packed : b.GetTupleElement(packed, 0));
  int64_t next = 1;
  for (const auto& [leaf, d] : crossing)
    value.leaves[leaf][d] = b.GetTupleElement(packed, next++);
  return value;
}

absl::StatusOr<PaddedValue> BuildBody(Builder& b,
                                      const HloComputation& original,
                                      const Values& arguments);

// A static form of `original`, which takes and gives packed values.
absl::StatusOr<HloComputation*> BuildCallee(const HloComputation& original,
                                            const Shape& packed,
                                            const Crossing& in,
                                            const Crossing& out) {
  Builder b(original.parent()->AddComputation(original.name()));
  XL_ASSIGN_OR_RETURN(const PaddedValue argument,
                      Unpack(b, b.Parameter(packed), in));
  XL_ASSIGN_OR_RETURN(const PaddedValue result,
                      BuildBody(b, original, {argument}));
  XL_ASSIGN_OR_RETURN(HloInstruction * root,
                      Pack(b, result, out, *original.root()));
  b.computation()->set_root(root);
  return b.computation();
}

absl::StatusOr<PaddedValue> BuildControlFlow(Builder& b,
                                             const HloInstruction& op,
                                             const Values& in) {
  Crossing out;
  AddDeclared(op.shape(), out);
  Instructions operands;
  std::vector<HloComputation*> callees;
  if (op.opcode() == kWhile) {
    AddKnown(in[0], out);
    AddDeclared(op.while_body()->root()->shape(), out);
    XL_ASSIGN_OR_RETURN(operands.emplace_back(), Pack(b, in[0], out, op));
    XL_ASSIGN_OR_RETURN(
        callees.emplace_back(),
        BuildCallee(*op.while_body(), operands[0]->shape(), out, out));
    XL_ASSIGN_OR_RETURN(
        callees.emplace_back(),
        BuildCallee(*op.while_condition(), operands[0]->shape(), out, {}));
  } else {
    for (const HloComputation* branch : op.called_computations())
      AddDeclared(branch->root()->shape(), out);
    operands.push_back(in[0].value);
    for (const HloComputation* branch : op.called_computations()) {
      const PaddedValue& argument = in[operands.size()];
      Crossing crossing;
      AddKnown(argument, crossing);
      XL_ASSIGN_OR_RETURN(operands.emplace_back(),
                          Pack(b, argument, crossing, op));
      XL_ASSIGN_OR_RETURN(
          callees.emplace_back(),
          BuildCallee(*branch, operands.back()->shape(), crossing, out));
    }
  }
  return Unpack(
      b,
      b.Op(op.opcode(), operands,
           AttributeMap(op.attributes()).Erase(attr::kSharding), callees),
      out);
}

absl::StatusOr<PaddedValue> BuildInstruction(Builder& b,
                                             const HloInstruction& op,
                                             const Values& in) {
  if (op.opcode() == kWhile || op.opcode() == kConditional)
    return BuildControlFlow(b, op, in);
  if (op.opcode() == kSetDimensionSize || op.opcode() == kDynamicReshape ||
      std::ranges::any_of(in, &PaddedValue::IsDynamic))
    return BuildPadded(b, op, in);
  if (op.opcode() == kCustomCall && !op.shape().IsStatic())
    return UnsupportedAt(
        op, "cannot run a custom call whose result has dynamic sizes");
  Instructions operands;
  for (const PaddedValue& operand : in) operands.push_back(operand.value);
  HloInstruction* copy = b.computation()->AddCopyOf(op, operands);
  copy->set_shape(AtBounds(op.shape()));
  return PaddedValue::Whole(copy);
}

absl::StatusOr<PaddedValue> BuildBody(Builder& b,
                                      const HloComputation& original,
                                      const Values& arguments) {
  absl::flat_hash_map<const HloInstruction*, PaddedValue> values;
  for (const HloInstruction* op : original.PostOrder()) {
    if (op->opcode() == kParameter) {
      values[op] = arguments[op->Get(attr::kParameterNumber)];
      continue;
    }
    Values in;
    for (const HloInstruction* operand : op->operands())
      in.push_back(values[operand]);
    const int64_t last_id = original.parent()->last_instruction_id();
    XL_ASSIGN_OR_RETURN(PaddedValue built, BuildInstruction(b, *op, in));
    if (built.value->id() > last_id) {
      built.value->InheritProvenance(*op);
      for (const HloInstruction* before : op->control_predecessors())
        built.value->AddControlPredecessor(values[before].value);
    }
    values[op] = std::move(built);
  }
  return values[original.root()];
}

// `next` is the sizes of the first leaf.
HloInstruction* WithZeroPadding(Builder& b, HloInstruction* value,
                                const RunSizes*& next) {
  if (value->shape().IsTuple()) {
    Instructions elements;
    for (int64_t i = 0; i < value->shape().tuple_size(); ++i)
      elements.push_back(WithZeroPadding(b, b.GetTupleElement(value, i), next));
    return b.Tuple(elements);
  }
  const PaddedValue array = {value, {*next++}};
  return array.IsDynamic() ? array.Masked(b, Sequence(value->shape().rank()),
                                          b.Scalar(value->element_type(), 0))
                           : value;
}

absl::StatusOr<HloComputation*> BuildEntry(const HloComputation& original) {
  Builder b(original.parent()->AddComputation(original.name()));
  Values arguments;
  for (const HloInstruction* parameter : original.parameters())
    arguments.push_back(PaddedValue::Whole(b.computation()->AddParameter(
        AtBounds(parameter->shape()), parameter->name())));
  for (int64_t i = 0; i < original.parameter_count(); ++i) {
    Crossing crossing;
    AddDeclared(original.parameter(i)->shape(), crossing);
    for (const auto& [leaf, d] : crossing) {
      HloInstruction* size =
          b.Parameter(Shape::Scalar(PrimitiveType::kS32), "size");
      const int64_t bound =
          arguments[i].value->shape().Leaves()[leaf].dimension(d);
      arguments[i].leaves[leaf][d] =
          WithInteger(b, kMinimum, WithInteger(b, kMaximum, size, 0), bound);
    }
  }
  XL_ASSIGN_OR_RETURN(PaddedValue result, BuildBody(b, original, arguments));
  if (result.IsDynamic()) {
    const RunSizes* next = result.leaves.data();
    XL_ASSIGN_OR_RETURN(result.value,
                        b.Finish(WithZeroPadding(b, result.value, next)));
  }
  Crossing crossing;
  AddDeclared(original.root()->shape(), crossing);
  XL_ASSIGN_OR_RETURN(HloInstruction * root,
                      Pack(b, result, crossing, *original.root()));
  b.computation()->set_root(root);
  return b.computation();
}

bool HasBoundedSizes(const HloModule& module) {
  bool found = false;
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* op : computation->Instructions()) {
      if (op->shape().IsUnbounded()) return false;
      found |= !op->shape().IsStatic() || op->opcode() == kSetDimensionSize ||
               op->opcode() == kDynamicReshape;
    }
  }
  return found;
}

}  // namespace

absl::StatusOr<bool> PadDynamicShapes(HloModule& module) {
  if (!HasBoundedSizes(module)) return false;
  for (const HloOpcode opcode : {kFusion, kCall})
    XL_RETURN_IF_ERROR(InlineAll(module, opcode).status());
  const bool keeps_signature =
      module.entry()->root()->shape().IsStatic() &&
      std::ranges::all_of(
          module.entry()->parameters(),
          [](const HloInstruction* x) { return x->shape().IsStatic(); });
  XL_ASSIGN_OR_RETURN(HloComputation * entry, BuildEntry(*module.entry()));
  module.set_entry(entry);
  module.RemoveUnreachableComputations();
  for (HloComputation* computation : module.Computations())
    RemoveUnusedInstructions(*computation);
  if (!keeps_signature) {
    module.mutable_attributes()
        .Erase(attr::kEntryComputationLayout)
        .Erase(attr::kInputOutputAlias)
        .Erase(attr::kAllowSpmdShardingPropagationToParameters)
        .Erase(attr::kAllowSpmdShardingPropagationToOutput);
  }
  return true;
}

XLA_LITE_REGISTER_PASS("dynamic_padder",
                       "Makes bounded dynamic shapes static, with masks.",
                       PadDynamicShapes);

}  // namespace xla_lite
