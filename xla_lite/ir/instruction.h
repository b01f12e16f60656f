#ifndef XLA_LITE_IR_INSTRUCTION_H_
#define XLA_LITE_IR_INSTRUCTION_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/types/span.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attributes.h"  // IWYU pragma: export
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

class HloComputation;
class HloInstruction;

using InstructionSpan = absl::Span<HloInstruction* const>;
using ComputationSpan = absl::Span<HloComputation* const>;

// A place in a module's text, counted from 1. Line 0 means unknown.
struct SourceLocation {
  int line = 0;
  int column = 0;
};

// One operand slot of one instruction.
struct HloUse {
  HloInstruction* user;
  int64_t operand_index;
};

// A node of a computation's graph: an opcode, a shape, operands, called
// computations and attributes. Make one with Builder, which infers the shape,
// or with HloComputation::AddInstruction.
//
//   if (instruction.opcode() == HloOpcode::kTranspose) {
//     const IntList& permutation = instruction.Get(attr::kDimensions);
//   }
//
// Changing an operand takes constant time. Nothing here checks shapes: that is
// the verifier's job.
class HloInstruction {
 public:
  HloInstruction(const HloInstruction&) = delete;
  HloInstruction& operator=(const HloInstruction&) = delete;
  ~HloInstruction();

  HloOpcode opcode() const { return opcode_; }
  const Shape& shape() const { return shape_; }
  void set_shape(Shape shape) { shape_ = std::move(shape); }
  PrimitiveType element_type() const { return shape_.element_type(); }

  HloComputation* parent() const { return parent_; }
  // Unique in its computation.
  const std::string& name() const { return name_; }
  // Unique in its module, and larger for instructions made later. Sort by it,
  // never by address.
  int64_t id() const { return id_; }
  bool IsRoot() const;
  // See HloComputation::RemoveInstruction.
  bool removed() const { return removed_; }

  SourceLocation location() const { return location_; }
  void set_location(SourceLocation location) { location_ = location; }
  // Takes over the location and the metadata of `origin`, where it has none.
  void InheritProvenance(const HloInstruction& origin);

  const std::vector<HloInstruction*>& operands() const { return operands_; }
  HloInstruction* operand(int64_t i) const { return operands_[i]; }
  int64_t operand_count() const {
    return static_cast<int64_t>(operands_.size());
  }
  void SetOperand(int64_t i, HloInstruction* operand);
  void SetOperands(InstructionSpan operands);
  void AppendOperand(HloInstruction* operand);

  // In an order that is arbitrary but the same on every run. Being the root is
  // not a use.
  const std::vector<HloUse>& uses() const { return uses_; }
  // The distinct users, by id.
  std::vector<HloInstruction*> Users() const;
  // The only user, or null if there are none or several, or this is the root.
  HloInstruction* SoleUser() const;
  // Points all users but `replacement` itself at `replacement`, and makes it
  // the root if this is.
  void ReplaceAllUsesWith(HloInstruction* replacement);

  // while: {body, condition}. select-and-scatter: {select, scatter}.
  // conditional: the branches, or {true, false} when it selects by a pred.
  const std::vector<HloComputation*>& called_computations() const {
    return called_;
  }
  void SetCalledComputation(int64_t i, HloComputation* computation);
  void SetCalledComputations(ComputationSpan computations);
  // The one computation of a call, fusion, reduce, scatter, sort and so on.
  HloComputation* callee() const { return called_[0]; }
  HloComputation* while_body() const { return called_[0]; }
  HloComputation* while_condition() const { return called_[1]; }

  const AttributeMap& attributes() const { return attributes_; }
  AttributeMap& mutable_attributes() { return attributes_; }
  bool Has(const AttributeId& id) const { return attributes_.Has(id); }
  template <typename T>
  const T& Get(const AttributeKey<T>& key) const {
    return attributes_.Get(key);
  }
  template <typename T>
  void Set(const AttributeKey<T>& key, std::type_identity_t<T> value) {
    attributes_.Set(key, std::move(value));
  }

  // The value of one of its frontend attributes, or null.
  const std::string* FindFrontendAttribute(std::string_view key) const;

  // Instructions of the same computation that must run before, or after, this.
  const std::vector<HloInstruction*>& control_predecessors() const {
    return control_predecessors_;
  }
  const std::vector<HloInstruction*>& control_successors() const {
    return control_successors_;
  }
  bool HasControlDependencies() const {
    return !control_predecessors_.empty() || !control_successors_.empty();
  }
  void AddControlPredecessor(HloInstruction* predecessor);
  void DropControlDependencies();

  // Whether running it does more than compute its value, directly or in a
  // computation that it calls.
  bool HasSideEffect() const;

 private:
  friend class HloComputation;

  HloInstruction(HloOpcode opcode, Shape shape, AttributeMap attributes);
  bool HasOwnSideEffect() const;
  // Whether `other` is null, which is noted as a slip. It was to be this one's
  // `role`.
  bool IsMissing(const HloInstruction* other, const char* role) const;
  void LinkOperand(int64_t i);
  void UnlinkOperand(int64_t i);

  HloOpcode opcode_;
  bool removed_ = false;
  SourceLocation location_;
  int64_t id_ = 0;
  int64_t position_ = 0;  // In the parent's list.
  HloComputation* parent_ = nullptr;
  std::string name_;
  Shape shape_;
  AttributeMap attributes_;
  std::vector<HloInstruction*> operands_;
  IntList use_positions_;  // Where each operand's uses_ lists this instruction.
  std::vector<HloUse> uses_;
  std::vector<HloComputation*> called_;
  std::vector<HloInstruction*> control_predecessors_;
  std::vector<HloInstruction*> control_successors_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_IR_INSTRUCTION_H_
