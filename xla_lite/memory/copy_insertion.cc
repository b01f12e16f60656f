#include "xla_lite/memory/copy_insertion.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "verifier/verifier.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/memory/instruction_order.h"
#include "xla_lite/memory/use_editor.h"
#include "xla_lite/memory/value_graph.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/flatten_call_graph.h"
#include "xla_lite/passes/layout_assignment.h"

namespace xla_lite {

namespace {

using ContractMap = absl::flat_hash_map<const HloComputation*, Contract>;
using Use = ValueGraph::Use;
using Value = ValueGraph::Value;

// Makes one computation keep its contract, and draws up those of its callees.
// Callers go first, so each computation is a problem on straight-line code, in
// which a while is one more instruction that works in place.
//
// A run is a value and the in-place updates that follow from it. Once the runs
// are sound, each is in one buffer.
class CopyInserter {
 public:
  CopyInserter(HloComputation& computation, const Contract& contract,
               const PassageMap& passages, const MemoryOptions& options)
      : contract_(contract),
        passages_(passages),
        options_(options),
        graph_(computation, passages, &choices_) {}

  // Returns whether the computation changed.
  bool Run(bool reorder, ContractMap& callees) {
    Apply(&CopyInserter::SeparateResults);
    if (reorder && Reorder(graph_, contract_)) Refresh();
    Apply(&CopyInserter::SaveOldState);
    Apply(&CopyInserter::ProtectOverwritten);
    // The last copies go at the end, and change nothing for the callees.
    UseEditor editor(graph_);
    BringResultsHome(editor);
    DrawUpContracts(callees);
    return editor.Commit() || changed_;
  }

 private:
  void Refresh() {
    graph_ = ValueGraph(*graph_.computation, passages_, &choices_);
    stale_ = false;
  }

  void Apply(void (CopyInserter::*phase)(UseEditor&)) {
    UseEditor editor(graph_);
    (this->*phase)(editor);
    const bool edited = editor.Commit();
    changed_ |= edited;
    if (edited || stale_) Refresh();
  }

  // Makes `value` start a run of its own.
  void Detach(const Value& value, UseEditor& editor) {
    if (value.optional) {
      choices_[{graph_.order[value.step], value.output}] = -1;
      stale_ = true;
    } else {
      editor.Redirect(value.target, editor.Duplicate(value.target));
    }
  }

  // Whether the root leaf's run starts in its home.
  bool StaysHome(int64_t leaf) const {
    const int64_t value = graph_.root_values[leaf];
    const int64_t home = contract_.homes[leaf];
    return value >= 0 && home >= 0 &&
           graph_.Origin(value) == graph_.parameter_values[home];
  }

  // The copies that no order can avoid: a result's run may share no value with
  // another's, and start at no constant and no parameter but its home.
  void SeparateResults(UseEditor& editor) {
    std::vector<bool> claimed(graph_.values.size());
    for (int64_t leaf = 0; leaf < std::ssize(contract_.homes); ++leaf) {
      if (!StaysHome(leaf)) continue;
      for (int64_t value = graph_.root_values[leaf]; value >= 0;
           value = graph_.values[value].previous) {
        claimed[value] = true;
      }
    }
    const auto is_free = [&](int64_t value) {
      return !claimed[value] && graph_.values[value].parameter < 0 &&
             !graph_.values[value].constant;
    };
    for (int64_t leaf = 0; leaf < std::ssize(contract_.homes); ++leaf) {
      int64_t value = graph_.root_values[leaf];
      if (value < 0 || contract_.homes[leaf] == Contract::kAnywhere ||
          StaysHome(leaf)) {
        continue;
      }
      if (!is_free(value)) {
        const Use use = {graph_.end(), 0, leaf};
        editor.Redirect(use, editor.Duplicate(use));
        continue;
      }
      for (; value >= 0; value = graph_.values[value].previous) {
        claimed[value] = true;
        const int64_t previous = graph_.values[value].previous;
        if (previous >= 0 && !is_free(previous)) {
          Detach(graph_.values[value], editor);
          break;
        }
      }
    }
  }

