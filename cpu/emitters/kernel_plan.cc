#include "cpu/emitters/kernel_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "cpu/emitters/loop_cutting.h"
#include "xla_lite/analysis/indexing/operation_kind.h"
#include "xla_lite/analysis/indexing/reducer.h"
#include "xla_lite/ir/dimensions.h"

namespace xla_lite::cpu {
namespace {

using NodeKind = ElementNode::Kind;

// Enough rows to balance threads: one for each so much work, within these
// bounds. More would only break up loops that could have been merged or tiled.
constexpr double kRowNanoseconds = 20'000;
constexpr double kFewestRows = 64;
constexpr double kMostRows = 1024;
// The steps to a row along a vector loop, and the longest such loop that is not
// cut.
constexpr int64_t kStepsPerRow = 64;
constexpr int64_t kMaxWholeLoop = 32768;
// A row block holds only a few rows of this length.
constexpr int64_t kLongRowSteps = 1024;
constexpr size_t kMaxTiledLoads = 4;
// Long enough in both directions for the hardware to prefetch.
constexpr int64_t kTileSize = 128;
// A smaller tile does not repay the call that transposes it.
constexpr int64_t kMinTileElements = 128;

// Whether a load is contiguous along variable `v` and far from it along the
// last, so that they are to be tiled.
bool IsTiledAlong(const LoopNest& nest, int64_t v) {
  const auto last = std::ssize(nest.variables()) - 1;
  return nest.variables()[v].size >= 8 && nest.variables()[last].size >= 8 &&
         nest.body().reductions.empty() &&
         std::ranges::any_of(
             nest.body().graph.nodes(), [&](const ElementNode& node) {
               return node.kind == NodeKind::kLoad &&
                      node.index->CoefficientOf(v) == 1 &&
                      node.index->CoefficientOf(last) > kMaxShuffledStride &&
                      node.instruction->shape().ElementCount() >=
                          nest.StepCount();
             });
}

void ChooseRows(const LoopNest& nest, const CpuTarget& target,
                std::optional<int64_t> rows, KernelPlan& plan) {
  const auto wanted = static_cast<int64_t>(
      std::clamp(EstimateNanoseconds(nest, target) / kRowNanoseconds,
                 kFewestRows, kMostRows));
  const std::vector<LoopVariable>& variables = plan.variables;
  int64_t steps = 1;
  size_t count = 0;
  const auto enough = [&] {
    if (rows) return steps % *rows == 0;
    if (count > 0 && IsTiledAlong(nest, static_cast<int64_t>(count) - 1))
      return true;
    // The last loop is better left whole, for vectors.
    return steps >= wanted ||
           (steps >= 8 && variables[count].size <= kMaxWholeLoop &&
            nest.ParallelRows() == steps * variables[count].size);
  };
  while (count < variables.size() && variables[count].parallel && !enough())
    steps *= variables[count++].size;
  plan.row_variable = static_cast<int64_t>(count) - 1;
  if (rows) {
    plan.scale = steps / *rows;
  } else if (steps == nest.ParallelRows() && steps >= 8 * kStepsPerRow) {
    plan.scale = kStepsPerRow;
  }
  plan.rows = CeilDiv(steps, plan.scale);
}

// Whether `x` depends on the two loops only through outer * size + inner.
bool IsContiguous(IndexExpr x, int64_t outer, int64_t inner, int64_t size) {
  return x->CoefficientOf(outer) == x->CoefficientOf(inner) * size &&
         std::ranges::all_of(x->terms, [&](const IndexSum::Term& term) {
           return term.atom->operand == nullptr ||
                  IsContiguous(term.atom->operand, outer, inner, size);
         });
}

// A loop per variable that the piece steps through, merged where possible.
std::vector<Loop> MakeLoops(const KernelPlan& plan, const Piece& piece) {
  const std::vector<IndexExpr> expressions = piece.body->Expressions();
  std::vector<Loop> loops;
  for (int64_t v = std::max<int64_t>(plan.row_variable, 0);
       v < static_cast<int64_t>(plan.variables.size()); ++v) {
    const LoopVariable& variable = plan.variables[v];
    const Interval range = piece.ranges[v];
    if (range.size() == 1) continue;
    if (!loops.empty() && loops.back().variable == v - 1 &&
        range.size() == variable.size &&
        loops.back().reduced == variable.reduced &&
        plan.variables[v - 1].vectorizable == variable.vectorizable &&
        std::ranges::all_of(expressions, [&](IndexExpr x) {
          return IsContiguous(x, v - 1, v, variable.size);
        })) {
      Loop& loop = loops.back();
      loop.variable = v;
      loop.covers |= VariableBit(v);
      for (int64_t* steps :
           {&loop.begin, &loop.end, &loop.steps_per_row, &loop.count_divisor})
        *steps *= variable.size;
      continue;
    }
    Loop loop = {v, VariableBit(v), range.low, range.high + 1, variable.reduced,
                 0, range.size()};
    if (v == plan.row_variable) {
      loop.steps_per_row = 1;
      loop.count_divisor = std::gcd(std::gcd(plan.scale, variable.size),
                                    std::gcd(loop.begin, loop.end));
    }
    loops.push_back(loop);
  }
  return loops;
}

// The lanes of a full vector, going by the type that most of the work is in.
int FullLanes(const LoopBody& body, const CpuTarget& target) {
  int64_t wide = 0;
  int64_t narrow = 0;
  for (const ElementNode& node : body.graph.nodes()) {
    if (node.type == PrimitiveType::kC128) return 1;
    if (node.variables != 0) ++(ByteWidth(node.type) >= 8 ? wide : narrow);
  }
  return target.vector_bits / (wide > narrow ? 64 : 32);
}

// Whether a reduction may be split among lanes, which reorders it.
bool MayReorder(const LoopBody& body, const ElementReduction& reduction) {
  return ReducerIdentity(*reduction.instruction->callee()).has_value() ||
         PositionInput(body, reduction) >= 0;
}

double AccessCost(std::optional<int64_t> stride, int lanes, bool is_store,
                  const CpuTarget& target) {
  if (lanes == 1 || (stride && (*stride == 0 || *stride == 1))) return 1;
  if (stride == -1) return 2;
  if (stride && *stride > 1 && *stride <= kMaxShuffledStride &&
      (!is_store || target.has_avx512()))
    return 2.0 * static_cast<double>(*stride);
  if (stride && !target.has_avx512()) return (is_store ? 2.0 : 1.5) * lanes;
  return (is_store ? 4.0 : 3.0) * lanes;
}

// Finds a loop to tile against the last one, and moves it next to that.
void ChooseTiling(Piece& piece) {
  if (!piece.body->reductions.empty() || !piece.body->conditions.empty() ||
      piece.lanes < 4)
    return;
  const Loop columns = piece.loops.back();
  const std::vector<ElementNode>& nodes = piece.body->graph.nodes();
  for (size_t l = piece.loops.size() - 1; l-- > 0;) {
    const Loop rows = piece.loops[l];
    const int64_t height = rows.end - rows.begin,
                  width = columns.end - columns.begin;
    if (height < 8 || width < 8 || height * width < kMinTileElements) continue;
    for (size_t id = 0;
         id < nodes.size() && piece.tiling.loads.size() < kMaxTiledLoads;
         ++id) {
      const ElementNode& node = nodes[id];
      if (node.kind != NodeKind::kLoad || node.MayStray() ||
          StrideAlong(node.index, rows) != 1 ||
          node.variables != node.index->variables)
        continue;
      if (std::abs(StrideAlong(node.index, columns).value_or(0)) >
          kMaxShuffledStride)
        piece.tiling.loads.push_back(static_cast<NodeId>(id));
    }
    if (piece.tiling.loads.empty()) continue;
    piece.tiling.rows = std::min(kTileSize, rows.end - rows.begin);
    piece.tiling.columns =
        std::min(kTileSize, RoundUp(columns.end - columns.begin, piece.lanes));
    const auto at = piece.loops.begin() + static_cast<ptrdiff_t>(l);
    std::rotate(at, at + 1, piece.loops.end() - 1);
    return;
  }
}

// The instructions per step of the whole nest, if the piece's choices stand.
double CostPerStep(const Piece& piece, bool is_scan, const CpuTarget& target) {
  const LoopBody& body = *piece.body;
  const Loop& loop = piece.loops[piece.vector_loop];
  // How often something that depends on `variables` runs, per step.
  const auto frequency = [&](VariableSet variables) {
    double share = 1;
    size_t depth = piece.loops.size();
    for (; depth > 0 && (piece.loops[depth - 1].covers & variables) == 0;
         --depth) {
      share /= static_cast<double>(piece.loops[depth - 1].end -
                                   piece.loops[depth - 1].begin);
    }
    const int64_t count = loop.end - loop.begin;
    const bool in_vector_loop = static_cast<int>(depth) > piece.vector_loop;
    return in_vector_loop
               ? share * static_cast<double>(CeilDiv(count, piece.lanes)) /
                     static_cast<double>(count)
               : share;
  };
  double cost = frequency(~VariableSet{0});  // The loop itself.
  const std::vector<ElementNode>& nodes = body.graph.nodes();
  for (size_t id = 0; id < nodes.size(); ++id) {
    const ElementNode& node = nodes[id];
    double each = node.kind == NodeKind::kApply
                      ? static_cast<double>(ElementCost(*node.instruction))
                      : 1;
    if (node.kind == NodeKind::kLoad) {
      const bool tiled =
          std::ranges::count(piece.tiling.loads, static_cast<NodeId>(id)) > 0;
      each = tiled ? 6
                   : AccessCost(StrideAlong(node.index, loop), piece.lanes,
                                false, target);
    }
    cost += each * frequency(node.variables);
  }
  for (const ElementStore& store : body.stores) {
    cost += AccessCost(StrideAlong(store.position, loop), piece.lanes, true,
                       target) *
            frequency(~VariableSet{0});
  }
  for (const ElementReduction& reduction : body.reductions) {
    // Combining waits for the step before, so it costs its latency.
    const auto combine = 2.0 * static_cast<double>(reduction.inputs.size() *
                                                   reduction.inputs.size());
    const double across_lanes =
        loop.reduced ? (combine + 1) * std::log2(piece.lanes) : 0;
    const double store = loop.reduced && !is_scan
                             ? 1
                             : AccessCost(StrideAlong(reduction.position, loop),
                                          piece.lanes, true, target);
    cost += combine * frequency(~VariableSet{0}) +
            (across_lanes + store) * frequency(reduction.position->variables);
  }
  return cost;
}

// With `few_rows`, a call may be given too few rows to fill a vector.
void ChooseVectors(const KernelPlan& plan, const CpuTarget& target,
                   bool few_rows, Piece& piece) {
  if (piece.loops.empty()) return;
  const LoopBody& body = *piece.body;
  const int full_lanes = FullLanes(body, target);
  const bool may_reorder =
      plan.is_scan ||
      std::ranges::all_of(body.reductions,
                          [&](const ElementReduction& reduction) {
                            return MayReorder(body, reduction);
                          });
  const Piece scalar = piece;
  piece.vector_loop = 0;
  double best = CostPerStep(piece, plan.is_scan, target);
  for (size_t l = scalar.loops.size(); l-- > 0 && full_lanes > 1;) {
    const Loop& loop = scalar.loops[l];
    if (!plan.variables[loop.variable].vectorizable ||
        (loop.reduced && !may_reorder) ||
        (few_rows && loop.steps_per_row > 0 &&
         loop.steps_per_row * plan.scale < full_lanes &&
         scalar.loops.size() > 1))
      continue;
    Piece candidate = scalar;
    candidate.vector_loop = static_cast<int>(l);
    candidate.lanes = static_cast<int>(std::min<uint64_t>(
        full_lanes, std::bit_ceil<uint64_t>(loop.end - loop.begin)));
    if (l + 1 == scalar.loops.size()) ChooseTiling(candidate);
    if (const double cost = CostPerStep(candidate, plan.is_scan, target);
        cost < best) {
      best = cost;
      piece = std::move(candidate);
    }
  }
  if (piece.lanes == 1) {
    piece.vector_loop = -1;
    return;
  }

  const Loop& loop = piece.loops[piece.vector_loop];
  const int64_t vectors = (loop.end - loop.begin) / piece.lanes;
  const int64_t cost = body.Cost();
  // Separate accumulators hide the latency of combining, where little else
  // does.
  if (!body.reductions.empty() && !(plan.is_scan && loop.reduced)) {
    const int64_t most = cost <= 12 ? 4 : (cost <= 24 ? 2 : 1);
    piece.unroll = static_cast<int>(std::bit_floor<uint64_t>(
        std::clamp<int64_t>(loop.reduced ? vectors / 4 : vectors, 1, most)));
  }
  piece.mask_always = target.has_avx512() && piece.unroll == 1 && cost > 16 &&
                      piece.streamed.empty();
}

// Finds the loop in which an accumulator passes half of the terms that it may
// take. The other half is slack, so that short loops need not be cut.
void ChooseSumBlocks(Piece& piece) {
  if (std::ranges::none_of(
          piece.body->reductions, [](const ElementReduction& reduction) {
            return IsRoundedSum(*reduction.instruction->callee());
          }))
    return;
  int64_t terms = 1;
  for (int l = static_cast<int>(piece.loops.size()) - 1;
       l >= 0 && piece.loops[l].reduced; --l) {
    const int64_t stride =
        l == piece.vector_loop ? piece.lanes * piece.unroll : 1;
    const int64_t trips =
        CeilDiv(piece.loops[l].end - piece.loops[l].begin, stride);
    if (terms * trips > kMaxPlainSumSteps) {
      piece.blocked_loop = l;
      piece.block_steps =
          std::max<int64_t>(kMaxPlainSumSteps / 2 / terms, 1) * stride;
      return;
    }
    terms *= trips;
  }
}

}  // namespace

int64_t Tiling::Bytes(PrimitiveType type) const {
  return RoundUp(rows * columns * ByteWidth(type), 64);
}

int64_t KernelPlan::ScratchBytes() const {
  int64_t most = 0;
  for (const Piece& piece : pieces) {
    int64_t bytes = 0;
    for (const NodeId load : piece.tiling.loads)
      bytes += piece.tiling.Bytes(piece.body->graph.node(load).type);
    most = std::max(most, bytes);
  }
  return most;
}

std::optional<int64_t> StrideAlong(IndexExpr x, const Loop& loop) {
  if (!x->IsLinearIn(loop.variable)) return std::nullopt;
  return x->CoefficientOf(loop.variable);
}

int PositionInput(const LoopBody& body, const ElementReduction& reduction) {
  if (reduction.inputs.size() < 2) return -1;
  for (size_t i = 0; i < reduction.inputs.size(); ++i) {
    const ElementNode& node = body.graph.node(reduction.inputs[i]);
    if (node.kind == NodeKind::kIndex && IsInteger(node.type) &&
        BitWidth(node.type) >= 32 && !node.index->IsConstant() &&
        std::ranges::all_of(node.index->terms, [](const IndexSum::Term& term) {
          return term.coefficient > 0;
        })) {
      return static_cast<int>(i);
    }
  }
  return -1;
}

double EstimateNanoseconds(const LoopNest& nest, const CpuTarget& target) {
  const LoopBody& body = nest.body();
  const auto steps = static_cast<double>(nest.StepCount());
  const double lanes =
      nest.variables().empty() || !nest.variables().back().vectorizable
          ? 1
          : FullLanes(body, target);
  double bytes = 0;
  for (const ElementNode& node : body.graph.nodes()) {
    if (node.kind == NodeKind::kLoad)
      bytes += std::min(steps, static_cast<double>(
                                   node.instruction->shape().ElementCount())) *
               ByteWidth(node.type);
  }
  for (const ElementStore& store : body.stores)
    bytes += steps * ByteWidth(body.graph.node(store.value).type);
  // Two vector instructions a cycle, and a second-level cache.
  return steps / lanes * static_cast<double>(body.Cost()) * 0.15 + bytes / 100;
}

KernelPlan PlanKernel(const LoopNest& nest, const CpuTarget& target,
                      std::optional<int64_t> rows, const IntList& streamed) {
  KernelPlan plan = {.variables = nest.variables(), .is_scan = nest.is_scan()};
  ChooseRows(nest, target, rows, plan);
  const std::vector<LoopPart> parts = CutLoops(nest);
  const auto plan_pieces = [&] {
    plan.pieces.clear();
    for (const LoopPart& part : parts) {
      Piece& piece = plan.pieces.emplace_back(Piece{part.ranges, part.body});
      piece.streamed = streamed;
      piece.loops = MakeLoops(plan, piece);
      ChooseVectors(plan, target,
                    rows > 1 && nest.StepCount() / *rows >= kLongRowSteps,
                    piece);
      ChooseSumBlocks(piece);
    }
  };
  plan_pieces();
  // A task with fewer rows than a tile needs would use only a part of each
  // cache line that it reads.
  const auto tiles_rows = [](const Piece& piece) {
    return !piece.tiling.loads.empty() &&
           piece.loops.end()[-2].steps_per_row == 1;
  };
  if (!rows && plan.scale == 1 && plan.rows < 8 * kTileSize &&
      std::ranges::any_of(plan.pieces, tiles_rows)) {
    plan.scale = plan.rows >= 128 ? 32 : plan.rows >= 32 ? 16 : 8;
    plan.rows = CeilDiv(plan.rows, plan.scale);
    plan_pieces();
  }
  return plan;
}

}  // namespace xla_lite::cpu
