#include "cpu/passes/reduce_splitter.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "xla_lite/analysis/call_graph.h"
#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/analysis/indexing/reducer.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"

namespace xla_lite::cpu {
namespace {

// A chunk is a few microseconds of work.
constexpr int64_t kChunkElements = 16384;
constexpr int64_t kMinChunkElements = 128;
constexpr int64_t kMinChunks = 8;
// Rows of this many elements are cut too, until there are enough for any
// machine.
constexpr int64_t kLongRowElements = 16 * kChunkElements;
constexpr int64_t kEnoughRows = 256;
// The most rows that hardware prefetchers follow at once, when the columns are
// too many to keep their sums in registers.
constexpr int64_t kStreams = 32;
constexpr int64_t kRegisterColumns = 64;

struct Split {
  int64_t dimension;
  int64_t chunk;
};

// A divisor of `size` near `wanted`, or else `wanted`.
int64_t NearDivisor(int64_t size, int64_t wanted) {
  for (int64_t distance = 0; distance <= wanted / 2; ++distance) {
    if (size % (wanted - distance) == 0) return wanted - distance;
    if (size % (wanted + distance) == 0) return wanted + distance;
  }
  return wanted;
}

// About how many plain sums an element of the input costs, with what will be
// fused into it.
int64_t WeightOf(const HloInstruction& reduce) {
  constexpr size_t kMaxVisited = 64;
  std::vector<const HloInstruction*> found = {reduce.operand(0)};
  int64_t cost = 0;
  for (size_t i = 0; i < std::min(found.size(), kMaxVisited); ++i) {
    if (!IsElementwise(found[i]->opcode())) continue;
    cost += ElementCost(*found[i]) *
            std::max(ByteWidth(found[i]->element_type()) / 4, 1);
    for (const HloInstruction* operand : found[i]->operands()) {
      if (std::ranges::count(found, operand) == 0) found.push_back(operand);
    }
  }
  return 1 + cost;
}

std::optional<Split> ChooseSplit(const HloInstruction& reduce) {
  const IntList& sizes = reduce.operand(0)->shape().dimensions();
  const IntList& reduced = reduce.Get(attr::kDimensions);
  const int64_t chunk_elements =
      std::min(kChunkElements, Product(sizes) / kMinChunks);
  if (chunk_elements < kMinChunkElements ||
      chunk_elements * WeightOf(reduce) < kChunkElements)
    return std::nullopt;
  int64_t rows = 1;
  int64_t d = 0;
  for (; d < std::ssize(sizes) && (sizes[d] == 1 || !Contains(reduced, d)); ++d)
    rows *= sizes[d];
  if (d == std::ssize(sizes)) return std::nullopt;
  const int64_t inner = Product(sizes) / rows / sizes[d];
  const int64_t columns = reduce.shape().Leaves()[0].ElementCount() / rows;
  const int64_t also_reduced = inner / columns;
  const bool strided =
      columns > kRegisterColumns && !Contains(reduced, std::ssize(sizes) - 1);
  const int64_t wanted =
      std::clamp(Product(sizes) / kLongRowElements, kMinChunks, kEnoughRows);
  if (rows >= wanted &&
      !(strided && also_reduced == 1 && sizes[d] >= 4 * kStreams))
    return std::nullopt;

  const int64_t least = CeilDiv(kStreams, also_reduced);
  const int64_t chunk = NearDivisor(
      sizes[d], strided ? least : std::max(least, chunk_elements / inner));
  const int64_t chunks = sizes[d] / chunk;
  if (chunks < 2 || (rows * chunks < kMinChunks && chunk > 1))
    return std::nullopt;
  return Split{d, chunk};
}

// Whether its inputs include their own positions, as those of an argmax do. The
// chunks keep their order, and each starts from the initial values.
bool CarriesPositions(const HloInstruction& reduce) {
  return reduce.operand_count() > 2 &&
         reduce.Get(attr::kDimensions).size() == 1 &&
         std::ranges::any_of(reduce.operands(), [](const HloInstruction* x) {
           return x->opcode() == HloOpcode::kIota;
         });
}

bool KeepsTypes(const HloInstruction& reduce) {
  const std::vector<Shape> results = reduce.shape().Leaves();
  for (int64_t i = 0; i < std::ssize(results); ++i) {
    if (reduce.operand(i)->element_type() != results[i].element_type())
      return false;
  }
  return true;
}

HloInstruction* Rewrite(Builder& b, const HloInstruction& reduce, Split split,
                        const std::optional<Literal>& identity) {
  const int64_t count = reduce.operand_count() / 2;
  const InstructionSpan inputs =
      InstructionSpan(reduce.operands()).first(count);
  const InstructionSpan initial =
      InstructionSpan(reduce.operands()).last(count);
  std::vector<HloInstruction*> starts(initial.begin(), initial.end());
  if (identity) starts = {b.Constant(*identity)};
  const int64_t d = split.dimension;
  const int64_t size = inputs[0]->shape().dimension(d);
  IntList inner_reduced;
  for (int64_t dimension : reduce.Get(attr::kDimensions))
    inner_reduced.push_back(dimension < d ? dimension : dimension + 1);
  const auto reduce_chunks = [&](int64_t begin, int64_t chunks, int64_t chunk) {
    IntList sizes = inputs[0]->shape().dimensions();
    sizes[d] = chunk;
    sizes.insert(sizes.begin() + d, chunks);
    std::vector<HloInstruction*> parts;
    for (HloInstruction* input : inputs)
      parts.push_back(b.Reshape(
          chunks * chunk == size
              ? input
              : b.SliceInDimension(input, d, {begin, begin + chunks * chunk}),
          sizes));
    HloInstruction* all =
        b.Reduce(parts, starts, inner_reduced, reduce.callee());
    for (int64_t i = 0; i < count; ++i)
      parts[i] = count == 1 ? all : b.GetTupleElement(all, i);
    return parts;
  };
  const int64_t chunks_at =
      d - std::ranges::count_if(
              inner_reduced, [&](int64_t dimension) { return dimension < d; });
  const int64_t rest = size % split.chunk;
  std::vector<HloInstruction*> partial =
      reduce_chunks(0, size / split.chunk, split.chunk);
  if (rest > 0) {
    const std::vector<HloInstruction*> last =
        reduce_chunks(size - rest, 1, rest);
    for (int64_t i = 0; i < count; ++i)
      partial[i] = b.Concatenate({partial[i], last[i]}, chunks_at);
  }
  return b.Reduce(partial, initial, {chunks_at}, reduce.callee());
}

}  // namespace

absl::StatusOr<bool> SplitReductions(HloModule& module) {
  bool changed = false;
  for (HloComputation* computation :
       CallGraph(module).SequentialComputations()) {
    for (HloInstruction* reduce : computation->PostOrder()) {
      while (!reduce->removed() && reduce->opcode() == HloOpcode::kReduce &&
             reduce->operand(0)->shape().IsStatic()) {
        const std::optional<Literal> identity =
            ReducerIdentity(*reduce->callee());
        const std::optional<Split> split =
            (identity || CarriesPositions(*reduce)) && KeepsTypes(*reduce)
                ? ChooseSplit(*reduce)
                : std::nullopt;
        if (!split) break;
        Builder b(*reduce);
        XL_ASSIGN_OR_RETURN(HloInstruction * total,
                            b.Finish(Rewrite(b, *reduce, *split, identity)));
        total->set_shape(reduce->shape());
        computation->ReplaceInstruction(reduce, total);
        reduce = total;
        changed = true;
      }
    }
  }
  return changed;
}

XLA_LITE_REGISTER_PASS(
    "cpu-reduce-splitter",
    "Splits large reductions into chunks that threads can share.",
    SplitReductions);

}  // namespace xla_lite::cpu
