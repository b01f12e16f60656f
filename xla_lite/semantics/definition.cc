#include "xla_lite/semantics/definition.h"

#include <memory>
#include <vector>

#include "xla_lite/ir/status_macros.h"

namespace xla_lite {

absl::StatusOr<std::unique_ptr<HloModule>> DefinitionAsModule(
    const HloInstruction& op, Definition definition) {
  auto module = std::make_unique<HloModule>(op.name());
  Builder b(module->AddComputation(op.name()));
  module->set_entry(b.computation());
  std::vector<HloInstruction*> parameters;
  for (const HloInstruction* operand : op.operands())
    parameters.push_back(b.Parameter(operand->shape()));
  XL_ASSIGN_OR_RETURN(HloInstruction * root, definition(op, parameters, b));
  b.computation()->set_root(root);
  return module;
}

}  // namespace xla_lite