  // Where state is read after its update, the late readers get a copy. Updating
  // the copy instead would take a second one to bring the result home.
  void SaveOldState(UseEditor& editor) {
    for (int64_t leaf = 0; leaf < std::ssize(contract_.homes); ++leaf) {
      if (!StaysHome(leaf)) continue;
      for (const Value* value = &graph_.values[graph_.root_values[leaf]];
           value->previous >= 0; value = &graph_.values[value->previous]) {
        const std::vector<Use>& uses = graph_.values[value->previous].uses;
        auto use = uses.begin();
        while (use->step < value->step) ++use;
        const Use source = *use;
        HloInstruction* saved = nullptr;
        for (; use != uses.end(); ++use) {
          if (value->optional ? use->step == value->step
                              : *use == value->target) {
            continue;
          }
          if (saved == nullptr) saved = editor.Duplicate(source);
          editor.Redirect(*use, saved);
        }
      }
    }
  }

  // An update may overwrite only a writable value that nothing else still
  // needs.
  void ProtectOverwritten(UseEditor& editor) {
    std::vector<bool> overwritten(graph_.values.size());
    for (const Value& value : graph_.values) {
      if (value.previous < 0) continue;
      const Value& old = graph_.values[value.previous];
      if (!overwritten[value.previous] &&
          graph_.IsWritable(value.previous, contract_) &&
          old.last_use == value.step &&
          (value.optional || old.last_read < value.step)) {
        overwritten[value.previous] = true;
      } else {
        Detach(value, editor);
      }
    }
  }

  // Whether `first`, which starts a run, can be made in the memory of `last`,
  // which ends one. A conditional or call is asked to do so.
  bool TakeOver(int64_t first, int64_t last) {
    Value& value = graph_.values[first];
    const Value& old = graph_.values[last];
    if (old.last_use != value.step) return old.last_use < value.step;
    if (old.step == value.step) return false;
    const HloInstruction& instruction = *graph_.order[value.step];
    if (IsControlFlow(instruction)) {
      if (!graph_.MayHandOver(value.step, last)) return false;
      value.previous = last;
      return true;
    }
    for (auto use = old.uses.rbegin();
         use != old.uses.rend() && use->step == value.step; ++use) {
      if (!MayReuse(options_, instruction, use->operand, value.output)) {
        return false;
      }
    }
    return true;
  }

  // A result that starts anew is made in its home if that is vacant by then,
  // and else copied there at the end.
  void BringResultsHome(UseEditor& editor) {
    IntList ends(graph_.values.size());
    for (int64_t value = 0; value < std::ssize(ends); ++value) {
      ends[graph_.Origin(value)] = value;
    }
    for (int64_t leaf = 0; leaf < std::ssize(contract_.homes); ++leaf) {
      const int64_t value = graph_.root_values[leaf];
      const int64_t home = contract_.homes[leaf];
      if (value < 0 || home < 0 || StaysHome(leaf) ||
          TakeOver(graph_.Origin(value), ends[graph_.parameter_values[home]])) {
        continue;
      }
      const Use use = {graph_.end(), 0, leaf};
      editor.Redirect(use, editor.Duplicate(use));
    }
  }

