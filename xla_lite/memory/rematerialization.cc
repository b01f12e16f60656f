#include "xla_lite/memory/rematerialization.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/cost.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/memory/buffer_assignment.h"
#include "xla_lite/memory/copy_insertion.h"
#include "xla_lite/memory/use_editor.h"
#include "xla_lite/memory/value_graph.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite {

namespace {

// These keep the work linear: how many of the largest arrays are considered for
// dropping, how many instructions may be repeated to get one back, and how many
// clones there may be for each instruction, in each round.
constexpr int64_t kMaxCandidates = 256;
constexpr int64_t kMaxChain = 24;
constexpr int64_t kMaxGrowth = 3;
// It gives up after this many rounds, or this many that bring no gain.
constexpr int kMaxRounds = 10;
constexpr int kMaxSetbacks = 4;

// Time, in units of one flop of a processor that does ten for each byte it
// moves.
double Time(const Cost& cost) {
  return 100 + cost.flops + 20 * cost.transcendentals + 10 * cost.bytes;
}

using BytesByComputation = absl::flat_hash_map<const HloComputation*, int64_t>;

// What is known about the whole module in one round.
struct Context {
  const MemoryOptions& options;
  PassageMap passages;
  CostAnalysis costs;
  BytesByComputation peaks;
};

// Walks through one computation, keeping count of the temporaries in memory.
// When an instruction would exceed the budget, it drops arrays. When a dropped
// array is needed, it repeats the instructions that made it.
class Rematerializer {
 public:
  Rematerializer(const ValueGraph& graph, const Context& context)
      : graph_(graph),
        context_(context),
        editor_(graph),
        states_(graph.values.size()),
        steps_(graph.end()),
        expiring_(graph.end() + 1) {
    DescribeValues();
    for (int64_t step = 0; step < graph.end(); ++step) DescribeStep(step);
  }

  // The bytes in use at each step if nothing is dropped. Either this or Fit may
  // be called, once.
  IntList Profile() {
    Walk();
    return profile_;
  }

  // Rewrites the computation, as far as it can, to stay within `budget`, and
  // tells what that leaves to each of its callees. Returns whether it changed.
  bool Fit(int64_t budget, IntSpan profile,
           BytesByComputation& callee_budgets) {
    budget_ = budget;
    crowded_before_ = {0};
    for (int64_t bytes : profile) {
      crowded_before_.push_back(crowded_before_.back() + (bytes > budget));
    }
    Walk();
    const bool changed = editor_.Commit();
    for (int64_t step = 0; step < graph_.end(); ++step) {
      if (!IsControlFlow(*graph_.order[step]) || graph_.order[step]->removed())
        continue;
      for (const auto* callee : graph_.order[step]->called_computations()) {
        callee_budgets[callee] = budget - (profile_[step] - steps_[step].extra);
      }
    }
    return changed;
  }

 private:
  struct State {
    int64_t weight = 0;  // Zero unless it is a temporary.
    // The last step for which it must be at hand, or possible to get back.
    int64_t needed_until = 0;
    bool may_outlive = false;  // Whether that may be put off.
    bool resident = false;
    int64_t pins = 0;
    // The latest clone that made it, or null, and the array taken from that.
    HloInstruction* clone = nullptr;
    HloInstruction* array = nullptr;
    // If it is dropped: the time that getting it back takes, and for which
    // step.
    double recovery_time = 0;
    int64_t recovery_step = 0;
    // The steps before which other values will be recovered from it.
    std::set<int64_t> recoveries;
  };
  struct Step {
    IntList inputs;  // Distinct.
    IntList outputs;
    std::vector<std::pair<int64_t, ValueGraph::Use>> uses;
    int64_t extra = 0;  // Scratch, or the peak of its callees.
    bool repeatable = false;
    double time = 0;
  };
  // How a value would be got back.
  struct Recovery {
    int64_t value;
    int64_t step;
    double time = 0;
    int64_t saved = 0;  // Bytes, less those of the sources that live longer.
    IntList sources;
  };

