#include "xla_lite/rewriting/dead_loop_state.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "xla_lite/rewriting/edits.h"
#include "xla_lite/rewriting/loop_state.h"

namespace xla_lite {

namespace {

// The loops whose state may shrink, inner ones first.
std::vector<HloInstruction*> CandidateLoops(const HloModule& module) {
  std::vector<HloInstruction*> loops;
  absl::flat_hash_map<const HloComputation*, int64_t> call_counts;
  for (const HloComputation* computation : module.PostOrder()) {
    for (HloInstruction* instruction : computation->Instructions()) {
      for (const HloComputation* callee : instruction->called_computations()) {
        ++call_counts[callee];
      }
      if (instruction->opcode() == HloOpcode::kWhile &&
          IsEditableLoop(*instruction)) {
        loops.push_back(instruction);
      }
    }
  }
  std::erase_if(loops, [&](const HloInstruction* loop) {
    return call_counts[loop->while_body()] > 1 ||
           call_counts[loop->while_condition()] > 1;
  });
  return loops;
}

// Finds what is needed. It is coarser than liveness: a need passes element by
// element only through the candidate loops, so that whatever is not needed can
// be deleted, rather than merely holding a value that nobody looks at.
class Needs {
 public:
  Needs(const HloModule& module, InstructionSpan loops) {
    for (const HloInstruction* loop : loops) {
      owners_[loop->while_body()] = loop;
      owners_[loop->while_condition()] = loop;
    }
    for (const HloComputation* computation : module.Computations()) {
      if (!owners_.contains(computation)) Add(computation->root(), kWhole);
      for (const HloInstruction* instruction : computation->Instructions()) {
        if (instruction->HasControlDependencies() ||
            (instruction->opcode() != HloOpcode::kParameter &&
             instruction->HasSideEffect())) {
          Add(instruction, IsCandidate(instruction) ? kRun : kWhole);
        }
      }
    }
    while (!pending_.empty()) {
      const auto [instruction, part] = pending_.back();
      pending_.pop_back();
      Propagate(instruction, part);
    }
  }

  bool Runs(const HloInstruction* loop) const {
    return needs_.contains({loop, kRun});
  }
  bool HasElement(const HloInstruction* loop, int64_t index) const {
    return needs_.contains({loop, index});
  }

 private:
  // A part of an instruction is the index of an element, or one of these.
  static constexpr int64_t kWhole = -1;
  static constexpr int64_t kRun = -2;

  bool IsCandidate(const HloInstruction* instruction) const {
    return instruction->opcode() == HloOpcode::kWhile &&
           owners_.contains(instruction->while_body());
  }

  void Add(const HloInstruction* instruction, int64_t part) {
    if (needs_.insert({instruction, part}).second) {
      pending_.emplace_back(instruction, part);
    }
  }

  // `state` enters a loop or is the root of its body.
  void AddStateElement(const HloInstruction* state, int64_t index) {
    if (state->opcode() == HloOpcode::kTuple) {
      Add(state->operand(index), kWhole);
    } else {
      Add(state, index);
    }
  }

  void PropagateInLoop(const HloInstruction* loop, int64_t part) {
    Add(loop, kRun);
    if (part == kRun) {
      Add(loop->while_condition()->root(), kWhole);
    } else if (part == kWhole) {
      for (int64_t i = 0; i < loop->shape().tuple_size(); ++i) Add(loop, i);
    } else {
      AddStateElement(loop->operand(0), part);
      AddStateElement(loop->while_body()->root(), part);
    }
  }

  void Propagate(const HloInstruction* instruction, int64_t part) {
    if (IsCandidate(instruction)) {
      PropagateInLoop(instruction, part);
    } else if (instruction->opcode() == HloOpcode::kParameter) {
      const auto owner = owners_.find(instruction->parent());
      if (owner != owners_.end()) Add(owner->second, part);
    } else if (part != kWhole) {
      Add(instruction, kWhole);
    } else if (instruction->opcode() == HloOpcode::kGetTupleElement) {
      Add(instruction->operand(0), instruction->Get(attr::kIndex));
    } else {
      for (const HloInstruction* operand : instruction->operands()) {
        Add(operand, kWhole);
      }
    }
  }

  absl::flat_hash_map<const HloComputation*, const HloInstruction*> owners_;
  absl::flat_hash_set<std::pair<const HloInstruction*, int64_t>> needs_;
  std::vector<std::pair<const HloInstruction*, int64_t>> pending_;
};

}  // namespace

bool RemoveDeadLoopState(HloModule& module) {
  const std::vector<HloInstruction*> loops = CandidateLoops(module);
  if (loops.empty()) return false;
  const Needs needs(module, loops);

  // Dead elements may feed each other across loops, so all are cut off before
  // any is removed.
  std::vector<std::pair<HloInstruction*, LoopEditor>> edits;
  for (HloInstruction* loop : loops) {
    IntList dead;
    for (int64_t i = 0; i < loop->shape().tuple_size(); ++i) {
      if (!needs.HasElement(loop, i)) dead.push_back(i);
    }
    if (dead.empty() || !needs.Runs(loop)) continue;
    LoopEditor& editor = edits.emplace_back(loop, LoopEditor(loop)).second;
    for (const int64_t i : dead) {
      editor.MakeInvariant(i);
      RedirectUses(editor.result(i), editor.initial(i));
    }
  }
  if (edits.empty()) return false;

  for (auto& [loop, editor] : edits) {
    if (!loop->removed()) editor.Finish();
  }
  absl::flat_hash_set<const HloComputation*> swept;
  for (const auto& [loop, editor] : edits) {
    if (swept.insert(loop->parent()).second) {
      RemoveUnusedInstructions(*loop->parent());
    }
  }
  module.RemoveUnreachableComputations();
  return true;
}

}  // namespace xla_lite
