#include "xla_lite/semantics/rng_counter.h"

#include <utility>

#include "xla_lite/ir/attribute_definition.h"
#include "xla_lite/ir/carried_attributes.h"

namespace xla_lite {

namespace {

// Text and protos have no spelling for it, so no user's parameter has it.
constinit const AttributeKey<bool> kIsRngCounter =
    DefineAttribute<bool>("is_rng_counter");

}  // namespace

bool UsesRngCounter(const HloModule& module) {
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* instruction : computation->Instructions()) {
      if (instruction->opcode() == HloOpcode::kRng ||
          instruction->opcode() == HloOpcode::kRngGetAndUpdateState)
        return true;
    }
  }
  return false;
}

bool AddRngCounterParameter(HloModule& module) {
  if (!UsesRngCounter(module)) return false;
  const Shape counter = Shape::Scalar(PrimitiveType::kU64);
  module.entry()
      ->AddParameter(counter, "rng_counter")
      ->Set(kIsRngCounter, true);
  AttributeMap& attributes = module.mutable_attributes();
  if (attributes.Has(attr::kEntryComputationLayout)) {
    ProgramShape layout = attributes.Get(attr::kEntryComputationLayout);
    layout.parameters.push_back(counter);
    attributes.Set(attr::kEntryComputationLayout, std::move(layout));
  }
  attributes.Erase(attr::kAllowSpmdShardingPropagationToParameters);
  return true;
}

HloInstruction* RngCounterParameter(const HloModule& module) {
  const auto& parameters = module.entry()->parameters();
  return !parameters.empty() && parameters.back()->Get(kIsRngCounter)
             ? parameters.back()
             : nullptr;
}

}  // namespace xla_lite