  void DescribeValues() {
    const Contract contract =
        AssumedContract(graph_, context_.passages, context_.options.donate);
    const std::vector<bool> returned = graph_.Returned();
    const std::set<int64_t> homes(contract.homes.begin(), contract.homes.end());
    for (int64_t v = 0; v < std::ssize(states_); ++v) {
      const ValueGraph::Value& value = graph_.values[v];
      State& state = states_[v];
      const bool read_only = !graph_.IsWritable(v, contract);
      if (!read_only && !returned[v] &&
          graph_.values[graph_.Origin(v)].step >= 0) {
        state.weight = std::min(value.bytes, kMaxWeight);
      }
      state.needed_until = read_only ? graph_.end() : value.last_use;
      // State must make way for its successor.
      state.may_outlive =
          state.weight > 0 ||
          (value.parameter >= 0 && !homes.contains(value.parameter));
      state.resident = value.step < 0;
      if (value.previous >= 0) states_[value.previous].may_outlive = false;
      if (value.step >= 0) steps_[value.step].outputs.push_back(v);
      if (state.needed_until >= 0) expiring_[state.needed_until].push_back(v);
      for (const ValueGraph::Use& use : value.uses) {
        if (use.step == graph_.end()) continue;
        Step& user = steps_[use.step];
        user.uses.emplace_back(v, use);
        if (user.inputs.empty() || user.inputs.back() != v) {
          user.inputs.push_back(v);
        }
      }
    }
  }

  void DescribeStep(int64_t index) {
    const HloInstruction& instruction = *graph_.order[index];
    Step& step = steps_[index];
    if (IsControlFlow(instruction)) {
      for (const HloComputation* callee : instruction.called_computations()) {
        step.extra = std::max(step.extra, context_.peaks.find(callee)->second);
      }
      // A callee may overwrite what dies here.
      for (int64_t v : step.inputs) {
        if (graph_.values[v].last_use == index) states_[v].may_outlive = false;
      }
      return;
    }
    if (step.outputs.empty() || instruction.opcode() == HloOpcode::kConstant) {
      return;
    }
    if (context_.options.scratch_bytes) {
      step.extra = context_.options.scratch_bytes(instruction);
    }
    step.time = Time(context_.costs.Of(instruction));
    step.repeatable = instruction.opcode() != HloOpcode::kCustomCall &&
                      !instruction.HasSideEffect() &&
                      !instruction.HasControlDependencies() &&
                      std::ranges::all_of(instruction.operands(),
                                          [](const HloInstruction* operand) {
                                            return operand->shape().IsArray();
                                          }) &&
                      std::ranges::all_of(step.outputs, [&](int64_t v) {
                        return graph_.values[v].previous < 0;
                      });
  }

  bool IsRepeatable(int64_t value) const {
    const int64_t step = graph_.values[value].step;
    return step >= 0 && steps_[step].repeatable;
  }

  void SetResident(int64_t value, bool resident) {
    State& state = states_[value];
    if (state.resident == resident) return;
    state.resident = resident;
    in_use_ += resident ? state.weight : -state.weight;
    if (!resident) {
      droppable_.erase({state.weight, value});
    } else if (state.weight > 0 && IsRepeatable(value)) {
      droppable_.emplace(state.weight, value);
    }
  }

  void Pin(IntSpan values, int64_t change) {
    for (int64_t value : values) states_[value].pins += change;
  }

  std::optional<Recovery> PlanRecovery(int64_t value) const {
    const std::vector<ValueGraph::Use>& uses = graph_.values[value].uses;
    const auto next =
        std::ranges::lower_bound(uses, now_, {}, &ValueGraph::Use::step);
    Recovery plan = {
        .value = value,
        .step = next == uses.end() ? states_[value].needed_until : next->step,
        .saved = states_[value].weight};
    IntList chain = {graph_.values[value].step};
    for (size_t i = 0; i < chain.size(); ++i) {
      plan.time += steps_[chain[i]].time;
      for (int64_t input : steps_[chain[i]].inputs) {
        const State& state = states_[input];
        const bool small = state.weight <= states_[value].weight / 8;
        if (state.needed_until >= plan.step) {
          if (!state.resident && state.recovery_step > plan.step) {
            plan.time += state.recovery_time;
          }
          plan.sources.push_back(input);
        } else if (state.may_outlive &&
                   (state.resident ? small || !IsRepeatable(input)
                                   : small && !IsRepeatable(input))) {
          // It lives longer, or turns out not to have died.
          plan.saved -= state.weight;
          plan.sources.push_back(input);
        } else if (!IsRepeatable(input) || std::ssize(chain) == kMaxChain) {
          return std::nullopt;
        } else if (!Contains(chain, graph_.values[input].step)) {
          chain.push_back(graph_.values[input].step);
        }
      }
    }
    if (plan.saved <= 0) return std::nullopt;
    return plan;
  }

  // Time per byte, and per crowded step for which those bytes are free.
  double Price(const Recovery& plan) const {
    const std::set<int64_t>& recoveries = states_[plan.value].recoveries;
    const auto next = recoveries.lower_bound(now_);
    const int64_t back =
        next == recoveries.end() ? plan.step : std::min(*next, plan.step);
    const int64_t relieved = crowded_before_[back] - crowded_before_[now_];
    return plan.time / static_cast<double>(plan.saved) /
           (static_cast<double>(relieved) + 0.5);
  }

