#include "xla_lite/ir/module.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "xla_lite/ir/name_table.h"

namespace xla_lite {
namespace {

// All that `starts` reach, callees first. Ids are below `id_limit`.
std::vector<HloComputation*> CalleesFirst(ComputationSpan starts,
                                          int64_t id_limit) {
  struct Frame {
    HloComputation* computation;
    bool expanded;
  };
  std::vector<HloComputation*> order;
  std::vector<bool> seen(id_limit);
  std::vector<Frame> stack;
  for (size_t i = starts.size(); i-- > 0;) stack.push_back({starts[i], false});
  while (!stack.empty()) {
    const auto [computation, expanded] = stack.back();
    stack.pop_back();
    if (expanded) order.push_back(computation);
    if (seen[computation->id()]) continue;
    seen[computation->id()] = true;
    stack.push_back({computation, true});
    const std::vector<HloInstruction*> instructions =
        computation->Instructions();
    for (size_t i = instructions.size(); i-- > 0;) {
      const std::vector<HloComputation*>& callees =
          instructions[i]->called_computations();
      for (size_t j = callees.size(); j-- > 0;) {
        // A callee from another module is for the verifier to report.
        if (callees[j]->parent() == computation->parent())
          stack.push_back({callees[j], false});
      }
    }
  }
  return order;
}

}  // namespace

HloModule::HloModule(std::string name)
    : name_(std::move(name)), names_(std::make_unique<NameTable>()) {}

HloModule::~HloModule() = default;

HloComputation* HloModule::AddComputation(std::string_view name) {
  auto* computation = new HloComputation(this, next_computation_id_++, "");
  computations_.emplace_back(computation);
  computation->name_ =
      names_->Claim(name.empty() ? "computation" : name, computation);
  return computation;
}

void HloModule::RemoveComputation(HloComputation* computation) {
  for (HloInstruction* instruction : computation->Instructions())
    computation->Detach(instruction);
  names_->Release(computation->name());
  computation->removed_ = true;
}

void HloModule::ReplaceComputation(HloComputation* old,
                                   HloComputation* replacement) {
  if (old == replacement) return;
  for (HloInstruction* caller : old->Callers()) {
    for (size_t i = 0; i < caller->called_computations().size(); ++i) {
      if (caller->called_computations()[i] == old)
        caller->SetCalledComputation(static_cast<int64_t>(i), replacement);
    }
  }
  if (entry_ == old) entry_ = replacement;
  RemoveComputation(old);
}

bool HloModule::RemoveUnreachableComputations() {
  std::vector<bool> reached(next_computation_id_);
  for (const HloComputation* computation :
       CalleesFirst({entry_}, next_computation_id_))
    reached[computation->id()] = true;
  bool changed = false;
  for (HloComputation* computation : Computations()) {
    if (reached[computation->id()]) continue;
    RemoveComputation(computation);
    changed = true;
  }
  return changed;
}

std::string HloModule::FindSlip() const {
  if (!slip_.empty()) return slip_;
  for (const auto& computation : computations_) {
    if (computation->removed() ||
        computation->live_count_ == std::ssize(computation->instructions_))
      continue;
    for (const auto& gone : computation->instructions_) {
      if (!gone->removed() || (gone->uses().empty() && !gone->IsRoot()))
        continue;
      return "'" + gone->name() + "' was removed from '" + computation->name() +
             (gone->IsRoot() ? "', but is its root"
                             : "', but is an operand of '" +
                                   gone->uses()[0].user->name() + "'");
    }
  }
  return "";
}

void HloModule::FreeRemoved() {
  std::erase_if(computations_,
                [](const auto& computation) { return computation->removed(); });
  for (const auto& computation : computations_) computation->FreeRemoved();
}

std::vector<HloComputation*> HloModule::Computations() const {
  std::vector<HloComputation*> result;
  for (const auto& computation : computations_) {
    if (!computation->removed()) result.push_back(computation.get());
  }
  return result;
}

std::vector<HloComputation*> HloModule::PostOrder() const {
  return CalleesFirst(Computations(), next_computation_id_);
}

std::vector<HloComputation*> HloModule::NonFusionPostOrder() const {
  std::vector<HloComputation*> order = PostOrder();
  std::erase_if(order, [](const HloComputation* computation) {
    return computation->IsFusionBody();
  });
  return order;
}

HloComputation* HloModule::FindComputation(std::string_view name) const {
  return static_cast<HloComputation*>(names_->Find(name));
}

int64_t HloModule::InstructionCount() const {
  int64_t count = 0;
  for (const auto& computation : computations_)
    count += computation->instruction_count();
  return count;
}

}  // namespace xla_lite
