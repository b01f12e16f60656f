#include "cpu/compiler/lowering.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "cpu/compiler/kernel_description.h"
#include "cpu/compiler/kernel_planner.h"
#include "cpu/direct/plan_direct.h"
#include "cpu/executable/kernels.h"
#include "cpu/passes/row_blocking.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/leaf_table.h"
#include "xla_lite/backend/control_flow.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/memory/plan_memory.h"
#include "xla_lite/passes/trip_count_annotator.h"
#include "xla_lite/runtime/signature.h"
#include "xla_lite/semantics/rng_counter.h"

namespace xla_lite::cpu {
namespace {

// A kernel becomes part of the program's own function if it and its whole loop
// are so short that calls would show.
constexpr double kInlineNanoseconds = 200;
constexpr double kShortTripNanoseconds = 3000;
constexpr int64_t kInlineCopyBytes = 256;
// LLVM's time grows faster than the square of a block's loads, so a computation
// of more kernels than this calls them all.
constexpr int64_t kMaxInlineKernels = 256;
// For a loop whose trips are not known: years.
constexpr double kUnknownNanoseconds = 1e18;
// Bounds the time that finding independent steps takes.
constexpr size_t kMaxUnorderedAccesses = 512;

bool IsLoopFusion(const HloInstruction& instruction) {
  return instruction.opcode() == HloOpcode::kFusion &&
         !RowBlocksOf(instruction);
}

bool OnlyTheCallerReads(const HloInstruction& value) {
  return value.parent()->IsEntry() &&
         std::ranges::all_of(value.uses(), [](const HloUse& use) {
           return ForwardsBuffers(*use.user) && OnlyTheCallerReads(*use.user);
         });
}

using DirectPlans = absl::flat_hash_map<const HloInstruction*, DirectPlan>;

// Plans for all of the fusions, or else for none, since LLVM's time is mostly
// that of starting it.
DirectPlans PlanAllDirectly(const HloComputation& entry) {
  // About what a framework spends on each call anyway.
  double nanoseconds = 5000;
  DirectPlans plans;
  for (const HloInstruction* op : entry.Instructions()) {
    if (op->opcode() != HloOpcode::kFusion) continue;
    std::optional<DirectPlan> plan =
        IsLoopFusion(*op) ? PlanDirect(*op, nanoseconds) : std::nullopt;
    if (!plan) return {};
    plans[op] = *std::move(plan);
  }
  return plans;
}

class Lowering {
 public:
  Lowering(const HloModule& module, const BufferAssignment& buffers,
           const CpuTarget& target, bool for_profile, bool quickly)
      : entry_(*module.entry()),
        buffers_(buffers),
        target_(target),
        planner_(target),
        has_function_(std::ranges::any_of(
            entry_.Instructions(),
            [](const HloInstruction* i) { return IsControlFlow(*i); })),
        may_inline_(has_function_ && !for_profile),
        costs_(module) {
    if (for_profile) result_.descriptions.emplace();
    if (quickly && !has_function_) direct_ = PlanAllDirectly(entry_);
  }

  absl::StatusOr<LoweredModule> Run() {
    Program& program = result_.program;
    program = {
        .parameter_shapes = ParameterShapes(*entry_.parent()),
        .result_shape = entry_.root()->shape(),
        .donated_buffers = DonatedBuffers(*entry_.parent()),
        .cpu_model = std::string(target_.features.model()),
        .vector_bits = target_.vector_bits,
        .arena_bytes = buffers_.arena_bytes(),
        .takes_rng_counter = RngCounterParameter(*entry_.parent()) != nullptr};
    result_.constants = buffers_.constants();
    parameter_bases_ = NumberArrays(Shape::Tuple(program.parameter_shapes));
    const int64_t first_result_base = first_fixed_base_;
    result_bases_ = NumberArrays(program.result_shape);
    for (const auto& [argument, result] : program.donated_buffers)
      donors_[1 + argument] = first_result_base + result;

    XL_ASSIGN_OR_RETURN(const double nanoseconds,
                        SurveyComputation(entry_, false));
    program.nanoseconds = static_cast<int64_t>(nanoseconds) + 1;
    XL_ASSIGN_OR_RETURN(Block block, LowerComputation<Block>(entry_, *this));
    program.kernels = planner_.kernels();
    result_.kernels = planner_.functions();
    int64_t function = std::ssize(result_.kernels);
    for (size_t i = 0; i < result_.comparators.size(); ++i)
      program.comparators.push_back(function++);
    if (has_function_) {
      result_.control_flow = std::move(block);
      program.control_flow = function;
    }
    return std::move(result_);
  }