  bool DropOne() {
    std::optional<Recovery> best;
    double best_price = std::numeric_limits<double>::infinity();
    int64_t tries = 0;
    for (const auto& [weight, value] : droppable_) {
      if (++tries > kMaxCandidates) break;
      // Dropping crumbs would add instructions and gain nothing.
      if (weight * kMaxCandidates < in_use_ - budget_) break;
      if (states_[value].pins > 0) continue;
      std::optional<Recovery> plan = PlanRecovery(value);
      if (!plan || plan->step <= now_) continue;
      if (const double price = Price(*plan); price < best_price) {
        best_price = price;
        best = std::move(plan);
      }
    }
    if (!best) return false;
    for (int64_t source : best->sources) {
      State& state = states_[source];
      state.recoveries.insert(best->step);
      if (state.needed_until >= best->step) continue;
      state.needed_until = best->step;
      SetResident(source, true);
      expiring_[best->step].push_back(source);
    }
    states_[best->value].recovery_time = best->time;
    states_[best->value].recovery_step = best->step;
    SetResident(best->value, false);
    return true;
  }

  // Returns the bytes that are then in use, `bytes` included.
  int64_t MakeRoom(int64_t bytes) {
    in_use_ += bytes;
    while (in_use_ > budget_ && clones_ < kMaxGrowth * graph_.end() &&
           DropOne()) {
    }
    in_use_ -= bytes;
    return in_use_ + bytes;
  }

  HloInstruction* ClonedArray(int64_t value) {
    State& state = states_[value];
    if (state.array == nullptr) {
      state.array =
          editor_.Extract(state.clone, graph_.values[value].output, now_);
    }
    return state.array;
  }

  // The inputs of the step must be resident and pinned.
  void Repeat(int64_t index) {
    const Step& step = steps_[index];
    int64_t bytes = step.extra;
    for (int64_t output : step.outputs) bytes += states_[output].weight;
    MakeRoom(bytes);
    const HloInstruction& original = *graph_.order[index];
    std::vector<HloInstruction*> operands = original.operands();
    for (const auto& [value, use] : step.uses) {
      if (states_[value].clone == nullptr) continue;
      HloInstruction*& operand = operands[use.operand];
      operand = editor_.View(ClonedArray(value), operand->shape(), now_);
    }
    HloInstruction* clone = editor_.Clone(original, operands, now_);
    ++clones_;
    for (int64_t output : step.outputs) {
      State& state = states_[output];
      if (state.resident || (state.pins == 0 && state.needed_until < now_)) {
        continue;
      }
      state.clone = clone;
      state.array = nullptr;
      SetResident(output, true);
    }
  }

  // Makes a pinned value resident.
  void Recover(int64_t wanted) {
    // The flag says that the inputs of the value's step have been asked for.
    std::vector<std::pair<int64_t, bool>> pending = {{wanted, false}};
    while (!pending.empty()) {
      const auto [value, prepared] = pending.back();
      pending.pop_back();
      if (!prepared && states_[value].resident) continue;
      const int64_t step = graph_.values[value].step;
      const IntList& inputs = steps_[step].inputs;
      if (!prepared) {
        Pin(inputs, 1);
        pending.emplace_back(value, true);
        for (int64_t input : inputs) pending.emplace_back(input, false);
        continue;
      }
      Repeat(step);
      Pin(inputs, -1);
      for (int64_t input : inputs) {
        if (states_[input].pins == 0 && states_[input].needed_until < now_) {
          SetResident(input, false);
        }
      }
    }
  }

  // The bytes that the current step needs besides those of its inputs.
  int64_t Growth() const {
    const Step& step = steps_[now_];
    int64_t bytes = step.extra;
    for (int64_t output : step.outputs) {
      if (graph_.values[output].previous < 0) bytes += states_[output].weight;
    }
    if (step.outputs.size() != 1 || !step.repeatable) return bytes;
    const int64_t weight = states_[step.outputs[0]].weight;
    const bool reuses = std::ranges::any_of(step.uses, [&](const auto& entry) {
      const State& input = states_[entry.first];
      return weight > 0 && input.weight == weight &&
             input.needed_until == now_ &&
             MayReuse(context_.options, *graph_.order[now_],
                      entry.second.operand,
                      graph_.values[step.outputs[0]].output);
    });
    return reuses ? bytes - weight : bytes;
  }

