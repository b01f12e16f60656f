#ifndef XLA_LITE_GPU_EMITTERS_REDUCTION_H_
#define XLA_LITE_GPU_EMITTERS_REDUCTION_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "gpu/emitters/plan.h"
#include "gpu/emitters/reducer.h"
#include "gpu/emitters/step.h"
#include "gpu/planning/schedule.h"

namespace xla_lite::gpu {

// A thread's part in a grid of teams. Consecutive blocks have consecutive rows,
// and start again for each chunk of the columns.
struct Seat {
  Seat(KernelBuilder& k, const Teams& teams, int64_t rows, int bits);

  Expr team;    // Within the block.
  Expr member;  // Within the team.
  Expr chunk;
  Expr row;
  // False in the teams that fill up the last block. They must still take part
  // in shuffles and barriers.
  Expr has_row;
};

// The reductions of a nest, done by teams of threads. Each member accumulates a
// part of its row. The parts are merged by shuffles within a warp, and then
// through shared memory.
struct Reduction {
  // Chooses the teams. If the rows are too few to occupy the device, it cuts
  // them into chunks, each of which a team reduces to a partial result.
  static Reduction Schedule(const LoopNest& nest, const GpuTarget& device);
  // With whole rows, and the caller's teams.
  Reduction(const LoopNest& nest, std::shared_ptr<const MappedBody> mapped,
            Teams shared_teams);

  int64_t rows() const { return body->Extent(Axis::kRow); }
  int64_t blocks() const;
  // Where in the scratch the partial result of a row of the nest and a chunk
  // is, how many there are, and the bytes that they take.
  Expr PartialIndex(const Expr& row, const Expr& chunk) const;
  int64_t PartialCount() const { return body->mapping().rows * chunks; }
  int64_t ScratchBytes() const;

  // Does the body's stores, and writes the results. With several chunks it
  // writes partial ones instead, to the last buffer.
  void Emit(KernelBuilder& k, const Pointers& buffers) const;

  std::shared_ptr<const MappedBody> body;
  std::vector<Reducer> reducers;
  Teams teams;
  bool interleaved;
  int64_t chunks = 1;
  int64_t chunk_steps;
};

// For a nest with reduces or a reduce-window: one kernel, or two if the rows
// are cut into chunks.
Plan PlanReduction(const LoopNest& nest, const GpuTarget& device);

// Adds the launch of Reduction::Emit, and its scratch, to an empty plan.
void AddReductionLaunch(Plan& plan, const LoopNest& nest,
                        const Reduction& reduction);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_EMITTERS_REDUCTION_H_
