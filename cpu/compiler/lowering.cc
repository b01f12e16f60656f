#include "cpu/compiler/lowering.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "cpu/compiler/kernel_description.h"
#include "cpu/compiler/kernel_library.h"
#include "cpu/executable/kernels.h"
#include "cpu/passes/row_blocking.h"
#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/leaf_table.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/memory/plan_memory.h"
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

bool NeedsKernel(const HloInstruction& instruction) {
  const HloOpcode opcode = instruction.opcode();
  return opcode != HloOpcode::kParameter && opcode != HloOpcode::kConstant &&
         !IsControlFlow(instruction) && !ForwardsBuffers(instruction) &&
         (instruction.shape().ByteSize() > 0 ||
          opcode == HloOpcode::kCustomCall);
}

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

class Lowering {
 public:
  Lowering(const HloModule& module, const BufferAssignment& buffers,
           const Target& target, int threads, bool for_profile)
      : entry_(*module.entry()),
        buffers_(buffers),
        target_(target),
        library_(target, threads),
        has_function_(std::ranges::any_of(
            entry_.Instructions(),
            [](const HloInstruction* i) { return IsControlFlow(*i); })),
        may_inline_(has_function_ && !for_profile) {
    if (!for_profile) return;
    costs_.emplace(module);
    result_.descriptions.emplace();
  }

  absl::StatusOr<LoweredModule> Run() {
    Program& program = result_.program;
    program = {
        .parameter_shapes = ParameterShapes(*entry_.parent()),
        .result_shape = entry_.root()->shape(),
        .donated_buffers = DonatedBuffers(*entry_.parent()),
        .cpu_model = std::string(target_.cpu_model),
        .vector_bits = target_.vector_bits,
        .arena_bytes = buffers_.arena_bytes(),
        .takes_rng_counter = RngCounterParameter(*entry_.parent()) != nullptr};
    result_.constants = buffers_.constants();
    parameter_bases_ = NumberArrays(Shape::Tuple(program.parameter_shapes));
    result_bases_ = NumberArrays(program.result_shape);

    XL_ASSIGN_OR_RETURN(Block block, LowerComputation(entry_, false));
    program.kernels = library_.kernels();
    result_.kernels = library_.functions();
    int64_t function = std::ssize(result_.kernels);
    for (size_t i = 0; i < result_.comparators.size(); ++i)
      program.comparators.push_back(function++);
    if (has_function_) {
      result_.control_flow = std::move(block);
      program.control_flow = function;
    }
    return std::move(result_);
  }

 private:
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
    if (!IsLoopFusion(instruction)) {
      int64_t bytes = instruction.shape().ByteSize();
      for (const HloInstruction* operand : instruction.operands())
        bytes += operand->shape().ByteSize();
      return static_cast<double>(bytes) / 50;
    }
    XL_ASSIGN_OR_RETURN(const LoopNest* nest, library_.NestOf(instruction));
    return EstimateNanoseconds(*nest, target_);
  }

  absl::StatusOr<Block> LowerComputation(const HloComputation& computation,
                                         bool in_loop) {
    const std::vector<HloInstruction*> schedule = computation.Instructions();
    double total = 0;
    for (const HloInstruction* instruction : schedule) {
      XL_ASSIGN_OR_RETURN(const double nanoseconds, Nanoseconds(*instruction));
      total += nanoseconds;
    }
    const bool may_inline =
        may_inline_ &&
        std::ranges::count_if(schedule, [](const HloInstruction* i) {
          return NeedsKernel(*i);
        }) <= kMaxInlineKernels;
    Block block;
    for (const HloInstruction* instruction : schedule) {
      if (instruction->opcode() == HloOpcode::kWhile) {
        WhileLoop loop = {
            .predicate = AddressOf(*instruction->while_condition()->root())};
        XL_ASSIGN_OR_RETURN(
            loop.condition,
            LowerComputation(*instruction->while_condition(), true));
        XL_ASSIGN_OR_RETURN(loop.body,
                            LowerComputation(*instruction->while_body(), true));
        block.push_back({std::move(loop)});
      } else if (instruction->opcode() == HloOpcode::kConditional) {
        const HloInstruction& selector = *instruction->operand(0);
        Branches choice = {AddressOf(selector),
                           selector.element_type() == PrimitiveType::kPred};
        for (const HloComputation* branch :
             instruction->called_computations()) {
          XL_ASSIGN_OR_RETURN(choice.branches.emplace_back(),
                              LowerComputation(*branch, in_loop));
        }
        block.push_back({std::move(choice)});
      } else if (NeedsKernel(*instruction)) {
        XL_RETURN_IF_ERROR(LowerKernel(*instruction, may_inline,
                                       in_loop && total < kShortTripNanoseconds,
                                       block));
      }
    }
    return block;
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
      XL_ASSIGN_OR_RETURN(const LoopNest* nest, library_.NestOf(instruction));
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

    if (instruction.opcode() == HloOpcode::kCustomCall)
      CopyAliasedOperands(instruction, buffers, block);
    XL_ASSIGN_OR_RETURN(
        const int64_t kernel,
        library_.KernelFor(instruction, StreamedBuffers(instruction, buffers)));
    if (const auto* sort = std::get_if<SortPlan>(&library_.kernels()[kernel]);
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
              {library_.Add(CopyPlan{signature.results[result].ByteSize()}),
               {from, to}},
              block);
    }
  }

  void AddStep(const HloInstruction& instruction, Step step, Block& block) {
    std::vector<Step>& steps = result_.program.steps;
    if (block.empty() || !std::holds_alternative<CallSteps>(block.back().what))
      block.push_back({CallSteps{std::ssize(steps), 0}});
    auto& call = std::get<CallSteps>(block.back().what);
    ++call.count;
    call.may_fail |= instruction.opcode() == HloOpcode::kCustomCall;
    steps.push_back(std::move(step));
    if (costs_)
      result_.descriptions->push_back(DescribeKernel(instruction, *costs_));
  }

  const HloComputation& entry_;
  const BufferAssignment& buffers_;
  const Target& target_;
  KernelLibrary library_;
  const bool has_function_;
  const bool may_inline_;
  std::optional<CostAnalysis> costs_;
  int64_t first_fixed_base_ = 1;
  IntList parameter_bases_;
  IntList result_bases_;
  LoweredModule result_;
};

absl::StatusOr<int64_t> ScratchBytesOf(const HloModule& module,
                                       const Target& target, int threads) {
  KernelLibrary library(target, threads);
  Program program = {.vector_bits = target.vector_bits};
  for (const HloComputation* computation :
       CallGraph(module).SequentialComputations()) {
    for (const HloInstruction* instruction : computation->Instructions()) {
      if (!NeedsKernel(*instruction) ||
          instruction->opcode() == HloOpcode::kCustomCall)
        continue;
      XL_ASSIGN_OR_RETURN(program.steps.emplace_back().kernel,
                          library.KernelFor(*instruction));
    }
  }
  program.kernels = library.kernels();
  const std::vector<const void*> no_code(library.functions().size());
  XL_ASSIGN_OR_RETURN(const Kernels kernels,
                      MakeKernels(program, kAllKernelMakers, no_code, {}));
  return LargestScratch(program, kernels, threads).Total(threads);
}

}  // namespace

absl::StatusOr<BufferAssignment> PlanCpuMemory(
    HloModule& module, const Target& target, int threads,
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
                                    const Target& target, int threads,
                                    bool for_profile) {
  return Lowering(module, buffers, target, threads, for_profile).Run();
}

}  // namespace xla_lite::cpu