  // For LowerComputation.
  absl::Status AddKernel(const HloInstruction& kernel, Block& to) {
    const Survey& survey = surveys_.at(kernel.parent());
    return LowerKernel(kernel,
                       may_inline_ && survey.kernels <= kMaxInlineKernels,
                       survey.is_short_trip, to);
  }
  static bool NeedsCondition(const HloInstruction&) { return true; }
  void AddLoop(const HloInstruction& loop, Block condition, Block body,
               Block& to) const {
    to.push_back(
        {WhileLoop{.condition = std::move(condition),
                   .predicate = AddressOf(*loop.while_condition()->root()),
                   .body = std::move(body)}});
  }
  void AddChoice(const HloInstruction& choice, std::vector<Block> branches,
                 Block& to) const {
    const HloInstruction& selector = *choice.operand(0);
    to.push_back({Branches{AddressOf(selector),
                           selector.element_type() == PrimitiveType::kPred,
                           std::move(branches)}});
  }

 private:
  struct Survey {
    int64_t kernels = 0;
    bool is_short_trip = false;
  };

  struct Access {
    Address start;
    int64_t bytes;
    bool writes;
  };

  // The base of each leaf. Callers pass no buffer for a token.
  IntList NumberArrays(const Shape& shape) {
    IntList bases;
    for (const Shape& leaf : shape.Leaves())
      bases.push_back(leaf.IsArray() ? first_fixed_base_++ : 0);
    return bases;
  }

  Address AddressOf(const BufferSlice& slice) const {
    if (slice.size == 0) return {};
    switch (slice.kind) {
      case BufferSlice::Kind::kParameter:
        return {parameter_bases_[slice.index], slice.offset};
      case BufferSlice::Kind::kResult:
        return {result_bases_[slice.index], slice.offset};
      case BufferSlice::Kind::kConstant:
        return {first_fixed_base_ + slice.index, slice.offset};
      case BufferSlice::Kind::kArena:
        break;
    }
    return {0, slice.offset};
  }

  Address AddressOf(const HloInstruction& array) const {
    return AddressOf(buffers_.slice(array));
  }

  std::vector<Address> BuffersOf(const HloInstruction& instruction) const {
    std::vector<Address> addresses;
    const auto add = [&](const HloInstruction& value) {
      if (value.shape().IsArray()) return addresses.push_back(AddressOf(value));
      int64_t i = 0;
      for (const Shape& leaf : value.shape().Leaves()) {
        if (leaf.IsArray())
          addresses.push_back(AddressOf(buffers_.slice(value, i)));
        ++i;
      }
    };
    for (const HloInstruction* operand : instruction.operands()) add(*operand);
    add(instruction);
    return addresses;
  }

  // The outputs that would be gone from the caches before anything reads them,
  // and that are not in cache already as an operand.
  IntList StreamedBuffers(const HloInstruction& kernel,
                          const std::vector<Address>& addresses) const {
    int64_t touched = kernel.shape().ByteSize();
    for (const HloInstruction* operand : kernel.operands())
      touched += operand->shape().ByteSize();
    const int64_t cache = target_.cache_bytes;
    IntList streamed;
    if (kernel.opcode() != HloOpcode::kFusion || touched < cache * 3 / 4)
      return streamed;
    int64_t buffer = kernel.operand_count();
    for (const BufferSlice& slice : buffers_.slices(kernel)) {
      const bool is_late = slice.size >= cache || (slice.size >= cache / 8 &&
                                                   OnlyTheCallerReads(kernel));
      if (is_late && std::ranges::count(addresses, addresses[buffer]) == 1)
        streamed.push_back(buffer);
      ++buffer;
    }
    return streamed;
  }

  absl::StatusOr<double> Nanoseconds(const HloInstruction& instruction) {
    if (!NeedsKernel(instruction)) return 0;
    if (!IsLoopFusion(instruction) || direct_.contains(&instruction)) {
      int64_t bytes = instruction.shape().ByteSize();
      for (const HloInstruction* operand : instruction.operands())
        bytes += operand->shape().ByteSize();
      return static_cast<double>(bytes) / 50;
    }
    XL_ASSIGN_OR_RETURN(const LoopNest* nest, planner_.NestOf(instruction));
    return EstimateNanoseconds(*nest, target_);
  }