  Contract BranchContract(int64_t step, int64_t callee) const {
    Contract contract;
    absl::flat_hash_map<int64_t, int64_t> parameters;
    for (int64_t value : graph_.Arguments(step, callee)) {
      parameters[value] = std::ssize(contract.writable);
      contract.writable.push_back(value >= 0 &&
                                  graph_.IsWritable(value, contract_) &&
                                  graph_.values[value].last_use == step &&
                                  graph_.MayHandOver(step, value));
    }
    const LeafTable::Range own = graph_.leaves.Of(*graph_.order[step]);
    for (int64_t leaf = own.first; leaf < own.end(); ++leaf) {
      const int64_t value = graph_.leaf_values[leaf];
      int64_t home = Contract::kAnywhere;
      if (value >= 0 && graph_.values[value].step == step) {
        const int64_t previous = graph_.values[value].previous;
        home = previous >= 0 && parameters.contains(previous)
                   ? parameters[previous]
                   : Contract::kFresh;
      }
      contract.homes.push_back(home);
    }
    return contract;
  }

  void DrawUpContracts(ContractMap& contracts) const {
    for (int64_t step = 0; step < graph_.end(); ++step) {
      const HloInstruction& caller = *graph_.order[step];
      if (caller.opcode() == HloOpcode::kWhile) {
        contracts[caller.while_body()] =
            BodyContract(passages_.find(caller.while_body())->second);
        contracts[caller.while_condition()] = {
            .writable = std::vector<bool>(LeafCount(caller.shape())),
            .homes = {Contract::kAnywhere}};
      } else if (IsControlFlow(caller)) {
        const auto& callees = caller.called_computations();
        for (int64_t c = 0; c < std::ssize(callees); ++c) {
          contracts[callees[c]] = BranchContract(step, c);
        }
      }
    }
  }

  const Contract& contract_;
  const PassageMap& passages_;
  const MemoryOptions& options_;
  ValueGraph::Choices choices_;
  ValueGraph graph_;
  bool stale_ = false;
  bool changed_ = false;
};

bool IsRowMajor(const Shape& shape) {
  return shape.layout() != nullptr
             ? shape.layout()->IsRowMajor()
             : std::ranges::all_of(shape.tuple_shapes(), IsRowMajor);
}

// Arrays that share memory must agree on its layout.
bool LayoutsClash(const HloModule& module) {
  for (const HloComputation* computation : module.Computations()) {
    if (!std::ranges::all_of(computation->Instructions(), IsRowMajor,
                             &HloInstruction::shape))
      return !VerifyModule(module, {.layout_sensitive = true}).ok();
  }
  return false;
}

absl::StatusOr<bool> InsertCopiesWithDonation(HloModule& module) {
  return InsertCopies(module, {.donate = true});
}

}  // namespace

absl::StatusOr<bool> InsertCopies(HloModule& module,
                                  const MemoryOptions& options) {
  bool changed = false;
  if (LayoutsClash(module)) {
    XL_ASSIGN_OR_RETURN(changed, AssignLayouts(module));
    // In a schedule too, the new copies must come before their users.
    for (HloComputation* computation : module.Computations())
      computation->SetOrder(computation->PostOrder());
  }
  CallGraph calls(module);
  if (!calls.IsFlat()) {
    changed |= module.RemoveUnreachableComputations();
    XL_ASSIGN_OR_RETURN(const bool flattened, FlattenCallGraph(module));
    changed |= flattened;
    calls = CallGraph(module);
  }
  const std::vector<HloComputation*> computations =
      calls.SequentialComputations();
  const PassageMap passages = FindPassages(computations);
  ContractMap contracts;
  contracts[module.entry()] = EntryContract(module, options.donate);
  for (auto next = computations.rbegin(); next != computations.rend(); ++next) {
    // There is none if the caller turned out to be unused.
    const auto contract = contracts.extract(*next);
    if (contract.empty()) continue;
    changed |= CopyInserter(**next, contract.mapped(), passages, options)
                   .Run(/*reorder=*/!module.is_scheduled(), contracts);
  }
  if (changed) module.RemoveUnreachableComputations();
  return MarkScheduled(module) || changed;
}

XLA_LITE_REGISTER_PASS("copy-insertion",
                       "Adds the copies that sharing buffers makes necessary.",
                       InsertCopiesWithDonation);

}  // namespace xla_lite