  // Frees what no later step needs, unless it is pinned.
  void Expire() {
    for (int64_t value : expiring_[now_]) {
      const State& state = states_[value];
      if (state.needed_until == now_ && state.pins == 0)
        SetResident(value, false);
    }
  }

  void Walk() {
    for (now_ = 0; now_ < graph_.end(); ++now_) {
      const Step& step = steps_[now_];
      Pin(step.inputs, 1);
      for (int64_t input : step.inputs) Recover(input);
      for (const auto& [value, use] : step.uses) {
        if (states_[value].clone) editor_.Redirect(use, ClonedArray(value));
      }
      Expire();
      profile_.push_back(MakeRoom(Growth()));
      Pin(step.inputs, -1);
      for (int64_t output : step.outputs) SetResident(output, true);
      Expire();
    }
  }

  const ValueGraph& graph_;
  const Context& context_;
  UseEditor editor_;
  std::vector<State> states_;
  std::vector<Step> steps_;
  std::vector<IntList> expiring_;  // By step.
  // The resident values that could be made again, as (weight, value).
  std::set<std::pair<int64_t, int64_t>, std::greater<>> droppable_;
  int64_t budget_ = std::numeric_limits<int64_t>::max();
  // By step, how many earlier ones were over the budget to begin with.
  IntList crowded_before_;
  IntList profile_;
  int64_t now_ = 0;
  int64_t in_use_ = 0;
  int64_t clones_ = 0;
};

// Tries to lower the peak of the temporaries by `bytes`. Callers make room for
// their callees first, and these make do with what is left.
bool LowerPeak(HloModule& module, const MemoryOptions& options, int64_t bytes) {
  const std::vector<HloComputation*> computations =
      CallGraph(module).SequentialComputations();
  Context context = {options, FindPassages(computations), CostAnalysis(module)};
  std::vector<IntList> profiles;
  for (HloComputation* computation : computations) {
    const ValueGraph graph(*computation, context.passages);
    profiles.push_back(Rematerializer(graph, context).Profile());
    context.peaks[computation] = std::ranges::max(profiles.back());
  }
  BytesByComputation budgets;
  budgets[module.entry()] = context.peaks[module.entry()] - bytes;
  bool changed = false;
  for (int64_t i = std::ssize(computations) - 1; i >= 0; --i) {
    const auto budget = budgets.extract(computations[i]);
    if (budget.empty() || context.peaks[computations[i]] <= budget.mapped()) {
      continue;
    }
    const ValueGraph graph(*computations[i], context.passages);
    changed |= Rematerializer(graph, context)
                   .Fit(budget.mapped(), profiles[i], budgets);
  }
  return changed;
}

absl::StatusOr<bool> RematerializeToLimit(HloModule& module,
                                          const PassOptions& options) {
  return Rematerialize(module,
                       {.donate = true, .memory_limit = options.memory_limit});
}

}  // namespace

absl::StatusOr<bool> Rematerialize(HloModule& module,
                                   const MemoryOptions& options) {
  if (!options.memory_limit) return false;
  const int64_t limit = *options.memory_limit;
  XL_ASSIGN_OR_RETURN(bool changed, InsertCopies(module, options));
  // The walk knows neither the gaps in the arena nor the room in the results,
  // so each round is checked against a real assignment.
  int64_t least = std::numeric_limits<int64_t>::max();
  std::string largest;
  for (int round = 0, setbacks = 0;; ++round) {
    XL_ASSIGN_OR_RETURN(const BufferAssignment buffers,
                        BufferAssignment::Run(module, options));
    const int64_t bytes = buffers.arena_bytes();
    if (bytes <= limit) return changed;
    if (bytes < least) {
      least = bytes;
      largest = buffers.DescribePeak(10);
    } else {
      ++setbacks;
    }
    const int64_t excess = bytes - std::max<int64_t>(limit, 0);
    if (round == kMaxRounds || setbacks == kMaxSetbacks ||
        !(LowerPeak(module, options, excess + bytes / 100 * round) ||
          LowerPeak(module, options, excess + bytes / 4))) {
      break;
    }
    changed = true;
    module.RemoveUnreachableComputations();
    XL_RETURN_IF_ERROR(InsertCopies(module, options).status());
  }
  return absl::ResourceExhaustedError(
      absl::StrCat("module ", module.name(), " needs ", least,
                   " bytes of temporary memory even with rematerialization, "
                   "and the limit is ",
                   limit, ". The largest buffers live at its peak:\n",
                   absl::StripSuffix(largest, "\n")));
}

XLA_LITE_REGISTER_PASS("rematerialization",
                       "Recomputes arrays until memory fits --memory_limit.",
                       RematerializeToLimit);

}  // namespace xla_lite
