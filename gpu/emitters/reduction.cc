#include "gpu/emitters/reduction.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "gpu/emitters/launch.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::gpu {

namespace {

// A second launch takes about as long as this many steps of one thread.
constexpr int64_t kStepsWorthSplitting = 64;
constexpr int64_t kMinChunkSteps = 16;
// No thread is left with more steps than this, if a row can be divided.
constexpr int64_t kMaxChunkSteps = 4096;
// Each thread of a scan folds the totals of all chunks before its own.
constexpr int64_t kMaxScanChunks = 256;
// The bytes of one thread's partial results, over all its lanes.
constexpr int64_t kMaxAccumulatorBytes = 128;
constexpr int64_t kMinStepsPerColumnMember = 4;

// A partial result that a thread is accumulating.
struct Accumulator {
  const Reducer* reducer;
  Running partial;
};

std::vector<Accumulator> StartAccumulators(KernelBuilder& k,
                                           const std::vector<Reducer>& reducers,
                                           int lanes, int64_t terms) {
  std::vector<Accumulator> accumulators;
  for (const Reducer& reducer : reducers) {
    for (int lane = 0; lane < lanes; ++lane)
      accumulators.push_back(
          {&reducer, Running(k, reducer, reducer.Empty(k), terms)});
  }
  return accumulators;
}

void Merge(KernelBuilder& k, const Accumulator& accumulator,
           const Exprs& later) {
  accumulator.partial.Add(later, [&](const Exprs& own) {
    return accumulator.reducer->Merge(k, own, later);
  });
}

// Leaves the total of each team in its first member, merging in the order of
// the members.
void MergeTeams(KernelBuilder& k, const Teams& teams, const Seat& seat,
                const std::vector<Accumulator>& accumulators) {
  for (const Accumulator& accumulator : accumulators) {
    for (int distance = 1; distance < teams.members_per_warp(); distance *= 2) {
      Exprs later;
      for (const Expr& value : accumulator.partial.Get())
        later.push_back(k.ShuffleDown(value, distance * teams.spacing()));
      Merge(k, accumulator, later);
    }
  }
  if (teams.warps() == 1) return;
  std::vector<Records> totals;
  totals.reserve(accumulators.size());
  for (const Accumulator& accumulator : accumulators)
    totals.push_back(
        Records::InSharedMemory(k, accumulator.reducer->partial_types(),
                                int64_t{teams.warps()} * teams.count));
  k.If(seat.member % teams.members_per_warp() == 0, [&] {
    const Expr slot =
        seat.member / teams.members_per_warp() * teams.count + seat.team;
    for (size_t i = 0; i < totals.size(); ++i)
      totals[i].Store(slot, accumulators[i].partial.Get());
  });
  k.Barrier();
  k.If(seat.member == 0, [&] {
    k.For(seat.team + teams.count, teams.warps() * teams.count, teams.count,
          [&](const Expr& slot) {
            for (size_t i = 0; i < totals.size(); ++i)
              Merge(k, accumulators[i], totals[i].Load(slot));
          });
  });
}

// Has each member of a team take a run of the steps [begin, end), of which
// there are at most `count`.
void ForRunOfSteps(KernelBuilder& k, const Teams& teams, const Seat& seat,
                   const Expr& begin, const Expr& end, int64_t count,
                   absl::FunctionRef<void(const Expr&)> body) {
  const int64_t share = CeilDiv(count, teams.size);
  const Expr first = begin + seat.member * share;
  k.For(first, Min(first + share, end), 1, body);
}

void StoreResults(KernelBuilder& k, Step step,
                  const std::vector<Accumulator>& accumulators, size_t lanes) {
  std::vector<Exprs> results;
  for (const auto& [reducer, partial] : accumulators) {
    results.push_back(
        reducer->Finish(k, reducer->Initial(step), partial.Get()));
    if (results.size() == lanes)
      reducer->Store(step, std::exchange(results, {}));
  }
}

Teams ColumnTeams(int64_t rows, int64_t steps, int64_t most_teams,
                  const GpuTarget& device) {
  if (rows >= device.ResidentThreads() / 2) return Teams::Fill(1, rows, true);
  const auto count =
      static_cast<int64_t>(std::bit_ceil<uint64_t>(std::min(rows, most_teams)));
  const int64_t size = std::clamp<int64_t>(steps / kMinStepsPerColumnMember, 1,
                                           kBlockThreads / count);
  return Teams::Fill(static_cast<int64_t>(std::bit_floor<uint64_t>(size)), rows,
                     true);
}

// Merges the partial results of each row's chunks. `body` has one lane.
void EmitMerge(KernelBuilder& k, const Reduction& reduction,
               const MappedBody& body, const Teams& teams,
               const Pointers& buffers) {
  const Seat seat(k, teams, body.Extent(Axis::kRow), body.coordinate_bits());
  const std::vector<Accumulator> accumulators = StartAccumulators(
      k, reduction.reducers, 1, CeilDiv(reduction.chunks, teams.size));
  const auto add_chunk = [&](const Expr& chunk) {
    Array scratch = {buffers.back(), PrimitiveType::kU8};
    for (const Accumulator& accumulator : accumulators) {
      Merge(k, accumulator,
            Records::In(k, scratch, accumulator.reducer->partial_types(),
                        reduction.PartialCount())
                .Load(reduction.PartialIndex(seat.row, chunk)));
    }
  };
  k.If(seat.has_row, [&] {
    if (reduction.interleaved)
      return k.For(seat.member, reduction.chunks, teams.size, add_chunk);
    ForRunOfSteps(k, teams, seat, 0, reduction.chunks, reduction.chunks,
                  add_chunk);
  });
  MergeTeams(k, teams, seat, accumulators);
  k.If(seat.has_row & (seat.member == 0), [&] {
    StoreResults(k, Step(k, body, buffers).Compute().At(Axis::kRow, seat.row),
                 accumulators, 1);
  });
}

}  // namespace

