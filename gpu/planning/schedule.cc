#include "gpu/planning/schedule.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <vector>

#include "xla_lite/analysis/indexing/reducer.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::gpu {

namespace {

using NodeKind = ElementNode::Kind;

// A shorter side would leave most of a tile empty.
constexpr int64_t kMinTileSide = 8;
// The bytes of one element of all tiles together.
constexpr int kMaxTileElementBytes = 32;
// From this stride on, each f32 is in a sector of its own.
constexpr int64_t kScatteredStride = 8;
// The most steps that a member of a team should be left with.
constexpr int64_t kStepsPerMember = 8;
// What one thread does in order, rather than rely on an unknown reducer.
constexpr int64_t kMaxSequentialSteps = 1024;
// Beyond this, a block's partial results would not fit in shared memory.
constexpr int64_t kMaxPartialBytes = 128;

int64_t CeilToPowerOfTwo(int64_t x) {
  return static_cast<int64_t>(std::bit_ceil<uint64_t>(x));
}

bool IsAffine(IndexExpr x) {
  return std::ranges::all_of(x->terms, [](const IndexSum::Term& term) {
    return term.atom->kind == IndexAtom::Kind::kVariable;
  });
}

// The variables along which `position` is contiguous, from major to minor.
IntList ContiguousRun(IndexExpr position,
                      const std::vector<LoopVariable>& variables) {
  IntList run;
  int64_t length = 1;
  for (int64_t v = std::ssize(variables) - 1; v >= 0; --v) {
    if (position->CoefficientOf(v) != length) continue;
    run.insert(run.begin(), v);
    length *= variables[v].size;
  }
  return run;
}

// In proportion to the sectors that warps along a variable would move.
double Traffic(const LoopNest& nest, int64_t variable) {
  const auto spread = [&](IndexExpr x) {
    return static_cast<double>(
        x->IsLinearIn(variable)
            ? std::min(std::abs(x->CoefficientOf(variable)), kScatteredStride)
            : kScatteredStride / 2);
  };
  double traffic = 0;
  for (const ElementNode& node : nest.body().graph.nodes()) {
    if (node.kind == NodeKind::kLoad)
      traffic +=
          spread(node.index) *
          static_cast<double>(std::min(node.instruction->shape().ElementCount(),
                                       nest.StepCount()));
  }
  const auto steps = static_cast<double>(nest.StepCount());
  for (const ElementStore& store : nest.body().stores)
    traffic += spread(store.position) * steps;
  if (nest.is_scan())
    traffic += spread(nest.body().reductions[0].position) * steps;
  return traffic;
}

// The opcode that gives result `i` of a reducer from its two parameters for
// that input and, if it is a select, a condition.
std::optional<HloOpcode> PairwiseOpcode(const HloComputation& reducer,
                                        int64_t i) {
  const HloInstruction* result = reducer.root();
  if (result->opcode() == HloOpcode::kTuple) result = result->operand(i);
  const int64_t first = result->opcode() == HloOpcode::kSelect ? 1 : 0;
  const std::vector<HloInstruction*> pair = {
      reducer.parameter(i),
      reducer.parameter(i + reducer.parameter_count() / 2)};
  if (result->operand_count() != first + 2 ||
      !std::is_permutation(pair.begin(), pair.end(),
                           result->operands().begin() + first))
    return std::nullopt;
  return result->opcode();
}

// Whether `x` grows with each step of the reduced variables.
bool GrowsWithSteps(IndexExpr x, const std::vector<LoopVariable>& variables) {
  int64_t span = 0;
  for (int64_t v = std::ssize(variables) - 1; v >= 0 && variables[v].reduced;
       --v) {
    if (x->CoefficientOf(v) <= span) return false;
    span += x->CoefficientOf(v) * (variables[v].size - 1);
  }
  return IsAffine(x) && x->range.Within({0, INT32_MAX});
}

}  // namespace

