#include "gpu/compiler/lowering.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "gpu/compiler/planner.h"
#include "xla_lite/analysis/alike.h"
#include "xla_lite/backend/control_flow.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/memory/plan_memory.h"
#include "xla_lite/passes/trip_count_annotator.h"
#include "xla_lite/runtime/signature.h"
#include "xla_lite/semantics/rng_counter.h"

namespace xla_lite::gpu {

namespace {

// So many kernels repay the start of another module.
constexpr int64_t kKernelsPerTurn = 4;

bool Overlap(const Slice& a, const Slice& b) {
  return a.kind == b.kind && a.index == b.index &&
         a.offset < b.offset + b.size && b.offset < a.offset + a.size;
}

// The buffers of one instruction, as its plan numbers them.
struct Buffers {
  std::vector<Slice> slices;

  Slice operator[](const PlanBuffer& buffer) const {
    Slice slice = slices[buffer.number];
    slice.offset += buffer.offset;
    slice.size = buffer.bytes < 0 ? slice.size - buffer.offset : buffer.bytes;
    return slice;
  }
};

class Lowering {
 public:
  Lowering(const BufferAssignment& buffers, const GpuTarget& device,
           int most_modules)
      : buffers_(buffers), device_(device), most_modules_(most_modules) {}

  absl::StatusOr<LoweredModule> Run(const HloComputation& entry) {
    Program& program = result_.program;
    program = {
        .parameter_shapes = ParameterShapes(*entry.parent()),
        .result_shape = entry.root()->shape(),
        .compute_capability = device_.compute_capability,
        .arena_bytes = buffers_.arena_bytes(),
        .constants = buffers_.constants(),
        .donated_buffers = DonatedBuffers(*entry.parent()),
        .takes_rng_counter = RngCounterParameter(*entry.parent()) != nullptr,
        .updates_in_place = true};
    for (const auto& [argument, result] : program.donated_buffers)
      donors_[argument] = result;
    arguments_ = ArrayNumbers(Shape::Tuple(program.parameter_shapes));
    results_ = ArrayNumbers(program.result_shape);
    XL_ASSIGN_OR_RETURN(program.commands,
                        LowerComputation<CommandList>(entry, *this));
    return std::move(result_);
  }

  // For LowerComputation.
  absl::Status AddKernel(const HloInstruction& kernel, CommandList& to) {
    if (kernel.opcode() != HloOpcode::kCustomCall)
      return LowerInstruction(kernel, to);
    LowerCall(kernel, to);
    return absl::OkStatus();
  }
  static bool NeedsCondition(const HloInstruction& loop) {
    return !AnnotatedTripCount(loop);
  }
  void AddLoop(const HloInstruction& loop, CommandList condition,
               CommandList body, CommandList& to) const {
    to.push_back(
        {While{std::move(condition), SliceOf(*loop.while_condition()->root()),
               std::move(body), AnnotatedTripCount(loop)}});
  }
  void AddChoice(const HloInstruction& choice,
                 std::vector<CommandList> branches, CommandList& to) const {
    to.push_back(
        {Conditional{SliceOf(*choice.operand(0)), std::move(branches)}});
  }

 private:
  Slice SliceOf(const BufferSlice& slice) const {
    if (slice.size == 0) return {};
    switch (slice.kind) {
      case BufferSlice::Kind::kParameter:
        if (const auto result = donors_.find(arguments_[slice.index]);
            result != donors_.end())
          return {Slice::Kind::kResult, result->second, slice.offset,
                  slice.size};
        return {Slice::Kind::kArgument, arguments_[slice.index], slice.offset,
                slice.size};
      case BufferSlice::Kind::kResult:
        return {Slice::Kind::kResult, results_[slice.index], slice.offset,
                slice.size};
      case BufferSlice::Kind::kConstant:
        return {Slice::Kind::kConstant, slice.index, slice.offset, slice.size};
      case BufferSlice::Kind::kArena:
        break;
    }
    return {Slice::Kind::kArena, 0, slice.offset, slice.size};
  }

  Slice SliceOf(const HloInstruction& array) const {
    return SliceOf(buffers_.slice(array));
  }

  void LowerCall(const HloInstruction& instruction,
                 CommandList& commands) const {
    CustomCallSignature signature = SignatureOfCustomCall(instruction);
    Call call = {instruction.Get(attr::kCustomCallTarget),
                 instruction.Get(attr::kBackendConfig),
                 std::move(signature.operands), std::move(signature.results)};
    const auto add_arrays = [&](const HloInstruction& value,
                                std::vector<Slice>& slices) {
      const std::vector<Shape> leaves = value.shape().Leaves();
      for (size_t i = 0; i < leaves.size(); ++i) {
        if (leaves[i].IsArray())
          slices.push_back(SliceOf(buffers_.slices(value)[i]));
      }
    };
    for (const HloInstruction* operand : instruction.operands())
      add_arrays(*operand, call.operands);
    add_arrays(instruction, call.results);
    for (const auto& [operand, result] : signature.aliases)
      commands.push_back(
          {Copy{std::exchange(call.operands[operand], call.results[result]),
                call.results[result]}});
    commands.push_back({std::move(call)});
  }