Seat::Seat(KernelBuilder& k, const Teams& teams, int64_t rows, int bits)
    : team(teams.across ? k.ThreadId(bits) % teams.count
                        : k.ThreadId(bits) / teams.size),
      member(teams.across ? k.ThreadId(bits) / teams.count
                          : k.ThreadId(bits) % teams.size),
      chunk(k.BlockId(bits) / CeilDiv(rows, teams.count)),
      row(k.BlockId(bits) % CeilDiv(rows, teams.count) * teams.count + team),
      has_row(rows % teams.count == 0 ? k.Bool(true) : row < rows) {}

Reduction::Reduction(const LoopNest& nest,
                     std::shared_ptr<const MappedBody> mapped,
                     Teams shared_teams)
    : body(std::move(mapped)),
      teams(shared_teams),
      interleaved(MayInterleave(nest)),
      chunk_steps(body->Extent(Axis::kColumn)) {
  for (const ElementReduction& reduction : nest.body().reductions)
    reducers.emplace_back(nest, reduction);
}

Reduction Reduction::Schedule(const LoopNest& nest, const GpuTarget& device) {
  const bool across = RunsAcrossRows(nest);
  Mapping mapping = RowsAndColumns(nest);
  std::shared_ptr<const MappedBody> body;
  if (!across) {
    body = MappedBody::Vectorize(nest, mapping);
  } else if (nest.is_scan()) {
    // These lanes are no vector in memory, but their loads overlap.
    mapping.lanes = static_cast<int>(std::gcd<int64_t>(mapping.columns, 4));
    body = std::make_shared<const MappedBody>(nest, mapping);
  } else {
    mapping.lane_axis = Axis::kRow;
    const int64_t most_lanes = std::clamp<int64_t>(
        kMaxAccumulatorBytes / PartialBytes(nest.body()), 1, 8);
    body = MappedBody::Vectorize(
        nest, mapping, static_cast<int>(std::bit_floor<uint64_t>(most_lanes)));
  }
  const int64_t rows = body->Extent(Axis::kRow);
  const int64_t steps = body->Extent(Axis::kColumn);
  if (PrefersOneThreadPerRow(nest))
    return {nest, body, Teams::Fill(1, rows, across)};
  Reduction reduction(
      nest, body,
      across ? ColumnTeams(rows, steps, kWarpSize, device)
             : Teams::Fill(RowTeamSize(rows, steps, device), rows, false));
  const int64_t size = reduction.teams.size;
  const int64_t share = steps / size;
  if (share <= kStepsWorthSplitting) return reduction;
  int64_t chunks =
      std::min(device.ResidentThreads() /
                   (reduction.blocks() * reduction.teams.threads()),
               share / kMinChunkSteps);
  chunks = std::max(chunks, CeilDiv(share, kMaxChunkSteps));
  if (nest.is_scan()) chunks = std::min(chunks, kMaxScanChunks);
  if (chunks == 1) return reduction;
  reduction.chunk_steps =
      RoundUp(CeilDiv(steps, chunks), size * kMinChunkSteps);
  reduction.chunks = CeilDiv(steps, reduction.chunk_steps);
  return reduction;
}

int64_t Reduction::blocks() const {
  return CeilDiv(rows(), teams.count) * chunks;
}