std::optional<Tiling> FindTiling(const LoopNest& nest) {
  const std::vector<LoopVariable>& variables = nest.variables();
  const int64_t count = std::ssize(variables);
  IntList sizes;
  for (const LoopVariable& variable : variables) sizes.push_back(variable.size);
  std::optional<Tiling> tiling;
  IntList rows;
  int bytes = 0;
  for (NodeId id = 0; id < std::ssize(nest.body().graph.nodes()); ++id) {
    const ElementNode& load = nest.body().graph.node(id);
    if (!IsLargeLoad(load, nest.StepCount()) || load.MayStray() ||
        !IsAffine(load.index) ||
        bytes + ByteWidth(load.type) > kMaxTileElementBytes)
      continue;
    const IntList run = ContiguousRun(load.index, variables);
    if (run.empty() ||
        std::abs(load.index->CoefficientOf(count - 1)) < kScatteredStride)
      continue;
    if (!tiling) {
      IntList columns;
      for (int64_t v = run.back() + 1; v < count; ++v) columns.push_back(v);
      const IntList batches = OtherDimensions(count, run, columns);
      const Mapping mapping = {.order = Join(batches, run, columns),
                               .batches = Product(Pick(sizes, batches)),
                               .rows = Product(Pick(sizes, run)),
                               .columns = Product(Pick(sizes, columns))};
      if (std::min(mapping.rows, mapping.columns) < kMinTileSide) continue;
      tiling = {mapping, {}};
      rows = run;
    }
    if (run.back() != rows.back()) continue;
    tiling->loads.push_back(id);
    bytes += ByteWidth(load.type);
  }
  return tiling;
}

Mapping RowsAndColumns(const LoopNest& nest) {
  Mapping mapping;
  for (const LoopVariable& variable : nest.variables())
    (variable.reduced ? mapping.columns : mapping.rows) *= variable.size;
  return mapping;
}

bool RunsAcrossRows(const LoopNest& nest) {
  const int64_t count = std::ssize(nest.variables());
  const int64_t reduced =
      std::ranges::count_if(nest.variables(), &LoopVariable::reduced);
  if (reduced == 0 || reduced == count) return reduced == 0;
  return Traffic(nest, count - reduced - 1) < Traffic(nest, count - 1);
}

ReducerTraits ReducerTraits::Of(const LoopNest& nest,
                                const ElementReduction& reduction) {
  using enum HloOpcode;
  ReducerTraits traits = {.commutes = true};
  for (int i = 0; i < std::ssize(reduction.inputs); ++i) {
    const std::optional<HloOpcode> opcode =
        PairwiseOpcode(*reduction.instruction->callee(), i);
    traits.commutes &= opcode == kAdd || opcode == kMultiply ||
                       opcode == kMaximum || opcode == kMinimum ||
                       opcode == kAnd || opcode == kOr || opcode == kXor;
    const ElementNode& input = nest.body().graph.node(reduction.inputs[i]);
    if (opcode == kSelect && reduction.instruction->opcode() == kReduce &&
        input.kind == NodeKind::kIndex && IsInteger(input.type) &&
        BitWidth(input.type) >= 32 &&
        GrowsWithSteps(input.index, nest.variables())) {
      traits.position = i;
    }
  }
  return traits;
}

int Teams::members_per_warp() const {
  return std::clamp(kWarpSize / spacing(), 1, size);
}

Teams Teams::Fill(int64_t size, int64_t rows, bool across) {
  const int64_t count = std::clamp(
      CeilToPowerOfTwo(rows), CeilDiv(kWarpSize, size), kBlockThreads / size);
  return {static_cast<int>(count), static_cast<int>(size), across};
}

int64_t RowTeamSize(int64_t rows, int64_t steps, const GpuTarget& device) {
  int64_t size = std::min<int64_t>(CeilToPowerOfTwo(steps), kWarpSize);
  while (size < std::min<int64_t>(steps, kBlockThreads) &&
         (steps > size * kStepsPerMember ||
          rows < device.ResidentThreads() / 2 / size))
    size *= 2;
  return size;
}

bool MayInterleave(const LoopNest& nest) {
  return std::ranges::all_of(
      nest.body().reductions, [&](const ElementReduction& reduction) {
        const ReducerTraits traits = ReducerTraits::Of(nest, reduction);
        return traits.commutes || traits.position;
      });
}

bool PrefersOneThreadPerRow(const LoopNest& nest) {
  return PartialBytes(nest.body()) > kMaxPartialBytes ||
         (!MayInterleave(nest) &&
          RowsAndColumns(nest).columns <= kMaxSequentialSteps);
}

int64_t PartialBytes(const LoopBody& body) {
  int64_t bytes = 0;
  for (const ElementReduction& reduction : body.reductions) {
    if (!ReducerIdentity(*reduction.instruction->callee())) ++bytes;
    for (NodeId id : reduction.initial_values)
      bytes += std::max(ByteWidth(body.graph.node(id).type), 4);
  }
  return bytes;
}

}  // namespace xla_lite::gpu
