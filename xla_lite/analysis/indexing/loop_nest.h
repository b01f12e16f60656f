#ifndef XLA_LITE_ANALYSIS_INDEXING_LOOP_NEST_H_
#define XLA_LITE_ANALYSIS_INDEXING_LOOP_NEST_H_

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/analysis/indexing/element_graph.h"
#include "xla_lite/analysis/indexing/index_expr.h"
#include "xla_lite/ir/instruction.h"

namespace xla_lite {

// A loop of a fusion. It covers a dimension of the fusion's root, or a factor
// of one where a reshape inside would otherwise need a division.
struct LoopVariable {
  int64_t dimension;
  int64_t size;
  // Its steps are combined into one element, or each into the next in a scan.
  bool reduced = false;
  // Whether its steps may run on different threads, and in one vector.
  bool parallel = true;
  bool vectorizable = true;
};

// Writes `value` to element `position` of a buffer. A fusion's buffers are its
// operands, followed by the leaves of its result.
struct ElementStore {
  int64_t buffer;
  IndexExpr position;
  NodeId value;
};

// A reduce or reduce-window over the reduced variables. The lists have an entry
// per input.
struct ElementReduction {
  const HloInstruction* instruction;
  std::vector<NodeId> inputs;
  std::vector<NodeId> initial_values;
  IntList buffers;
  IndexExpr position;
  // The inputs count only where all of these are at least zero.
  std::vector<IndexExpr> conditions;
};

// What one step of a fusion's loops does.
struct LoopBody {
  IndexContext context;
  ElementGraph graph{&context};
  // The step happens only if all of these are at least zero.
  std::vector<IndexExpr> conditions;
  // A store may be over an element that the step loads, so all loads come
  // first.
  std::vector<ElementStore> stores;
  std::vector<ElementReduction> reductions;

  // Every expression that the step evaluates, apart from those nested in
  // others.
  std::vector<IndexExpr> Expressions() const;
  // About how many simple instructions it takes.
  int64_t Cost() const;
};

// A fusion as a nest of loops, in no particular order, around a body. This is
// what back ends schedule and what decides which fusions can share their loops.
//
//   out = f32[4,6] add(reshape(f32[24] x), broadcast(f32[6] y))
//   =>  for d0 < 4, d1 < 6: out[d0 * 6 + d1] = x[d0 * 6 + d1] + y[d1]
//
// It takes what the fusion passes make: pointwise instructions under one root
// of any kind, or under a tuple of arrays and reduces that span equal loops.
// Any other fusion, such as one of XLA's with a bitcast in it, is an error.
class LoopNest {
 public:
  static absl::StatusOr<LoopNest> Create(const HloInstruction& fusion);

  const HloInstruction& fusion() const { return *fusion_; }
  // Those that are not reduced come first, from major to minor.
  const std::vector<LoopVariable>& variables() const { return variables_; }
  int64_t StepCount() const;
  // Whether the reductions store their value after every step.
  bool is_scan() const { return is_scan_; }

  const LoopBody& body() const { return *body_; }
  std::shared_ptr<const LoopBody> shared_body() const { return body_; }
  // The body for a part of the loops, given by a range for each variable. It is
  // simpler where the part lies on one side of a pad or concatenate.
  std::shared_ptr<LoopBody> BodyWithin(absl::Span<const Interval> ranges) const;
  std::vector<Interval> WholeRanges() const;

  // How many parts the leading parallel loops can be cut into.
  int64_t ParallelRows() const;
  // The most parts that those loops and the buffer can both be cut into, evenly
  // and in order, so that each part of the loops touches only its own part of
  // the buffer. Any divisor of it will do too.
  int64_t AlignedRows(int64_t buffer) const;
  // Whether each step reads only the element of the operand that has the step's
  // own row-major position among the loops' dimensions.
  bool ReadsInOrder(int64_t operand) const;
  // Those dimensions: of the root, or of the input of a reduce.
  const IntList& dimensions() const { return dimensions_; }

 private:
  explicit LoopNest(const HloInstruction& fusion) : fusion_(&fusion) {}

  absl::Status FindLoops();
  bool HasKnownForm() const;
  bool SplitOneVariable();
  Index IndexOfStep(IndexContext& context,
                    absl::Span<const Interval> ranges) const;
  void AddReductions(LoopBody& body, const Index& index) const;
  void AddScatter(LoopBody& body, const Index& index) const;

  const HloInstruction* fusion_;
  // The output that shapes the loops.
  const HloInstruction* leader_ = nullptr;
  // For each leaf of the result, its instruction and which result of that.
  std::vector<std::pair<const HloInstruction*, int64_t>> outputs_;
  bool in_place_ = false;
  bool is_scan_ = false;
  IntList dimensions_;
  std::vector<LoopVariable> variables_;
  std::shared_ptr<LoopBody> body_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_ANALYSIS_INDEXING_LOOP_NEST_H_
