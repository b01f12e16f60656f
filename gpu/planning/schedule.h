#ifndef XLA_LITE_GPU_PLANNING_SCHEDULE_H_
#define XLA_LITE_GPU_PLANNING_SCHEDULE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "gpu/planning/mapped_body.h"
#include "xla_lite/analysis/indexing/loop_nest.h"
#include "xla_lite/target/gpu_target.h"

namespace xla_lite::gpu {

// How a loop nest is spread over threads. Nothing here emits code, so passes
// can ask too.

inline constexpr int kBlockThreads = 256;

// The side of the square tiles through which transposed operands are read.
inline constexpr int kTileSide = 32;

// The results are contiguous along the mapping's columns, and `loads` along
// its rows.
struct Tiling {
  Mapping mapping;
  std::vector<NodeId> loads;
};

// Set if a nest that does not reduce reads large arrays transposed.
std::optional<Tiling> FindTiling(const LoopNest& nest);

// For a reduction, a scan or a loop: a row for each combination of the
// variables that are not reduced.
Mapping RowsAndColumns(const LoopNest& nest);

// Whether memory is read better with neighbouring threads on neighbouring
// results, as in a sum of columns, than on the terms of one result.
bool RunsAcrossRows(const LoopNest& nest);

// What a reducer allows beyond regrouping.
struct ReducerTraits {
  bool commutes = false;
  // For an argmax or the like, the input that holds each element's position.
  // Partial results can be put back in order by it.
  std::optional<int> position;

  static ReducerTraits Of(const LoopNest& nest,
                          const ElementReduction& reduction);
};

// The threads of a block, as teams that each work on one row. Both counts are
// powers of two, and a block has whole warps.
struct Teams {
  int count = 1;
  int size = 1;
  // Whether neighbouring threads are in neighbouring teams, not in the same.
  bool across = false;

  int threads() const { return count * size; }
  // From the number of a member's thread to that of the next.
  int spacing() const { return across ? count : 1; }
  // The members of one team in one warp, and the warps that a team spans.
  int members_per_warp() const;
  int warps() const { return size / members_per_warp(); }

  // Teams of that size for `rows`, as many as fit in a block.
  static Teams Fill(int64_t size, int64_t rows, bool across);
};

// The threads that should share a row of `steps` vectors.
int64_t RowTeamSize(int64_t rows, int64_t steps, const GpuTarget& device);

// Whether the members of a team may take the steps in turn, which coalesces.
// Otherwise each takes a run of them, and only associativity is relied on.
bool MayInterleave(const LoopNest& nest);

// Whether one thread should do each row in order, which is right for any
// reducer at all.
bool PrefersOneThreadPerRow(const LoopNest& nest);

// The most bytes that the partial results of one row take.
int64_t PartialBytes(const LoopBody& body);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_PLANNING_SCHEDULE_H_
