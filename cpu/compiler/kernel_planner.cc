#include "cpu/compiler/kernel_planner.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "cpu/convolution/plan_convolution.h"
#include "cpu/dot/plan_dot.h"
#include "cpu/fft/plan_fft.h"
#include "cpu/passes/row_blocking.h"
#include "cpu/sort/plan_sort.h"
#include "xla_lite/analysis/leaf_table.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/fusion/kernel_group.h"
#include "xla_lite/runtime/signature.h"

namespace xla_lite::cpu {
namespace {

// The least work, in nanoseconds, that is worth handing to another thread.
constexpr double kTaskNanoseconds = 2500;
constexpr double kMaxTasks = 1 << 20;

// Gives each temporary the lowest offset that is free while it lives. `lives`
// are the first and last stage that use each.
void PlaceTemporaries(const std::vector<Interval>& lives, RowGroupPlan& group) {
  const auto size_of = [&](size_t i) {
    return RoundUp(group.temporaries[i].row_bytes * group.block_rows, 64);
  };
  for (size_t i = 0; i < lives.size(); ++i) {
    int64_t& offset = group.temporaries[i].offset;
    for (bool moved = true; moved;) {
      moved = false;
      for (size_t j = 0; j < i; ++j) {
        const int64_t start = group.temporaries[j].offset;
        if (lives[j].high < lives[i].low || start >= offset + size_of(i) ||
            start + size_of(j) <= offset)
          continue;
        offset = start + size_of(j);
        moved = true;
      }
    }
    group.block_bytes = std::max(group.block_bytes, offset + size_of(i));
  }
}

}  // namespace

int64_t KernelPlanner::Add(KernelSpec kernel) {
  kernels_.push_back(std::move(kernel));
  return std::ssize(kernels_) - 1;
}

template <typename Plan>
absl::StatusOr<int64_t> KernelPlanner::AddIfPlanned(absl::StatusOr<Plan> plan) {
  if (!plan.ok()) return plan.status();
  return Add(*std::move(plan));
}

absl::StatusOr<KernelPlanner::Entry*> KernelPlanner::EntryFor(
    const HloInstruction& fusion) {
  Entry*& known = entries_[&fusion];
  if (known != nullptr) return known;
  auto alike = distinct_.find(&fusion);
  if (alike == distinct_.end()) {
    XL_ASSIGN_OR_RETURN(LoopNest nest, LoopNest::Create(fusion));
    alike =
        distinct_
            .emplace(&fusion, std::make_unique<Entry>(Entry{std::move(nest)}))
            .first;
  }
  return known = alike->second.get();
}

absl::StatusOr<const LoopNest*> KernelPlanner::NestOf(
    const HloInstruction& fusion) {
  XL_ASSIGN_OR_RETURN(const Entry* entry, EntryFor(fusion));
  return &entry->nest;
}

absl::StatusOr<int64_t> KernelPlanner::Generate(const HloInstruction& fusion,
                                                std::optional<int64_t> rows,
                                                const IntList& streamed) {
  XL_ASSIGN_OR_RETURN(Entry * entry, EntryFor(fusion));
  const auto [known, is_new] =
      entry->kernels.try_emplace({rows.value_or(0), streamed});
  if (!is_new) return known->second;
  const auto tasks = static_cast<int64_t>(std::min(
      EstimateNanoseconds(entry->nest, target_) / kTaskNanoseconds, kMaxTasks));
  if (!rows && tasks < 2) rows = 1;
  functions_.push_back(PlanKernel(entry->nest, target_, rows, streamed));
  return known->second = Add(GeneratedPlan{std::ssize(functions_) - 1,
                                           functions_.back().rows, tasks,
                                           functions_.back().ScratchBytes()});
}

absl::StatusOr<int64_t> KernelPlanner::MakeRowGroup(
    const HloInstruction& fusion, IntSpan streamed) {
  const RowBlocks blocks = *RowBlocksOf(fusion);
  const HloComputation& body = *fusion.callee();
  RowGroupPlan group = {.rows = blocks.rows, .block_rows = blocks.block_rows};
  absl::flat_hash_map<KernelResult, int64_t> numbers;
  for (HloInstruction* parameter : body.parameters())
    numbers[ResultNamedBy(parameter)] = group.buffer_count++;
  for (HloInstruction* output : fusion.shape().IsTuple()
                                    ? body.root()->operands()
                                    : std::vector{body.root()}) {
    numbers[ResultNamedBy(output)] = group.buffer_count++;
  }

  std::vector<HloInstruction*> kernels = body.PostOrder();
  std::erase_if(kernels, [](const HloInstruction* i) {
    return i->opcode() == HloOpcode::kParameter || ForwardsBuffers(*i);
  });
  std::vector<Interval> lives;
  IntList reads(group.buffer_count);
  for (HloInstruction* kernel : kernels) {
    const int64_t now = std::ssize(group.stages);
    RowGroupPlan::Stage& stage = group.stages.emplace_back();
    for (HloInstruction* operand : kernel->operands()) {
      const int64_t number =
          stage.buffers.emplace_back(numbers.at(ResultNamedBy(operand)));
      if (number < group.buffer_count) {
        ++reads[number];
      } else {
        lives[number - group.buffer_count].high = now;
      }
    }
    int64_t leaf = 0;
    for (const Shape& shape : kernel->shape().Leaves()) {
      const auto [number, is_temporary] = numbers.try_emplace(
          {kernel, leaf++}, group.buffer_count + std::ssize(lives));
      stage.buffers.push_back(number->second);
      if (!is_temporary) continue;
      group.temporaries.push_back({.row_bytes = shape.ByteSize() / group.rows});
      lives.push_back({now, now});
    }
  }
  PlaceTemporaries(lives, group);

  for (size_t i = 0; i < kernels.size(); ++i) {
    const HloInstruction* kernel = kernels[i];
    RowGroupPlan::Stage& stage = group.stages[i];
    IntList own_streamed;
    for (int64_t b = kernel->operand_count(); b < std::ssize(stage.buffers);
         ++b) {
      if (Contains(streamed, stage.buffers[b]) && reads[stage.buffers[b]] == 0)
        own_streamed.push_back(b);
    }
    if (kernel->opcode() == HloOpcode::kFusion) {
      XL_ASSIGN_OR_RETURN(stage.kernel,
                          Generate(*kernel, group.rows, own_streamed));
    } else {
      XL_ASSIGN_OR_RETURN(stage.kernel, KernelFor(*kernel));
      const Shape result = kernel->shape().Leaves()[0];
      stage.rows_per_row =
          result.ElementCount() / result.dimensions().back() / group.rows;
    }
  }
  return Add(std::move(group));
}

absl::StatusOr<int64_t> KernelPlanner::KernelFor(
    const HloInstruction& instruction, IntSpan streamed) {
  switch (instruction.opcode()) {
    case HloOpcode::kFusion:
      if (RowBlocksOf(instruction)) return MakeRowGroup(instruction, streamed);
      return Generate(instruction, std::nullopt, Join(streamed, {}));
    case HloOpcode::kCopy:
      return Add(CopyPlan{instruction.shape().ByteSize()});
    case HloOpcode::kCustomCall: {
      CustomCallSignature signature = SignatureOfCustomCall(instruction);
      return Add(CustomCallPlan{instruction.Get(attr::kCustomCallTarget),
                                instruction.Get(attr::kBackendConfig),
                                std::move(signature.operands),
                                std::move(signature.results)});
    }
    case HloOpcode::kDot:
      return AddIfPlanned(PlanDot(instruction));
    case HloOpcode::kConvolution:
      return AddIfPlanned(PlanConvolution(instruction));
    case HloOpcode::kSort:
      return AddIfPlanned(PlanSort(instruction));
    case HloOpcode::kTopk:
      return AddIfPlanned(PlanTopK(instruction));
    case HloOpcode::kFft:
      return AddIfPlanned(PlanFft(instruction));
    default:
      return UnsupportedAt(instruction,
                           absl::StrCat("the cpu platform cannot run `",
                                        OpcodeName(instruction.opcode()), "`"));
  }
}

}  // namespace xla_lite::cpu
