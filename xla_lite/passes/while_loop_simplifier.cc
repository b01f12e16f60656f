#include "xla_lite/passes/while_loop_simplifier.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/while_loop_constant_sinking.h"
#include "xla_lite/passes/while_trip_count.h"
#include "xla_lite/rewriting/dead_loop_state.h"
#include "xla_lite/rewriting/edits.h"
#include "xla_lite/rewriting/inlining.h"
#include "xla_lite/rewriting/loop_state.h"

namespace xla_lite {

namespace {

bool RemoveShortLoop(HloInstruction* loop) {
  const std::optional<int64_t> trips = WhileTripCount(*loop);
  if (!trips || *trips > 1 || loop->while_condition()->HasSideEffect()) {
    return false;
  }
  HloInstruction* state = loop->operand(0);
  if (*trips == 1) {
    InlineAt(loop, *loop->while_body(), {state});
  } else {
    RedirectUses(loop, state);
    loop->parent()->RemoveInstruction(loop);
    state->parent()->RemoveIfUnused(state);
  }
  return true;
}

// Flattens one level.
bool FlattenState(HloInstruction* loop) {
  const Shape shape = loop->shape();
  if (std::ranges::none_of(shape.tuple_shapes(), &Shape::IsTuple)) return false;
  LoopEditor editor(loop);
  for (int64_t i = 0; i < shape.tuple_size(); ++i) {
    if (!shape.tuple_shape(i).IsTuple()) continue;
    const std::vector<HloInstruction*> initial = Unpack(editor.initial(i));
    const std::vector<HloInstruction*> next = Unpack(editor.next(i));
    std::vector<HloInstruction*> in_body, in_condition, results;
    for (size_t k = 0; k < initial.size(); ++k) {
      const int64_t added = editor.Append(initial[k]);
      editor.SetNext(added, next[k]);
      in_body.push_back(editor.in_body(added));
      in_condition.push_back(editor.in_condition(added));
      results.push_back(editor.result(added));
    }
    RedirectToElements(editor.in_body(i), in_body);
    RedirectToElements(editor.in_condition(i), in_condition);
    RedirectToElements(editor.result(i), results);
    for (HloInstruction* reader : editor.result(i)->Users()) {
      if (!reader->HasControlDependencies()) {
        loop->parent()->RemoveInstruction(reader);
      }
    }
    editor.MakeInvariant(i);
  }
  editor.Finish();
  return true;
}

// Equal for instructions that plainly have the same value.
using ValueKey = std::pair<int64_t, uint64_t>;
ValueKey KeyOf(const HloInstruction& value) {
  if (value.opcode() == HloOpcode::kConstant && value.Has(attr::kLiteral) &&
      value.shape().IsScalar() && !IsComplex(value.element_type())) {
    return {static_cast<int64_t>(value.element_type()),
            value.Get(attr::kLiteral).GetBits(0)};
  }
  return {-1, value.id()};
}

// Equal for elements that stay equal if they start so.
std::pair<HloOpcode, ValueKey> UpdateKey(const HloInstruction& loop,
                                         int64_t index) {
  if (IsInvariant(loop, index)) return {HloOpcode::kParameter, {}};
  const HloInstruction* next = NextValue(loop, index);
  if ((next->opcode() == HloOpcode::kAdd ||
       next->opcode() == HloOpcode::kSubtract) &&
      StateIndex(*next->operand(0)) == index) {
    return {next->opcode(), KeyOf(*next->operand(1))};
  }
  return {HloOpcode::kCopy, KeyOf(*next)};
}

bool MergeDuplicates(HloInstruction* loop) {
  if (loop->operand(0)->opcode() != HloOpcode::kTuple ||
      loop->while_body()->root()->opcode() != HloOpcode::kTuple) {
    return false;
  }
  std::map<std::pair<ValueKey, std::pair<HloOpcode, ValueKey>>, int64_t> firsts;
  std::vector<std::array<int64_t, 2>> duplicates;
  for (int64_t i = 0; i < loop->shape().tuple_size(); ++i) {
    const auto [first, is_new] = firsts.try_emplace(
        {KeyOf(*InitialValue(*loop, i)), UpdateKey(*loop, i)}, i);
    if (!is_new) duplicates.push_back({i, first->second});
  }
  if (duplicates.empty()) return false;
  LoopEditor editor(loop);
  for (const auto [duplicate, first] : duplicates) {
    RedirectUses(editor.in_body(duplicate), editor.in_body(first));
    RedirectUses(editor.in_condition(duplicate), editor.in_condition(first));
    RedirectUses(editor.result(duplicate), editor.result(first));
    editor.MakeInvariant(duplicate);
  }
  editor.Finish();
  return true;
}

// Elements that start apart end equal if a trip gives them one value.
bool MergeEqualResults(HloInstruction* loop) {
  if (loop->while_body()->root()->opcode() != HloOpcode::kTuple ||
      !IsOnlyReadByElement(*loop))
    return false;
  std::map<int64_t, HloInstruction*> firsts;
  std::vector<std::array<HloInstruction*, 2>> duplicates;
  for (HloInstruction* reader : loop->Users()) {
    if (reader->uses().empty() && !reader->IsRoot()) continue;
    const auto [first, is_new] = firsts.try_emplace(
        NextValue(*loop, reader->Get(attr::kIndex))->id(), reader);
    if (!is_new &&
        first->second->Get(attr::kIndex) != reader->Get(attr::kIndex))
      duplicates.push_back({reader, first->second});
  }
  if (duplicates.empty() || WhileTripCount(*loop).value_or(0) == 0)
    return false;
  for (const auto [duplicate, first] : duplicates) {
    RedirectUses(duplicate, first);
    loop->parent()->RemoveIfUnused(duplicate);
  }
  return true;
}

bool ForwardInvariants(HloInstruction* loop) {
  const auto is_invariant_array = [&](int64_t i) {
    return loop->shape().tuple_shape(i).IsArray() && IsInvariant(*loop, i);
  };
  bool is_read = false;
  if (IsOnlyReadByElement(*loop)) {
    for (const HloUse& use : loop->uses()) {
      is_read |= is_invariant_array(use.user->Get(attr::kIndex));
    }
  } else {
    for (int64_t i = 0; i < loop->shape().tuple_size(); ++i) {
      is_read |= is_invariant_array(i);
    }
  }
  if (is_read) LoopEditor(loop).Finish();
  return is_read;
}

bool SimplifyLoop(HloInstruction* loop) {
  return RemoveShortLoop(loop) ||
         (IsEditableLoop(*loop) &&
          (FlattenState(loop) || MergeDuplicates(loop) ||
           MergeEqualResults(loop) || ForwardInvariants(loop)));
}

}  // namespace

absl::StatusOr<bool> SimplifyWhileLoops(HloModule& module) {
  for (bool changed = false;; changed = true) {
    bool progress = RewriteUntilStable(module, HloOpcode::kWhile, SimplifyLoop);
    XL_ASSIGN_OR_RETURN(const bool sunk, SinkLoopConstants(module));
    progress |= RemoveDeadLoopState(module);
    if (!progress && !sunk) return changed;
  }
}

XLA_LITE_REGISTER_PASS("simplify-while-loops",
                       "Removes loops of at most one trip, and shrinks state.",
                       SimplifyWhileLoops);

}  // namespace xla_lite