  absl::Status LowerInstruction(const HloInstruction& instruction,
                                CommandList& commands) {
    const auto [plan, is_new] = plans_.try_emplace(&instruction);
    if (is_new) {
      XL_ASSIGN_OR_RETURN(plan->second, PlanInstruction(instruction, device_));
    }
    Buffers buffers;
    for (const HloInstruction* operand : instruction.operands())
      buffers.slices.push_back(SliceOf(*operand));
    for (const BufferSlice& slice : buffers_.slices(instruction))
      buffers.slices.push_back(SliceOf(slice));
    buffers.slices.push_back(SliceOf(buffers_.scratch(instruction)));
    for (const auto& step : plan->second.steps) {
      if (const auto* launch = std::get_if<PlannedLaunch>(&step)) {
        if (launch->blocks > kMaxBlocks ||
            std::ssize(launch->buffers) + std::ssize(launch->scalars) >
                kMaxKernelArguments)
          return UnsupportedAt(instruction,
                               "this needs more blocks or more arguments than "
                               "a GPU kernel can have");
        commands.push_back({LowerLaunch(*launch, buffers)});
      } else if (const auto* copy = std::get_if<PlannedCopy>(&step)) {
        if (buffers[copy->from] != buffers[copy->to])
          commands.push_back({Copy{buffers[copy->from], buffers[copy->to]}});
      } else if (const auto* fill = std::get_if<PlannedFill>(&step)) {
        commands.push_back({Fill{buffers[fill->to], fill->byte}});
      } else if (const auto* offer = std::get_if<PlannedConvolution>(&step)) {
        commands.push_back(
            {Convolution{offer->geometry, buffers[{0}], buffers[{1}],
                         buffers[{2}], buffers[offer->is_left]}});
      } else {
        auto [gemm, lhs, rhs, out, bias] = std::get<PlannedGemm>(step);
        gemm.lhs.slice = buffers[lhs];
        gemm.rhs.slice = buffers[rhs];
        gemm.out.slice = buffers[out];
        if (bias) gemm.bias = buffers[*bias];
        commands.push_back({gemm});
      }
    }
    return absl::OkStatus();
  }

  Launch LowerLaunch(const PlannedLaunch& planned, const Buffers& buffers) {
    const int64_t number = std::ssize(places_);
    const auto [place, is_new] = places_.try_emplace(planned.kernel.get());
    if (is_new) {
      const int64_t module = number / kKernelsPerTurn % most_modules_;
      if (module == std::ssize(result_.kernels)) result_.kernels.emplace_back();
      place->second = {module, std::ssize(result_.kernels[module])};
      result_.kernels[module].push_back(
          {planned.kernel->name + "_" + std::to_string(number), planned.kernel,
           std::vector<bool>(planned.buffers.size()),
           std::ssize(planned.scalars)});
    }
    Launch launch = {.module = place->second.first,
                     .kernel = place->second.second,
                     .dimensions = {.grid = {planned.blocks},
                                    .block = {planned.kernel->threads}},
                     .scalars = planned.scalars};
    std::vector<bool>& overlaps =
        result_.kernels[launch.module][launch.kernel].overlaps;
    for (const PlanBuffer& buffer : planned.buffers) {
      const size_t last = launch.buffers.size();
      launch.buffers.push_back(buffers[buffer]);
      for (size_t i = 0; i < last; ++i) {
        if (Overlap(launch.buffers[i], launch.buffers[last]))
          overlaps[i] = overlaps[last] = true;
      }
    }
    return launch;
  }

  const BufferAssignment& buffers_;
  const GpuTarget& device_;
  const int most_modules_;
  IntList arguments_;
  IntList results_;
  // From a donated argument to its result, whose memory it is in.
  absl::flat_hash_map<int64_t, int64_t> donors_;
  absl::flat_hash_map<const HloInstruction*, Plan, AlikeHash, AlikeEqual>
      plans_;
  // The module of each kernel, and its number there.
  absl::flat_hash_map<const KernelSource*, std::pair<int64_t, int64_t>> places_;
  LoweredModule result_;
};

}  // namespace

absl::StatusOr<BufferAssignment> PlanGpuMemory(
    HloModule& module, const GpuTarget& device,
    std::optional<int64_t> memory_limit) {
  // Planning memory frees instructions, so an address alone names none.
  absl::flat_hash_map<std::pair<const HloInstruction*, int64_t>, int64_t> known;
  const auto scratch_bytes = [&](const HloInstruction& instruction) {
    const auto [bytes, is_new] =
        known.try_emplace({&instruction, instruction.id()}, 0);
    const bool needs_none =
        instruction.opcode() == HloOpcode::kCustomCall ||
        (instruction.opcode() == HloOpcode::kFusion &&
         instruction.Get(attr::kFusionKind) != FusionKind::kInput);
    if (is_new && NeedsKernel(instruction) && !needs_none) {
      // Lowering reports an error.
      bytes->second =
          PlanInstruction(instruction, device).value_or(Plan()).scratch_bytes;
    }
    return bytes->second;
  };
  return PlanMemory(module, {.donate = true,
                             .memory_limit = memory_limit,
                             .scratch_bytes = scratch_bytes});
}

absl::StatusOr<LoweredModule> Lower(const HloModule& module,
                                    const BufferAssignment& buffers,
                                    const GpuTarget& device, int most_modules) {
  return Lowering(buffers, device, most_modules).Run(*module.entry());
}

}  // namespace xla_lite::gpu
