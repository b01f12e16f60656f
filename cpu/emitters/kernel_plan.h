#ifndef XLA_LITE_CPU_EMITTERS_KERNEL_PLAN_H_
#define XLA_LITE_CPU_EMITTERS_KERNEL_PLAN_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "xla_lite/analysis/indexing/loop_nest.h"
#include "xla_lite/target/cpu_target.h"

namespace xla_lite::cpu {

// How a fusion's loops are laid out on a CPU: how they are divided among
// threads, where they are cut, and which one runs in vectors. No LLVM here.

// Steps `variable` through [begin, end). A loop may stand for several adjacent
// variables: `variable` is the innermost, and the others are held at zero.
struct Loop {
  int64_t variable;
  VariableSet covers;
  int64_t begin;
  int64_t end;
  bool reduced;
  // Not zero if the caller's rows limit the loop: the steps per row then.
  int64_t steps_per_row = 0;
  // The count of steps that run is always a multiple of this.
  int64_t count_divisor = 1;
};

// Loads that run across the vector loop are first copied, a tile at a time,
// into a transposed buffer.
struct Tiling {
  std::vector<NodeId> loads;  // Empty if there is no tiling.
  int64_t rows = 0;
  int64_t columns = 0;  // A multiple of the lanes.

  // Of the tile of one load, in whole cache lines.
  int64_t Bytes(PrimitiveType type) const;
};

// A box within the loops, and the code for it.
struct Piece {
  std::vector<Interval> ranges;
  std::shared_ptr<const LoopBody> body;
  // From the outermost; the reduced ones come last. With a tiling, the last two
  // are its rows and columns.
  std::vector<Loop> loops;
  int vector_loop = -1;
  int lanes = 1;
  int unroll = 1;  // Vectors per step of that loop.
  // Whether to mask every step rather than emit the body again for the last.
  bool mask_always = false;
  Tiling tiling;
  // If a sum is long, this reduced loop runs in blocks of so many steps, after
  // each of which the accumulators are emptied into compensated totals.
  int blocked_loop = -1;
  int64_t block_steps = 0;
  // The buffers to write around the caches.
  IntList streamed;
};

// A kernel is called with a range of rows. The rows count the steps of the
// variables up to and including `row_variable`, `scale` steps to a row.
struct KernelPlan {
  std::vector<LoopVariable> variables;
  bool is_scan = false;
  int64_t rows = 1;
  int64_t scale = 1;
  int64_t row_variable = -1;  // -1 if the kernel always does all its work.
  std::vector<Piece> pieces;

  // The memory that the tiles of any one piece need.
  int64_t ScratchBytes() const;
};

// About how long one thread takes, in nanoseconds.
double EstimateNanoseconds(const LoopNest& nest, const CpuTarget& target);

// `rows` must divide nest.ParallelRows(). Without it, the rows are chosen so
// that threads can share the work.
KernelPlan PlanKernel(const LoopNest& nest, const CpuTarget& target,
                      std::optional<int64_t> rows,
                      const IntList& streamed = {});

// The step of `x` per step of `loop`, unless it varies.
std::optional<int64_t> StrideAlong(IndexExpr x, const Loop& loop);

// Up to this stride, a vector is loaded whole and shuffled, not gathered.
inline constexpr int64_t kMaxShuffledStride = 4;

// The input of a reduction that holds each element's position, as in an argmax,
// or -1. Partial results can be put back in order by it.
int PositionInput(const LoopBody& body, const ElementReduction& reduction);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_EMITTERS_KERNEL_PLAN_H_
