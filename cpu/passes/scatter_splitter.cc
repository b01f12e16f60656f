#include "cpu/passes/scatter_splitter.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/indexing/reducer.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite::cpu {
namespace {

constexpr int64_t kMinChunks = 2;
constexpr int64_t kUsualChunks = 8;
constexpr int64_t kMaxChunks = 256;
constexpr int64_t kManyIndices = 32768;
constexpr int64_t kMaxTargetBytes = 1 << 20;

bool IsWorthSplitting(const HloInstruction& scatter) {
  if (scatter.opcode() != HloOpcode::kScatter || scatter.operand_count() != 3 ||
      !scatter.shape().IsStatic())
    return false;
  const Shape& updates = scatter.operand(2)->shape();
  // The indices and the updates must both start with the dimension to cut.
  return updates.IsStatic() && updates.rank() > 0 &&
         scatter.Get(attr::kIndexVectorDim) > 0 &&
         !Contains(scatter.Get(attr::kUpdateWindowDims), 0) &&
         scatter.Get(attr::kInputBatchingDims).empty() &&
         updates.element_type() == scatter.element_type() &&
         updates.dimension(0) >= kMinChunks &&
         scatter.operand(1)->shape().ElementCount() >= kManyIndices &&
         scatter.shape().ByteSize() <= kMaxTargetBytes &&
         updates.ElementCount() >=
             2 * kMinChunks * scatter.shape().ElementCount();
}

// Past the first few, each chunk has many indices, and far more updates than
// its copy of the target has elements.
int64_t ChunksFor(const HloInstruction& scatter) {
  const Shape& updates = scatter.operand(2)->shape();
  const int64_t most =
      std::min({scatter.operand(1)->shape().ElementCount() / kManyIndices,
                updates.dimension(0),
                updates.ElementCount() /
                    std::max<int64_t>(32 * scatter.shape().ElementCount(), 1)});
  const int64_t least =
      std::min({kUsualChunks, updates.dimension(0),
                updates.ElementCount() /
                    std::max<int64_t>(2 * scatter.shape().ElementCount(), 1)});
  return static_cast<int64_t>(
      std::bit_floor<uint64_t>(std::clamp(most, least, kMaxChunks)));
}

IntList AfterFirst(IntList dimensions) {
  for (int64_t& dimension : dimensions) ++dimension;
  return dimensions;
}

HloInstruction* Rewrite(Builder& b, const HloInstruction& scatter,
                        const Literal& identity) {
  const int64_t count = scatter.operand(2)->shape().dimension(0);
  const int64_t chunks = ChunksFor(scatter);
  const int64_t chunk = count / chunks;
  const auto chunked = [&](HloInstruction* x) {
    IntList sizes = Join({chunks}, x->shape().dimensions());
    sizes[1] = chunk;
    return b.Reshape(
        count % chunks == 0 ? x : b.SliceInDimension(x, 0, {0, chunks * chunk}),
        sizes);
  };
  AttributeMap batched;
  for (const auto* key : {&attr::kUpdateWindowDims, &attr::kInsertedWindowDims,
                          &attr::kScatterDimsToOperandDims}) {
    batched.Set(*key, AfterFirst(scatter.Get(*key)));
  }
  batched.Set(attr::kInputBatchingDims, {0})
      .Set(attr::kScatterIndicesBatchingDims, {0})
      .Set(attr::kIndexVectorDim, scatter.Get(attr::kIndexVectorDim) + 1);

  HloInstruction* start = b.Constant(identity);
  HloInstruction* empty =
      b.Broadcast(start, Join({chunks}, scatter.shape().dimensions()));
  HloInstruction* parts =
      b.Op(HloOpcode::kScatter,
           {empty, chunked(scatter.operand(1)), chunked(scatter.operand(2))},
           batched, {scatter.callee()});
  HloInstruction* total =
      b.Binary(scatter.callee()->root()->opcode(), scatter.operand(0),
               b.Reduce({parts}, {start}, {0}, scatter.callee()));
  if (count % chunks == 0) return total;
  const auto rest = [&](HloInstruction* x) {
    return b.SliceInDimension(x, 0, {chunks * chunk, count});
  };
  return b.Op(HloOpcode::kScatter,
              {total, rest(scatter.operand(1)), rest(scatter.operand(2))},
              scatter.attributes(), {scatter.callee()});
}

}  // namespace

absl::StatusOr<bool> SplitScatters(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation :
       CallGraph(module).SequentialComputations()) {
    for (HloInstruction* scatter : computation->PostOrder()) {
      if (!IsWorthSplitting(*scatter)) continue;
      const std::optional<Literal> identity =
          ReducerIdentity(*scatter->callee());
      if (!identity) continue;
      Builder b(*scatter);
      XL_ASSIGN_OR_RETURN(HloInstruction * total,
                          b.Finish(Rewrite(b, *scatter, *identity)));
      total->set_shape(scatter->shape());
      computation->ReplaceInstruction(scatter, total);
      changed = true;
    }
  }
  return changed;
}

XLA_LITE_REGISTER_PASS(
    "cpu-scatter-splitter",
    "Gives threads their own copies of a scatter's small target.",
    SplitScatters);

}  // namespace xla_lite::cpu