  // Returns about how long one core takes over it, with all that it calls.
  absl::StatusOr<double> SurveyComputation(const HloComputation& computation,
                                           bool in_loop) {
    Survey survey;
    double own = 0, rest = 0;
    for (const HloInstruction* instruction : computation.Instructions()) {
      XL_ASSIGN_OR_RETURN(const double nanoseconds, Nanoseconds(*instruction));
      own += nanoseconds;
      survey.kernels += NeedsKernel(*instruction);
      if (NeedsKernel(*instruction) && !IsLoopFusion(*instruction))
        rest += ArithmeticNanoseconds(*instruction);
      if (!IsControlFlow(*instruction)) continue;
      const bool is_loop = instruction->opcode() == HloOpcode::kWhile;
      const double trips =
          is_loop ? static_cast<double>(
                        AnnotatedTripCount(*instruction).value_or(INT64_MAX))
                  : 1;
      for (const HloComputation* callee : instruction->called_computations()) {
        XL_ASSIGN_OR_RETURN(const double once,
                            SurveyComputation(*callee, in_loop || is_loop));
        rest += trips * (once + 1);
      }
    }
    survey.is_short_trip = in_loop && own < kShortTripNanoseconds;
    surveys_[&computation] = survey;
    return std::min(own + rest, kUnknownNanoseconds);
  }

  // What a library kernel takes besides moving its bytes. Of a custom call,
  // only those are known, and it is taken to be as slow as a sort.
  double ArithmeticNanoseconds(const HloInstruction& kernel) const {
    const Cost cost = costs_.Of(kernel);
    const bool is_slow = kernel.opcode() == HloOpcode::kCustomCall ||
                         kernel.opcode() == HloOpcode::kSort;
    return is_slow ? cost.bytes : cost.flops / 50;
  }

  // Whether the kernel may run beside the steps since the last for which this
  // was false.
  bool IsIndependent(const HloInstruction& kernel, bool follows_steps) {
    std::vector<Access> accesses;
    const auto add = [&](const HloInstruction& value, bool writes) {
      for (const BufferSlice& slice : buffers_.slices(value)) {
        Address start = AddressOf(slice);
        if (const auto result = donors_.find(start.base);
            result != donors_.end())
          start.base = result->second;
        accesses.push_back({start, slice.size, writes});
      }
    };
    for (const HloInstruction* operand : kernel.operands())
      add(*operand, false);
    add(kernel, true);
    const auto conflicts = [&](const Access& a) {
      return std::ranges::any_of(unordered_, [&](const Access& b) {
        return (a.writes || b.writes) && a.start.base == b.start.base &&
               a.start.offset < b.start.offset + b.bytes &&
               b.start.offset < a.start.offset + a.bytes;
      });
    };
    const bool is_independent = follows_steps && IsLoopFusion(kernel) &&
                                !unordered_.empty() &&
                                unordered_.size() < kMaxUnorderedAccesses &&
                                std::ranges::none_of(accesses, conflicts);
    if (!is_independent) unordered_.clear();
    if (IsLoopFusion(kernel))
      unordered_.insert(unordered_.end(), accesses.begin(), accesses.end());
    return is_independent;
  }

  absl::Status LowerKernel(const HloInstruction& instruction, bool may_inline,
                           bool in_short_loop, Block& block) {
    std::vector<Address> buffers = BuffersOf(instruction);
    if (instruction.opcode() == HloOpcode::kCopy) {
      if (buffers[0] == buffers[1]) return absl::OkStatus();
      if (const int64_t bytes = instruction.shape().ByteSize();
          may_inline && bytes <= kInlineCopyBytes) {
        block.push_back({InlineCopy{buffers[0], buffers[1], bytes}});
        return absl::OkStatus();
      }
    }
    if (may_inline && IsLoopFusion(instruction)) {
      XL_ASSIGN_OR_RETURN(const LoopNest* nest, planner_.NestOf(instruction));
      // A scalar kernel is also quicker to compile inline than as a function.
      if (nest->StepCount() == 1 ||
          (in_short_loop &&
           EstimateNanoseconds(*nest, target_) < kInlineNanoseconds)) {
        auto plan = std::make_shared<KernelPlan>(PlanKernel(*nest, target_, 1));
        if (plan->ScratchBytes() == 0) {
          block.push_back({InlineKernel{std::move(plan), std::move(buffers)}});
          return absl::OkStatus();
        }
      }
    }

    if (const auto direct = direct_.find(&instruction);
        direct != direct_.end()) {
      AddStep(instruction, {planner_.Add(direct->second), std::move(buffers)},
              block);
      return absl::OkStatus();
    }
    if (instruction.opcode() == HloOpcode::kCustomCall)
      CopyAliasedOperands(instruction, buffers, block);
    XL_ASSIGN_OR_RETURN(
        const int64_t kernel,
        planner_.KernelFor(instruction, StreamedBuffers(instruction, buffers)));
    if (const auto* sort = std::get_if<SortPlan>(&planner_.kernels()[kernel]);
        sort != nullptr && sort->keys.empty()) {
      buffers.push_back({first_fixed_base_ + std::ssize(result_.constants) +
                             std::ssize(result_.comparators),
                         0});
      result_.comparators.push_back(instruction.callee());
    }
    AddStep(instruction, {kernel, std::move(buffers)}, block);
    return absl::OkStatus();
  }

