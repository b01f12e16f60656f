#include "gpu/emitters/row_kernel.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "gpu/emitters/launch.h"
#include "gpu/emitters/reduction.h"
#include "gpu/passes/row_fusion.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/fusion/kernel_group.h"

namespace xla_lite::gpu {

namespace {

// An array between stages, of which a block holds its own rows.
struct Temporary {
  PrimitiveType type;
  int64_t row_elements;
};

struct Stage {
  // Numbers among the kernel's arguments, followed by its temporaries.
  IntList buffers;
  std::shared_ptr<const MappedBody> body;
  std::optional<Reduction> reduction;
};

struct RowKernel {
  int64_t rows;
  int64_t argument_count = 0;
  Teams teams;
  std::vector<Temporary> temporaries;
  std::vector<Stage> stages;

  int64_t ElementsPerBlock(const Temporary& temporary) const {
    return temporary.row_elements * std::min<int64_t>(teams.count, rows);
  }
};

// Adds the stages with their buffers, and returns their loops.
absl::StatusOr<std::vector<LoopNest>> FindStages(const HloInstruction& fusion,
                                                 RowKernel& kernel) {
  const HloComputation& group = *fusion.callee();
  absl::flat_hash_map<KernelResult, int64_t> numbers;
  for (HloInstruction* parameter : group.parameters())
    numbers[ResultNamedBy(parameter)] = kernel.argument_count++;
  for (HloInstruction* output : fusion.shape().IsTuple()
                                    ? group.root()->operands()
                                    : std::vector{group.root()})
    numbers[ResultNamedBy(output)] = kernel.argument_count++;
  std::vector<LoopNest> nests;
  for (HloInstruction* member : group.PostOrder()) {
    if (member->opcode() != HloOpcode::kFusion) continue;
    XL_ASSIGN_OR_RETURN(LoopNest nest, LoopNest::Create(*member));
    nests.push_back(std::move(nest));
    IntList& buffers = kernel.stages.emplace_back().buffers;
    for (HloInstruction* operand : member->operands())
      buffers.push_back(numbers.at(ResultNamedBy(operand)));
    int64_t leaf = 0;
    for (const Shape& shape : member->shape().Leaves()) {
      const auto [number, is_new] = numbers.try_emplace(
          {member, leaf++},
          kernel.argument_count + std::ssize(kernel.temporaries));
      if (is_new)
        kernel.temporaries.push_back(
            {shape.element_type(), shape.ElementCount() / kernel.rows});
      buffers.push_back(number->second);
    }
  }
  return nests;
}

Teams ChooseTeams(const RowKernel& kernel, const std::vector<LoopNest>& nests,
                  const GpuTarget& device) {
  int64_t size = 1;
  for (const LoopNest& nest : nests) {
    const auto body = MappedBody::Vectorize(
        nest, {.rows = kernel.rows, .columns = nest.StepCount() / kernel.rows});
    size = std::max(
        size, RowTeamSize(kernel.rows, body->Extent(Axis::kColumn), device));
  }
  int64_t row_bytes = 0;
  for (const auto& [type, elements] : kernel.temporaries)
    row_bytes += elements * ByteWidth(type);
  while (size < kBlockThreads &&
         Teams::Fill(size, kernel.rows, false).count * row_bytes >
             kMaxRowSharedBytes)
    size *= 2;
  return Teams::Fill(size, kernel.rows, false);
}

void EmitLoopStage(KernelBuilder& k, const MappedBody& body, const Teams& teams,
                   const Pointers& buffers) {
  const Seat seat(k, teams, body.Extent(Axis::kRow), body.coordinate_bits());
  const int64_t steps = body.Extent(Axis::kColumn);
  k.If(seat.has_row & (seat.member < steps), [&] {
    const Step row = Step(k, body, buffers).At(Axis::kRow, seat.row).Compute();
    StridedLoop::For(body, steps, teams.size)
        .Emit(k, seat.member, steps, [&](const Expr& column) {
          row.At(Axis::kColumn, column).Compute().StoreOutputs();
        });
  });
}

void Emit(KernelBuilder& k, const RowKernel& kernel, Pointers all) {
  for (const Temporary& temporary : kernel.temporaries)
    all.push_back(
        k.Shared(temporary.type, kernel.ElementsPerBlock(temporary)).pointer);
  for (const Stage& stage : kernel.stages) {
    if (&stage != kernel.stages.data()) k.Barrier();
    Pointers buffers;
    for (int64_t number : stage.buffers) buffers.push_back(all[number]);
    if (stage.reduction) {
      stage.reduction->Emit(k, buffers);
    } else {
      EmitLoopStage(k, *stage.body, kernel.teams, buffers);
    }
  }
}

}  // namespace

absl::StatusOr<Plan> PlanRowKernel(const HloInstruction& fusion, int64_t rows,
                                   const GpuTarget& device) {
  RowKernel kernel = {.rows = rows};
  XL_ASSIGN_OR_RETURN(const std::vector<LoopNest> nests,
                      FindStages(fusion, kernel));
  kernel.teams = ChooseTeams(kernel, nests, device);
  auto stage = kernel.stages.begin();
  for (const LoopNest& nest : nests) {
    Mapping mapping = {.rows = rows, .columns = nest.StepCount() / rows};
    for (int64_t number : stage->buffers) {
      const bool wraps =
          number >= kernel.argument_count && kernel.teams.count < rows;
      mapping.windows.push_back(
          wraps ? kernel.ElementsPerBlock(
                      kernel.temporaries[number - kernel.argument_count])
                : 0);
    }
    stage->body = MappedBody::Vectorize(nest, mapping);
    if (!nest.body().reductions.empty())
      stage->reduction.emplace(nest, stage->body, kernel.teams);
    ++stage;
  }
  Plan plan;
  AddLaunch(plan, fusion, "rows",
            {CeilDiv(rows, kernel.teams.count), kernel.teams.threads()},
            [kernel](KernelBuilder& k, const Pointers& buffers) {
              Emit(k, kernel, buffers);
            });
  return plan;
}

}  // namespace xla_lite::gpu
