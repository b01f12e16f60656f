#include "xla_lite/passes/fusion/outline.h"

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "xla_lite/rewriting/edits.h"

namespace xla_lite {

HloInstruction* Outline(FusionKind kind, InstructionSpan members,
                        InstructionSpan outputs, int64_t updated) {
  const HloInstruction& last = *members.back();
  HloComputation* outer = last.parent();
  HloComputation* body = outer->parent()->AddComputation(
      "fused_" + std::string(OpcodeName(last.opcode())));
  std::vector<HloInstruction*> operands;
  absl::flat_hash_map<const HloInstruction*, HloInstruction*> parameters;
  absl::flat_hash_map<const HloInstruction*, HloInstruction*> copies;
  const auto new_parameter = [&](HloInstruction* operand) {
    operands.push_back(operand);
    return body->AddParameter(operand->shape(),
                              "p" + std::to_string(body->parameter_count()));
  };
  const auto parameter_for = [&](HloInstruction* operand) {
    HloInstruction*& parameter = parameters[operand];
    if (parameter == nullptr) parameter = new_parameter(operand);
    return parameter;
  };

  for (const HloInstruction* member : members) {
    std::vector<HloInstruction*> inputs;
    for (int64_t i = 0; i < member->operand_count(); ++i) {
      HloInstruction* operand = member->operand(i);
      const bool is_target = member == &last && i < updated;
      if (is_target && member->opcode() == HloOpcode::kScatter) {
        inputs.push_back(new_parameter(
            operand));  // A scatter must be the only user of its target.
      } else if (const auto copy = copies.find(operand);
                 copy != copies.end() && !is_target) {
        inputs.push_back(copy->second);
      } else {
        inputs.push_back(parameter_for(operand));
      }
    }
    copies[member] = body->AddCopyOf(*member, inputs);
  }

  std::vector<HloInstruction*> results;
  results.reserve(outputs.size());
  for (const HloInstruction* output : outputs)
    results.push_back(copies[output]);
  body->set_root(results.size() == 1 ? results[0] : AddTuple(body, results));
  HloInstruction* fusion = outer->AddInstruction(
      HloOpcode::kFusion, body->root()->shape(), operands,
      AttributeMap().Set(attr::kFusionKind, kind), {body});
  fusion->InheritProvenance(last);
  return fusion;
}

void ReplaceOutputs(InstructionSpan outputs, HloInstruction* fusion) {
  HloComputation* computation = fusion->parent();
  for (size_t i = 0; i < outputs.size(); ++i) {
    HloInstruction* value = fusion;
    if (outputs.size() > 1) {
      value = AddGetTupleElement(fusion, static_cast<int64_t>(i));
      value->InheritProvenance(*outputs[i]);
    }
    outputs[i]->ReplaceAllUsesWith(value);
  }
  for (HloInstruction* output : outputs) computation->RemoveIfUnused(output);
}

}  // namespace xla_lite
