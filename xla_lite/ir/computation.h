#ifndef XLA_LITE_IR_COMPUTATION_H_
#define XLA_LITE_IR_COMPUTATION_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/instruction.h"  // IWYU pragma: export
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/shape.h"

namespace xla_lite {

class HloModule;
class NameTable;

// A function: a graph of instructions, with parameters and a root that gives
// the result. Make one with HloModule::AddComputation.
//
// A pass walks a snapshot, so it may add and remove instructions as it goes:
//
//   for (HloInstruction* instruction : computation.PostOrder()) {
//     if (instruction->removed()) continue;
//     ...
//     computation.ReplaceInstruction(instruction, simpler);
//   }
class HloComputation {
 public:
  HloComputation(const HloComputation&) = delete;
  HloComputation& operator=(const HloComputation&) = delete;
  ~HloComputation();

  HloModule* parent() const { return parent_; }
  // Both are unique in the module.
  const std::string& name() const { return name_; }
  int64_t id() const { return id_; }
  bool IsEntry() const;
  // See HloModule::RemoveComputation.
  bool removed() const { return removed_; }

  SourceLocation location() const { return location_; }
  void set_location(SourceLocation location) { location_ = location; }
  const AttributeMap& attributes() const { return attributes_; }
  AttributeMap& mutable_attributes() { return attributes_; }

  // Null until it is set.
  HloInstruction* root() const { return root_; }
  void set_root(HloInstruction* root) { root_ = root; }

  // By parameter number.
  const std::vector<HloInstruction*>& parameters() const { return parameters_; }
  HloInstruction* parameter(int64_t i) const { return parameters_[i]; }
  int64_t parameter_count() const {
    return static_cast<int64_t>(parameters_.size());
  }
  // Adds a parameter after the last one.
  HloInstruction* AddParameter(Shape shape, std::string_view name = "");
  // Removes the parameters that `remove` marks, which must be unused, and
  // renumbers the others.
  void RemoveParameters(const std::vector<bool>& remove);

  // Appends an instruction, unchecked. Its name is `name`, or else the
  // opcode's, with a `.N` suffix if that is taken.
  HloInstruction* AddInstruction(HloOpcode opcode, Shape shape,
                                 InstructionSpan operands = {},
                                 AttributeMap attributes = {},
                                 ComputationSpan called = {},
                                 std::string_view name = "");
  // Appends an instruction like `original`, which may be from another
  // computation of this module, that reads `operands`. It calls the same
  // computations, and has no control dependencies.
  HloInstruction* AddCopyOf(const HloInstruction& original,
                            InstructionSpan operands);
  void RenameInstruction(HloInstruction* instruction, std::string_view name);

  // Removes an instruction that has no uses and is neither the root nor a
  // parameter. Its control successors still follow its control predecessors.
  // The object stays readable, with removed() true and no operands, until
  // HloModule::FreeRemoved, which the pass driver calls between passes.
  void RemoveInstruction(HloInstruction* instruction);
  // Removes `instruction` if nothing needs it, and then likewise its operands.
  // Parameters, side effects and control dependencies count as needed.
  void RemoveIfUnused(HloInstruction* instruction);
  // Moves the uses and control dependencies of `old` to `replacement`, then
  // calls RemoveIfUnused(old). A replacement that was made for the purpose
  // inherits the provenance, sharding and frontend attributes that it lacks.
  void ReplaceInstruction(HloInstruction* old, HloInstruction* replacement);

  int64_t instruction_count() const { return live_count_; }
  // A snapshot, in the order of addition or of SetOrder.
  std::vector<HloInstruction*> Instructions() const;
  // A snapshot of all instructions, each after its operands and control
  // predecessors. It is Instructions() whenever that is such an order.
  std::vector<HloInstruction*> PostOrder() const;
  // `order` must hold every instruction once.
  void SetOrder(InstructionSpan order);
  // Null if there is none.
  HloInstruction* FindInstruction(std::string_view name) const;

  // The instructions that call this computation, once per call, by id.
  std::vector<HloInstruction*> Callers() const;
  // Whether it is the body of a fusion instruction.
  bool IsFusionBody() const;
  bool HasSideEffect() const;

 private:
  friend class HloInstruction;
  friend class HloModule;
  struct CallerSet;

  HloComputation(HloModule* parent, int64_t id, std::string name);
  void AddCaller(HloInstruction* caller);
  void RemoveCaller(HloInstruction* caller);
  void Detach(HloInstruction* instruction);
  void FreeRemoved();
  void Renumber();

  HloModule* parent_;
  int64_t id_;
  std::string name_;
  bool removed_ = false;
  SourceLocation location_;
  AttributeMap attributes_;
  HloInstruction* root_ = nullptr;
  std::vector<HloInstruction*> parameters_;
  std::vector<std::unique_ptr<HloInstruction>> instructions_;
  int64_t live_count_ = 0;
  std::unique_ptr<NameTable> names_;
  std::unique_ptr<CallerSet> callers_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_IR_COMPUTATION_H_