Expr Reduction::PartialIndex(const Expr& row, const Expr& chunk) const {
  return teams.across ? chunk * body->mapping().rows + row
                      : row * chunks + chunk;
}

int64_t Reduction::ScratchBytes() const {
  int64_t bytes = 0;
  for (const Reducer& reducer : reducers)
    bytes += Records::Bytes(reducer.partial_types(), PartialCount());
  return chunks > 1 ? bytes : 0;
}

void Reduction::Emit(KernelBuilder& k, const Pointers& buffers) const {
  const int lanes = body->lanes();
  const int results = body->mapping().lane_axis == Axis::kRow ? lanes : 1;
  const Seat seat(k, teams, rows(), body->coordinate_bits());
  const std::vector<Accumulator> accumulators =
      StartAccumulators(k, reducers, results,
                        CeilDiv(chunk_steps, teams.size) * (lanes / results));
  const Step start = Step(k, *body, buffers).Compute();
  k.If(seat.has_row, [&] {
    const Step row = start.At(Axis::kRow, seat.row).Compute();
    const auto accumulate = [&](const Expr& column) {
      Step step = row.At(Axis::kColumn, column).Compute();
      step.StoreOutputs();
      for (int i = 0; i < std::ssize(reducers) * lanes; ++i) {
        const int lane = i % lanes;
        const auto& [reducer, partial] =
            accumulators[i / lanes * results + lane % results];
        const Exprs term = reducer->Lift(k, reducer->Inputs(k, step, lane));
        partial.Add(
            term,
            [&](const Exprs& before) {
              return reducer->Append(k, before, term);
            },
            step.Holds(body->reduction_conditions(), lane));
      }
    };
    const int64_t steps = body->Extent(Axis::kColumn);
    const Expr begin =
        chunks == 1 ? seat.chunk.Like(0) : seat.chunk * chunk_steps;
    const Expr end =
        chunks == 1 ? seat.chunk.Like(steps) : Min(begin + chunk_steps, steps);
    if (!interleaved)
      return ForRunOfSteps(k, teams, seat, begin, end, chunk_steps, accumulate);
    StridedLoop loop = StridedLoop::For(*body, chunk_steps, teams.size);
    loop.exact &= steps % (int64_t{loop.stride} * loop.unroll) == 0;
    loop.Emit(k, begin + seat.member, end, accumulate);
  });
  MergeTeams(k, teams, seat, accumulators);
  k.If(seat.has_row & (seat.member == 0), [&] {
    if (chunks == 1)
      return StoreResults(k, start.At(Axis::kRow, seat.row), accumulators,
                          results);
    Array scratch = {buffers.back(), PrimitiveType::kU8};
    auto accumulator = accumulators.begin();
    for (const Reducer& reducer : reducers) {
      std::vector<Exprs> partials;
      partials.reserve(results);
      for (int lane = 0; lane < results; ++lane)
        partials.push_back(accumulator++->partial.Get());
      Records::In(k, scratch, reducer.partial_types(), PartialCount())
          .StoreVector(PartialIndex(seat.row * results, seat.chunk), partials);
    }
  });
}

void AddReductionLaunch(Plan& plan, const LoopNest& nest,
                        const Reduction& reduction) {
  plan.scratch_bytes = reduction.ScratchBytes();
  AddLaunch(plan, nest.fusion(),
            reduction.teams.across ? "column_reduction" : "row_reduction",
            {reduction.blocks(), reduction.teams.threads()},
            [reduction](KernelBuilder& k, const Pointers& buffers) {
              reduction.Emit(k, buffers);
            });
}

Plan PlanReduction(const LoopNest& nest, const GpuTarget& device) {
  const Reduction reduction = Reduction::Schedule(nest, device);
  Plan plan;
  AddReductionLaunch(plan, nest, reduction);
  if (reduction.chunks == 1) return plan;
  const auto body =
      std::make_shared<const MappedBody>(nest, RowsAndColumns(nest));
  const int64_t rows = body->Extent(Axis::kRow);
  // Few teams to a block, but enough to fill a sector.
  const Teams teams =
      reduction.teams.across
          ? ColumnTeams(rows, reduction.chunks, 8, device)
          : Teams::Fill(RowTeamSize(rows, reduction.chunks, device), rows,
                        false);
  AddLaunch(plan, nest.fusion(), "merge_chunks",
            {CeilDiv(rows, teams.count), teams.threads()},
            [=](KernelBuilder& k, const Pointers& buffers) {
              EmitMerge(k, reduction, *body, teams, buffers);
            });
  return plan;
}

}  // namespace xla_lite::gpu
