#include "xla_lite/passes/layout_assignment.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/edits.h"

namespace xla_lite {

namespace {

bool HasAllLayouts(const Shape& shape) {
  if (shape.IsArray()) return shape.rank() == 0 || shape.layout() != nullptr;
  return std::ranges::all_of(shape.tuple_shapes(), HasAllLayouts);
}

// Row-major where `shape` does not say.
Shape Completed(const Shape& shape) {
  if (HasAllLayouts(shape)) return shape;
  if (shape.IsArray()) return RowMajor(shape);
  std::vector<Shape> elements;
  for (const Shape& element : shape.tuple_shapes()) {
    elements.push_back(Completed(element));
  }
  return Shape::Tuple(std::move(elements));
}

Shape InOrder(Shape shape, IntList minor_to_major) {
  shape.set_layout({std::move(minor_to_major)});
  return shape;
}

// Whether it makes its value in any layout at the same cost.
bool IsIndifferent(const HloInstruction& value) {
  return value.opcode() == HloOpcode::kBroadcast ||
         value.opcode() == HloOpcode::kIota ||
         (value.opcode() == HloOpcode::kConstant && value.shape().IsArray());
}

ProgramShape SignatureOf(const HloComputation& computation) {
  const AttributeMap& header = computation.parent()->attributes();
  ProgramShape signature = {.result = computation.root()->shape()};
  for (const HloInstruction* parameter : computation.parameters()) {
    signature.parameters.push_back(parameter->shape());
  }
  if (computation.IsEntry() && header.Has(attr::kEntryComputationLayout)) {
    signature = header.Get(attr::kEntryComputationLayout);
  }
  const auto assign = computation.IsEntry() ? Completed : RowMajor;
  signature.result = assign(signature.result);
  for (Shape& shape : signature.parameters) shape = assign(shape);
  return signature;
}

// Decides the layouts of one computation, operands first.
class Assigner {
 public:
  explicit Assigner(HloComputation& computation)
      : computation_(computation), signature_(SignatureOf(computation)) {}

  bool Run() {
    const std::vector<HloInstruction*> order = computation_.PostOrder();
    for (const HloInstruction* instruction : order) {
      original_[instruction] = instruction->shape();
    }
    for (HloInstruction* instruction : order) {
      instruction->set_shape(Assign(*instruction));
    }
    computation_.set_root(InLayout(computation_.root(), signature_.result));
    return computation_.instruction_count() != std::ssize(order) ||
           std::ranges::any_of(order, [&](const HloInstruction* instruction) {
             const Shape& before = original_.at(instruction);
             return !HasAllLayouts(before) || before != instruction->shape();
           });
  }

 private:
  // Brings the operands into the layouts it needs, and returns its own shape.
  Shape Assign(HloInstruction& op) {
    switch (op.opcode()) {
      case HloOpcode::kParameter:
        return signature_.parameters[op.Get(attr::kParameterNumber)];
      case HloOpcode::kBroadcast:
      case HloOpcode::kConstant:
      case HloOpcode::kCopy:
      case HloOpcode::kIota:
        return Completed(op.shape());
      case HloOpcode::kAddDependency:
      case HloOpcode::kOptBarrier:
      case HloOpcode::kDomain:
        return op.operand(0)->shape();
      case HloOpcode::kGetTupleElement:
        return op.operand(0)->shape().tuple_shape(op.Get(attr::kIndex));
      case HloOpcode::kTuple: {
        std::vector<Shape> elements;
        for (const HloInstruction* operand : op.operands()) {
          elements.push_back(operand->shape());
        }
        return Shape::Tuple(std::move(elements));
      }
      case HloOpcode::kTranspose:
        return InOrder(op.shape(),
                       Pick(InversePermutation(op.Get(attr::kDimensions)),
                            op.operand(0)->shape().MinorToMajor()));
      case HloOpcode::kBitcast:
        Require(op, 0, Completed(original_.at(op.operand(0))));
        return Completed(op.shape());
      case HloOpcode::kFusion:
        for (int64_t i = 0; i < op.operand_count(); ++i) {
          Require(op, i, Completed(op.callee()->parameter(i)->shape()));
        }
        return Completed(op.callee()->root()->shape());
      default:
        break;
    }
    if (IsElementwise(op.opcode()) ||
        op.opcode() == HloOpcode::kDynamicUpdateSlice) {
      return FollowOperands(op);
    }
    const bool is_constrained = op.Has(attr::kOperandLayoutConstraints);
    for (int64_t i = 0; i < op.operand_count(); ++i) {
      Require(op, i,
              is_constrained
                  ? Completed(op.Get(attr::kOperandLayoutConstraints)[i])
                  : RowMajor(op.operand(i)->shape()));
    }
    return is_constrained ? Completed(op.shape()) : RowMajor(op.shape());
  }

  Shape FollowOperands(HloInstruction& op) {
    const int64_t rank = op.shape().rank();
    const auto leader =
        std::ranges::find_if(op.operands(), [&](const HloInstruction* operand) {
          return operand->shape().rank() == rank && !IsIndifferent(*operand);
        });
    const IntList order =
        (leader == op.operands().end() ? &op : *leader)->shape().MinorToMajor();
    for (int64_t i = 0; i < op.operand_count(); ++i) {
      const Shape& shape = op.operand(i)->shape();
      if (shape.rank() == rank && shape.MinorToMajor() != order) {
        Require(op, i, InOrder(shape, order));
      }
    }
    return InOrder(op.shape(), order);
  }

  void Require(HloInstruction& user, int64_t operand, const Shape& shape) {
    user.SetOperand(operand, InLayout(user.operand(operand), shape));
  }

  HloInstruction* InLayout(HloInstruction* value, const Shape& shape) {
    if (value->shape() == shape) return value;
    if (shape.IsTuple()) {
      if (value->opcode() != HloOpcode::kTuple || !HasOneConsumer(*value)) {
        value = AddTuple(&computation_, Unpack(value));
      }
      for (int64_t i = 0; i < shape.tuple_size(); ++i) {
        Require(*value, i, shape.tuple_shape(i));
      }
    } else if (!HasOneConsumer(*value) ||
               (!IsIndifferent(*value) &&
                value->opcode() != HloOpcode::kTranspose)) {
      return SharedCopy(value, shape);
    }
    value->set_shape(shape);
    return value;
  }

  HloInstruction* SharedCopy(HloInstruction* value, const Shape& shape) {
    std::vector<HloInstruction*>& copies = copies_[value];
    const auto found = std::ranges::find(copies, shape, &HloInstruction::shape);
    if (found != copies.end()) return *found;
    return copies.emplace_back(AddLayoutCopy(value, shape));
  }

  HloComputation& computation_;
  const ProgramShape signature_;
  absl::flat_hash_map<const HloInstruction*, Shape> original_;
  absl::flat_hash_map<const HloInstruction*, std::vector<HloInstruction*>>
      copies_;
};

}  // namespace

absl::StatusOr<bool> AssignLayouts(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation : module.NonFusionPostOrder()) {
    changed |= Assigner(*computation).Run();
  }
  return changed;
}

XLA_LITE_REGISTER_PASS(
    "layout-assignment",
    "Gives every array a layout, and copies where they clash.", AssignLayouts);

}  // namespace xla_lite
