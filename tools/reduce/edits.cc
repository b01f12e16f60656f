#include "tools/reduce/edits.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tools/reduce/editable.h"
#include "tools/reduce/isolation.h"
#include "tools/reduce/resize.h"
#include "xla_lite/interpreter/interpreter.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/rewriting/dead_loop_state.h"
#include "xla_lite/rewriting/edits.h"
#include "xla_lite/rewriting/inlining.h"

namespace xla_lite::reduce {

namespace {

using enum HloOpcode;
using Edits = std::vector<Edit>;

// An edit of what `site` becomes in a draft.
Edit At(const HloInstruction& site,
        std::function<void(HloInstruction&, Draft&)> change) {
  return [computation_name = site.parent()->name(), name = site.name(),
          opcode = site.opcode(), change = std::move(change)](Draft& draft) {
    const HloComputation* computation =
        draft.module().FindComputation(computation_name);
    HloInstruction* found =
        computation != nullptr ? computation->FindInstruction(name) : nullptr;
    if (found != nullptr && found->opcode() == opcode) change(*found, draft);
  };
}

std::vector<HloInstruction*> AllInstructions(const HloModule& module) {
  std::vector<HloInstruction*> all;
  for (const HloComputation* computation : module.PostOrder()) {
    for (HloInstruction* instruction : computation->PostOrder()) {
      all.push_back(instruction);
    }
  }
  return all;
}

bool IsStaticArray(const HloInstruction& instruction) {
  return instruction.shape().IsArray() && instruction.shape().IsStatic();
}

// Removes what nothing reads, side effects and unused parameters included.
Edits DropDeadCode(const Case& original) {
  Edits edits;
  for (const HloInstruction* site : AllInstructions(*original.module)) {
    if (!IsDead(*site)) continue;
    edits.push_back(
        At(*site, [](HloInstruction& x, Draft& draft) { draft.GiveUp(&x); }));
  }
  return edits;
}

// Returns earlier values, and so cuts off what follows them.
Edits ReturnEarlier(const Case& original) {
  Edits edits;
  for (const HloInstruction* site : original.module->entry()->PostOrder()) {
    if (!site->shape().IsArray() || site->operand_count() == 0) continue;
    edits.push_back(At(
        *site, [](HloInstruction& x, Draft& draft) { draft.AddResult(&x); }));
  }
  return edits;
}

Edits DropResults(const Case& original) {
  const HloInstruction& root = *original.module->entry()->root();
  Edits edits;
  if (root.opcode() != kTuple) return edits;
  for (const HloInstruction* site : root.operands()) {
    edits.push_back(At(*site, [](HloInstruction& x, Draft&) {
      HloComputation* entry = x.parent();
      if (entry->root()->opcode() != kTuple) return;
      std::vector<HloInstruction*> results = entry->root()->operands();
      std::erase(results, &x);
      entry->set_root(AddTuple(entry, results));
    }));
  }
  return edits;
}

// The values of the entry computation that the interpreter can work out.
std::map<const HloInstruction*, Literal> Evaluate(const Case& original) {
  constexpr int64_t kStepsPerInstruction = int64_t{1} << 32;
  std::map<const HloInstruction*, Literal> values;
  for (const HloInstruction* x : original.module->entry()->PostOrder()) {
    if (x->opcode() == kParameter) {
      values[x] = (*original.arguments)[x->Get(attr::kParameterNumber)];
      continue;
    }
    std::vector<Literal> operands;
    for (const HloInstruction* operand : x->operands()) {
      if (values.contains(operand)) operands.push_back(values[operand]);
    }
    // It refuses a list that lacks an operand.
    absl::StatusOr<Literal> value = InterpretInstruction(
        *x, operands, {.step_budget = kStepsPerInstruction});
    if (value.ok()) values[x] = *std::move(value);
  }
  return values;
}

// Passes a value in instead of computing it. What follows sees the very same
// numbers, so even a fault that depends on them remains.
Edits MakeInputs(const Case& original) {
  std::map<const HloInstruction*, Literal> values;
  if (original.arguments) values = Evaluate(original);
  Edits edits;
  for (const HloInstruction* site : original.module->entry()->PostOrder()) {
    if (!IsStaticArray(*site) || site->opcode() == kParameter ||
        (site->opcode() == kConstant && site->shape().IsScalar())) {
      continue;
    }
    absl::StatusOr<Literal> value = values[site];
    if (original.arguments && !value->shape().IsArray()) {
      value = Literal::Zeros(site->shape());
    }
    if (!value.ok()) continue;
    edits.push_back(
        At(*site, [value = *value](HloInstruction& x, Draft& draft) {
          x.ReplaceAllUsesWith(draft.AddInput(x.shape(), "input", value));
        }));
  }
  return edits;
}

// Replaces a call or a fusion by its body, a loop by one trip, and a
// conditional by one branch.
Edits Inline(const Case& original) {
  Edits edits;
  for (const HloInstruction* site : AllInstructions(*original.module)) {
    const HloOpcode opcode = site->opcode();
    if (opcode == kCall || opcode == kFusion || opcode == kWhile) {
      edits.push_back(At(*site, [](HloInstruction& x, Draft&) {
        InlineAt(&x, *x.callee(), std::vector(x.operands()));
      }));
    }
    if (opcode != kConditional) continue;
    for (int64_t i = 1; i < site->operand_count(); ++i) {
      edits.push_back(At(*site, [i](HloInstruction& x, Draft&) {
        if (i >= x.operand_count()) return;
        InlineAt(&x, *x.called_computations()[i - 1], {x.operand(i)});
      }));
    }
  }
  return edits;
}

// The nearest few values of its shape that `x` is computed from.
std::vector<HloInstruction*> StandIns(const HloInstruction& x) {
  constexpr size_t kMaxVisited = 16;
  constexpr size_t kMaxStandIns = 3;
  if (x.opcode() == kGetTupleElement && x.operand(0)->opcode() == kTuple) {
    return {x.operand(0)->operand(x.Get(attr::kIndex))};
  }
  std::vector<HloInstruction*> stand_ins;
  std::vector<const HloInstruction*> visited = {&x};
  for (size_t i = 0; i < std::min(visited.size(), kMaxVisited); ++i) {
    for (HloInstruction* operand : visited[i]->operands()) {
      if (!operand->shape().Compatible(x.shape())) {
        visited.push_back(operand);
      } else if (std::ranges::count(stand_ins, operand) == 0) {
        stand_ins.push_back(operand);
        if (stand_ins.size() == kMaxStandIns) return stand_ins;
      }
    }
  }
  return stand_ins;
}

// Skips an operation: its users read something that it read.
Edits Bypass(const Case& original) {
  std::vector<Edits> by_choice;
  for (const HloInstruction* site : EditableInstructions(*original.module)) {
    const size_t choices = StandIns(*site).size();
    by_choice.resize(std::max(by_choice.size(), choices));
    for (size_t i = 0; i < choices; ++i) {
      by_choice[i].push_back(At(*site, [i](HloInstruction& x, Draft&) {
        const std::vector<HloInstruction*> stand_ins = StandIns(x);
        if (i < stand_ins.size()) x.ReplaceAllUsesWith(stand_ins[i]);
      }));
    }
  }
  Edits edits;
  for (const Edits& some : by_choice) {
    edits.insert(edits.end(), some.begin(), some.end());
  }
  return edits;
}

// For the computations that no input can be passed to.
Edits MakeConstants(const Case& original) {
  Edits edits;
  for (const HloInstruction* site : EditableInstructions(*original.module)) {
    if (site->parent()->IsEntry() || !IsStaticArray(*site) ||
        site->operand_count() == 0) {
      continue;
    }
    edits.push_back(At(*site, [](HloInstruction& x, Draft&) {
      HloInstruction* ones = Builder(x.parent()).Splat(x.shape(), 1);
      if (ones != nullptr) x.ReplaceAllUsesWith(ones);
    }));
  }
  return edits;
}

// This borrows from the compiler, which is under suspicion, so it has a dry run
// where it can do no harm.
Edits DropLoopState(const Case&) {
  return {[](Draft& draft) {
    constexpr double kTimeoutSeconds = 10;
    const absl::StatusOr<ChildResult> dry_run = RunIsolated(
        [&](Notes&) { return RemoveDeadLoopState(draft.module()) ? 0 : 1; },
        kTimeoutSeconds);
    if (dry_run.ok() && dry_run->succeeded()) {
      RemoveDeadLoopState(draft.module());
    }
  }};
}

// Makes all dimensions of one size smaller: 1, or else half as large.
template <bool kHalve>
Edits Shrink(const Case& original) {
  std::set<int64_t> sizes;
  for (const HloInstruction* x : AllInstructions(*original.module)) {
    if (!x->shape().IsStatic()) return {};
    for (const Shape& leaf : x->shape().Leaves()) {
      sizes.insert(leaf.dimensions().begin(), leaf.dimensions().end());
    }
  }
  Edits edits;
  for (int64_t size : sizes) {
    if (size <= 1) continue;
    edits.push_back([size](Draft& draft) {
      Resize(draft, size, kHalve ? size - size / 2 : 1);
    });
  }
  return edits;
}

// Each drops one kind of detail from the whole module.
Edits DropDetails(const Case&) {
  const auto everywhere = [](const std::function<void(HloInstruction&)>& drop) {
    return [drop](Draft& draft) {
      for (HloInstruction* x : AllInstructions(draft.module())) drop(*x);
    };
  };
  Edits edits = {
      everywhere([](HloInstruction& x) { x.DropControlDependencies(); }),
      everywhere(
          [](HloInstruction& x) { x.set_shape(x.shape().WithoutLayouts()); })};
  for (const AttributeId* id : std::initializer_list<const AttributeId*>{
           &attr::kMetadata, &attr::kOrigin, &attr::kSharding,
           &attr::kFrontendAttributes, &attr::kStatistics,
           &attr::kBackendConfig, &attr::kParameterReplication}) {
    edits.push_back(everywhere(
        [id](HloInstruction& x) { x.mutable_attributes().Erase(*id); }));
  }
  for (const AttributeId* id : std::initializer_list<const AttributeId*>{
           &attr::kStackFrames, &attr::kIsScheduled, &attr::kInputOutputAlias,
           &attr::kBufferDonor, &attr::kFrontendAttributes}) {
    edits.push_back(
        [id](Draft& draft) { draft.module().mutable_attributes().Erase(*id); });
  }
  return edits;
}

constexpr Strategy kStrategies[] = {
    {"dropping dead code", DropDeadCode},
    {"returning earlier values", ReturnEarlier},
    {"dropping results", DropResults},
    {"making values inputs", MakeInputs},
    {"inlining", Inline},
    {"bypassing operations", Bypass},
    {"making values constants", MakeConstants},
    {"dropping loop state", DropLoopState},
    {"dropping details", DropDetails},
    {"shrinking dimensions to 1", Shrink<false>},
    {"halving dimensions", Shrink<true>},
};

}  // namespace

absl::Span<const Strategy> Strategies() { return kStrategies; }

}  // namespace xla_lite::reduce
