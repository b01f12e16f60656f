#include "xla_lite/passes/fusion/kernel_group.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "xla_lite/passes/fusion/outline.h"
#include "xla_lite/rewriting/edits.h"

namespace xla_lite {

namespace {

using InstructionSet = absl::flat_hash_set<const HloInstruction*>;

// Whether anything but the kernels reads the value, under any name.
bool Escapes(const HloInstruction& value, const InstructionSet& kernels) {
  return value.IsRoot() ||
         std::ranges::any_of(value.uses(), [&](const HloUse& use) {
           return use.user->opcode() == HloOpcode::kBitcast
                      ? Escapes(*use.user, kernels)
                      : !kernels.contains(use.user);
         });
}

// Appends a kernel or a name for its result, after the names that it reads.
void AddMember(HloInstruction* value, const InstructionSet& kernels,
               std::vector<HloInstruction*>& members) {
  if (!kernels.contains(ResultNamedBy(value).first) ||
      std::ranges::find(members, value) != members.end())
    return;
  for (HloInstruction* operand : value->operands())
    AddMember(operand, kernels, members);
  members.push_back(value);
}

bool IsName(const HloInstruction& value) {
  return value.opcode() == HloOpcode::kBitcast ||
         value.opcode() == HloOpcode::kGetTupleElement;
}

// Whether the value can be removed, with its names, once nothing reads them.
bool CanGo(const HloInstruction& value) {
  return !value.HasControlDependencies() && !value.HasSideEffect() &&
         std::ranges::all_of(value.uses(), [](const HloUse& use) {
           return !IsName(*use.user) || CanGo(*use.user);
         });
}

void RemoveWithNames(HloInstruction* value) {
  for (HloInstruction* name : value->Users()) RemoveWithNames(name);
  value->parent()->RemoveIfUnused(value);
}

}  // namespace

KernelResult ResultNamedBy(HloInstruction* value) {
  while (value->opcode() == HloOpcode::kBitcast) value = value->operand(0);
  const bool is_part = value->opcode() == HloOpcode::kGetTupleElement &&
                       (value->operand(0)->opcode() == HloOpcode::kFusion ||
                        value->operand(0)->opcode() == HloOpcode::kSort);
  return is_part ? KernelResult(value->operand(0), value->Get(attr::kIndex))
                 : KernelResult(value, 0);
}

bool CanBeGrouped(const HloInstruction& kernel) {
  return CanGo(kernel) &&
         (!kernel.shape().IsTuple() || IsOnlyReadByElement(kernel));
}

HloInstruction* GroupKernels(InstructionSpan kernels) {
  const InstructionSet inside(kernels.begin(), kernels.end());
  std::vector<HloInstruction*> members;
  std::vector<HloInstruction*> outputs;
  for (HloInstruction* kernel : kernels) {
    AddMember(kernel, inside, members);
    for (HloInstruction* result :
         kernel->shape().IsTuple() ? kernel->Users() : std::vector{kernel}) {
      if (!Escapes(*result, inside)) continue;
      AddMember(result, inside, members);
      outputs.push_back(result);
    }
  }
  if (outputs.empty()) return nullptr;
  HloInstruction* group = Outline(FusionKind::kCustom, members, outputs);
  ReplaceOutputs(outputs, group);
  // Names that were dead all along would keep their kernels, whose bodies the
  // group now calls.
  for (HloInstruction* kernel : kernels | std::views::reverse) {
    if (!kernel->removed()) RemoveWithNames(kernel);
  }
  return group;
}

}  // namespace xla_lite