  // The target finds such an operand in its result's buffer.
  void CopyAliasedOperands(const HloInstruction& call,
                           std::vector<Address>& buffers, Block& block) {
    const CustomCallSignature signature = SignatureOfCustomCall(call);
    for (const auto& [operand, result] : signature.aliases) {
      const Address to = buffers[signature.operands.size() + result];
      const Address from = std::exchange(buffers[operand], to);
      AddStep(call,
              {planner_.Add(CopyPlan{signature.results[result].ByteSize()}),
               {from, to}},
              block);
    }
  }

  void AddStep(const HloInstruction& instruction, Step step, Block& block) {
    std::vector<Step>& steps = result_.program.steps;
    if (block.empty() || !std::holds_alternative<CallSteps>(block.back().what))
      block.push_back({CallSteps{std::ssize(steps), 0}});
    auto& call = std::get<CallSteps>(block.back().what);
    step.is_independent = IsIndependent(instruction, call.count++ > 0);
    step.nanoseconds = static_cast<int64_t>(
        std::min(Nanoseconds(instruction).value_or(0), kUnknownNanoseconds));
    call.may_fail |= instruction.opcode() == HloOpcode::kCustomCall;
    steps.push_back(std::move(step));
    if (result_.descriptions)
      result_.descriptions->push_back(DescribeKernel(instruction, costs_));
  }

  const HloComputation& entry_;
  const BufferAssignment& buffers_;
  const CpuTarget& target_;
  KernelPlanner planner_;
  const bool has_function_;
  const bool may_inline_;
  const CostAnalysis costs_;
  DirectPlans direct_;
  absl::flat_hash_map<const HloComputation*, Survey> surveys_;
  // What the latest steps, which need no order among themselves, read and
  // write.
  std::vector<Access> unordered_;
  int64_t first_fixed_base_ = 1;
  // From the base of a donated argument to that of its result, whose memory it
  // is in.
  absl::flat_hash_map<int64_t, int64_t> donors_;
  IntList parameter_bases_;
  IntList result_bases_;
  LoweredModule result_;
};

absl::StatusOr<int64_t> ScratchBytesOf(const HloModule& module,
                                       const CpuTarget& target, int threads) {
  KernelPlanner planner(target);
  Program program = {.vector_bits = target.vector_bits};
  for (const HloComputation* computation :
       CallGraph(module).SequentialComputations()) {
    for (const HloInstruction* instruction : computation->Instructions()) {
      if (!NeedsKernel(*instruction) ||
          instruction->opcode() == HloOpcode::kCustomCall)
        continue;
      XL_ASSIGN_OR_RETURN(program.steps.emplace_back().kernel,
                          planner.KernelFor(*instruction));
    }
  }
  program.kernels = planner.kernels();
  const std::vector<const void*> no_code(planner.functions().size());
  XL_ASSIGN_OR_RETURN(const Kernels kernels,
                      MakeKernels(program, kAllKernelMakers, no_code, nullptr));
  return LargestScratch(program, kernels).Total(threads);
}

}  // namespace

absl::StatusOr<BufferAssignment> PlanCpuMemory(
    HloModule& module, const CpuTarget& target, int threads,
    std::optional<int64_t> memory_limit) {
  MemoryOptions options = {.donate = true};
  if (memory_limit) {
    XL_ASSIGN_OR_RETURN(const int64_t scratch,
                        ScratchBytesOf(module, target, threads));
    options.memory_limit = std::max<int64_t>(*memory_limit - scratch, 0) /
                           kSliceAlignment * kSliceAlignment;
  }
  return PlanMemory(module, options);
}

absl::StatusOr<LoweredModule> Lower(const HloModule& module,
                                    const BufferAssignment& buffers,
                                    const CpuTarget& target, bool for_profile,
                                    bool quickly) {
  return Lowering(module, buffers, target, for_profile, quickly).Run();
}

}  // namespace xla_lite::cpu
