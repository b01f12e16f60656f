#include "tools/reduce/draft.h"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "service/load.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/rewriting/edits.h"

namespace xla_lite::reduce {

namespace {

Shape Signature(const HloComputation& computation) {
  std::vector<Shape> shapes = {computation.root()->shape()};
  for (const HloInstruction* parameter : computation.parameters()) {
    shapes.push_back(parameter->shape());
  }
  return Shape::Tuple(std::move(shapes));
}

// Null if `shape` has no such part.
const Shape* FindSubshape(const Shape& shape, IntSpan index) {
  const Shape* part = &shape;
  for (int64_t i : index) {
    if (i >= part->tuple_size()) return nullptr;
    part = &part->tuple_shape(i);
  }
  return part;
}

template <typename T>
void EraseMarked(std::vector<T>& values, const std::vector<bool>& marked) {
  std::vector<T> kept;
  for (size_t i = 0; i < values.size(); ++i) {
    if (!marked[i]) kept.push_back(std::move(values[i]));
  }
  values = std::move(kept);
}

}  // namespace

Draft::Draft(const Case& original)
    : case_{CloneModule(*original.module), original.arguments},
      old_parameters_(module().entry()->parameters()),
      old_signature_(Signature(*module().entry())) {
  for (const HloComputation* computation : module().Computations()) {
    for (const HloInstruction* instruction : computation->Instructions()) {
      if (IsDead(*instruction)) spared_.insert(instruction);
    }
  }
}

HloInstruction* Draft::AddInput(const Shape& shape, const std::string& name,
                                Literal value) {
  if (case_.arguments) case_.arguments->push_back(std::move(value));
  return module().entry()->AddParameter(shape, name);
}

void Draft::SetResults() {
  if (results_.empty()) return;
  std::set<const HloInstruction*> read;
  for (const HloInstruction* result : results_) {
    read.insert(result->operands().begin(), result->operands().end());
  }
  std::erase_if(results_,
                [&](HloInstruction* result) { return read.contains(result); });
  HloComputation* entry = module().entry();
  entry->set_root(results_.size() == 1 ? results_[0]
                                       : AddTuple(entry, results_));
}

bool Draft::IsGarbage(const HloInstruction& instruction) const {
  return IsDead(instruction) && !spared_.contains(&instruction);
}

void Draft::RemoveGarbage(HloComputation& computation) {
  const std::vector<HloInstruction*> order = computation.PostOrder();
  if (module().is_scheduled()) computation.SetOrder(order);
  for (HloInstruction* instruction : std::views::reverse(order)) {
    if (IsGarbage(*instruction) &&
        instruction->opcode() != HloOpcode::kParameter) {
      computation.RemoveInstruction(instruction);
    }
  }
}

void Draft::RemoveUnusedParameters(HloComputation& computation) {
  const std::vector<HloInstruction*> callers = computation.Callers();
  for (const HloInstruction* caller : callers) {
    if (caller->opcode() != HloOpcode::kCall &&
        caller->opcode() != HloOpcode::kFusion) {
      return;
    }
  }
  std::vector<bool> unused;
  for (const HloInstruction* parameter : computation.parameters()) {
    unused.push_back(IsGarbage(*parameter));
  }
  computation.RemoveParameters(unused);
  for (HloInstruction* caller : callers) {
    std::vector<HloInstruction*> operands = caller->operands();
    EraseMarked(operands, unused);
    caller->SetOperands(operands);
  }
  if (computation.IsEntry() && case_.arguments) {
    EraseMarked(*case_.arguments, unused);
  }
}

void Draft::UpdateHeader() {
  const HloComputation& entry = *module().entry();
  if (entry.parameters() == old_parameters_ &&
      Signature(entry) == old_signature_) {
    return;
  }
  AttributeMap& header = module().mutable_attributes();
  std::vector<InputOutputAlias> aliases;
  for (InputOutputAlias alias : header.Get(attr::kInputOutputAlias)) {
    const HloInstruction& parameter = *old_parameters_[alias.parameter];
    const Shape* output =
        FindSubshape(entry.root()->shape(), alias.output_index);
    if (parameter.removed() || output == nullptr ||
        *output != parameter.shape().Subshape(alias.parameter_index)) {
      continue;
    }
    alias.parameter = parameter.Get(attr::kParameterNumber);
    aliases.push_back(std::move(alias));
  }
  header.Set(attr::kInputOutputAlias, std::move(aliases))
      .Erase(attr::kBufferDonor)
      .Erase(attr::kEntryComputationLayout)
      .Erase(attr::kAllowSpmdShardingPropagationToParameters)
      .Erase(attr::kAllowSpmdShardingPropagationToOutput);
}

absl::StatusOr<Case> Draft::Finish(const std::string& path) && {
  SetResults();
  for (HloComputation* computation : module().PostOrder()) {
    RemoveGarbage(*computation);
    RemoveUnusedParameters(*computation);
  }
  module().RemoveUnreachableComputations();
  UpdateHeader();
  XL_ASSIGN_OR_RETURN(case_.module,
                      LoadModuleFromText(CaseText(module()), path));
  return std::move(case_);
}

}  // namespace xla_lite::reduce
