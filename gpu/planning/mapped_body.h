#ifndef XLA_LITE_GPU_PLANNING_MAPPED_BODY_H_
#define XLA_LITE_GPU_PLANNING_MAPPED_BODY_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "xla_lite/analysis/indexing/loop_nest.h"

namespace xla_lite::gpu {

// The coordinates that a kernel gives each step of a loop nest. They are the
// variables of a MappedBody's expressions.
enum class Axis : uint8_t { kBatch, kRow, kColumn, kLane };

constexpr VariableSet AxisBit(Axis axis) {
  return VariableBit(static_cast<int64_t>(axis));
}

// Reads the steps of a nest as a row-major array [batches, rows, columns].
struct Mapping {
  // The nest's variables from major to minor. Empty for its own order.
  IntList order;
  int64_t batches = 1;
  int64_t rows = 1;
  int64_t columns = 1;
  // A thread does this many neighbouring steps at once. The coordinate
  // `lane_axis` then counts such vectors, and kLane counts within one.
  int lanes = 1;
  Axis lane_axis = Axis::kColumn;
  // By buffer, if not empty. A buffer with a window that is not 0 holds only
  // so many elements, and positions in it wrap around.
  IntList windows;
};

// A nest's body with its indices rewritten over the axes of a Mapping. The
// simplifier then shows which accesses are aligned vectors, and divisions
// remain only where an array is not read in the order of the steps.
class MappedBody {
 public:
  struct Node {
    IndexExpr index = nullptr;
    VariableSet axes = 0;
    // For a choice that is worth a branch, the region of its first operand. The
    // next is that of the second. Otherwise 0.
    int arms = 0;
  };

  MappedBody(const LoopNest& nest, Mapping mapping);

  // With the most lanes, up to `most_lanes`, for which the stores and the large
  // loads are all vectors.
  static std::shared_ptr<const MappedBody> Vectorize(const LoopNest& nest,
                                                     Mapping mapping,
                                                     int most_lanes = 8);

  const LoopBody& source() const { return *source_; }
  const Mapping& mapping() const { return mapping_; }
  int lanes() const { return mapping_.lanes; }
  // How many values a coordinate takes.
  int64_t Extent(Axis axis) const;
  // The width that coordinates need: 32 or 64.
  int coordinate_bits() const;

  const Node& node(NodeId id) const { return nodes_[id]; }
  // The nodes in the order to compute them. Region 0 has those that every step
  // needs, and each other those that only one side of a choice does.
  const std::vector<NodeId>& region(int number) const {
    return regions_[number];
  }

  // The counterparts of the source's expressions.
  const std::vector<IndexExpr>& conditions() const { return conditions_; }
  const std::vector<IndexExpr>& reduction_conditions() const {
    return reduction_conditions_;
  }
  // Where a step writes to a buffer.
  IndexExpr PositionIn(int64_t buffer) const { return positions_[buffer]; }

  // Whether the lanes are consecutive elements from a multiple of their count.
  bool IsVector(IndexExpr position) const;
  bool IsVectorLoad(NodeId id) const;

 private:
  class Substitution;

  void FindRegions();
  bool MovesOnlyVectors() const;

  std::shared_ptr<const LoopBody> source_;
  Mapping mapping_;
  IndexContext context_;
  std::vector<Node> nodes_;
  std::vector<std::vector<NodeId>> regions_;
  std::vector<IndexExpr> conditions_;
  std::vector<IndexExpr> reduction_conditions_;
  std::vector<IndexExpr> positions_;
};

// The scatter whose updates the body applies, or null.
const HloInstruction* ScatterOf(const LoopBody& body);

// Whether a load reads so much that the way in which it does matters.
bool IsLargeLoad(const ElementNode& node, int64_t steps);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_PLANNING_MAPPED_BODY_H_
