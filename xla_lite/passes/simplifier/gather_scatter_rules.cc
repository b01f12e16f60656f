#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>
#include <vector>

#include "xla_lite/passes/simplifier/rewriting.h"
#include "xla_lite/passes/simplifier/value_facts.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite::simplifier {
namespace {

// The offset along each of `rank` dimensions that a single index vector gives.
std::vector<HloInstruction*> Offsets(Builder& b, HloInstruction* indices,
                                     IntSpan dimensions, int64_t rank) {
  const int64_t count = std::ssize(dimensions);
  HloInstruction* vector = count > 1 ? b.Reshape(indices, {count}) : indices;
  HloInstruction* zero =
      count < rank ? b.IntegerScalar(indices->element_type(), 0) : nullptr;
  std::vector<HloInstruction*> offsets(rank, zero);
  for (int64_t i = 0; i < count; ++i) {
    offsets[dimensions[i]] =
        b.Reshape(count > 1 ? b.Slice(vector, {{i, i + 1, 1}}) : vector, {});
  }
  return offsets;
}

// How many index vectors a gather or scatter has.
int64_t VectorCount(const HloInstruction& x, const HloInstruction* indices) {
  IntList sizes = Sizes(indices);
  const int64_t d = x.Get(attr::kIndexVectorDim);
  if (d < Rank(indices)) sizes[d] = 1;
  return Product(sizes);
}

HloInstruction* GatherOfScalar(HloInstruction& gather, Builder& b) {
  HloInstruction* x = gather.operand(0);
  if (x->opcode() == kBroadcast) x = x->operand(0);
  return Count(x) == 1 ? b.Broadcast(b.Reshape(x, {}), Sizes(&gather))
                       : nullptr;
}

// Both clamp the window into the array.
HloInstruction* GatherOneWindow(HloInstruction& gather, Builder& b) {
  HloInstruction* x = gather.operand(0);
  HloInstruction* indices = gather.operand(1);
  const IntList& sizes = gather.Get(attr::kSliceSizes);
  if (VectorCount(gather, indices) != 1 || Product(sizes) != Count(&gather))
    return nullptr;
  const std::vector<HloInstruction*> offsets =
      Offsets(b, indices, gather.Get(attr::kStartIndexMap), Rank(x));
  return b.Reshape(b.DynamicSlice(x, offsets, sizes), Sizes(&gather));
}

// x[arange(n)], along any one dimension.
HloInstruction* GatherByIota(HloInstruction& gather, Builder& b) {
  HloInstruction* x = gather.operand(0);
  const HloInstruction* iota = OperandIf(gather, 1, kIota);
  const IntList& map = gather.Get(attr::kStartIndexMap);
  if (iota == nullptr || map.size() != 1 ||
      gather.Get(attr::kCollapsedSliceDims) != map ||
      !gather.Get(attr::kOperandBatchingDims).empty())
    return nullptr;
  const int64_t d = map[0];
  const int64_t count = Count(iota);
  const IntList batch =
      OtherDimensions(Rank(&gather), gather.Get(attr::kOffsetDims));
  if (batch.size() != 1 ||
      Sizes(iota)[iota->Get(attr::kIotaDimension)] != count ||
      count > Sizes(x)[d] ||
      !HoldsExactly(iota->element_type(), {0, count - 1})) {
    return nullptr;
  }
  SliceRanges ranges;
  for (int64_t size : gather.Get(attr::kSliceSizes))
    ranges.push_back({0, size, 1});
  ranges[d].limit = count;
  IntList order = OtherDimensions(Rank(x), map);
  order.insert(order.begin() + batch[0], d);
  return b.Transpose(b.Slice(x, std::move(ranges)), order);
}

HloInstruction* ScatterNothing(HloInstruction& scatter, Builder& b) {
  const int64_t inputs = scatter.operand_count() / 2;
  if (Count(scatter.operand(inputs + 1)) != 0 || scatter.HasSideEffect())
    return nullptr;
  if (!scatter.shape().IsTuple()) return scatter.operand(0);
  return b.Tuple(InstructionSpan(scatter.operands()).first(inputs));
}

// Whether every offset leaves its window inside `x`, or null if that is
// certain.
HloInstruction* WindowFits(Builder& b, const HloInstruction* x, IntSpan sizes,
                           InstructionSpan offsets, IntSpan dimensions) {
  HloInstruction* fits = nullptr;
  for (int64_t d : dimensions) {
    HloInstruction* offset = offsets[d];
    if (offset == nullptr) return nullptr;  // The builder has failed.
    const Range range = RangeOf(*offset);
    const auto require = [&](ComparisonDirection direction, int64_t bound) {
      HloInstruction* test =
          b.Compare(direction, offset, b.IntegerSplatLike(offset, bound));
      fits = fits == nullptr ? test : b.And(fits, test);
    };
    const int64_t last = Sizes(x)[d] - sizes[d];
    if (range.min < 0) require(ComparisonDirection::kGe, 0);
    // This also keeps out a bound that a narrow index type cannot hold.
    if (range.max > last) require(ComparisonDirection::kLe, last);
  }
  return fits;
}

// A scatter drops a window that does not fit, where an update would clamp it.
// So such a window is written back as it was.
HloInstruction* ScatterOneWindow(HloInstruction& scatter, Builder& b) {
  HloInstruction* x = scatter.operand(0);
  HloInstruction* indices = scatter.operand(1);
  HloInstruction* updates = scatter.operand(2);
  const HloComputation& combiner = *scatter.callee();
  if (VectorCount(scatter, indices) != 1 || Count(updates) == 0 ||
      !IsScalarExpression(combiner, {x, updates}) ||
      !combiner.root()->shape().Compatible(Shape::Scalar(x->element_type()))) {
    return nullptr;
  }
  const IntList spanned =
      OtherDimensions(Rank(x), scatter.Get(attr::kInsertedWindowDims),
                      scatter.Get(attr::kInputBatchingDims));
  IntList sizes(Rank(x), 1);
  for (size_t i = 0; i < spanned.size(); ++i) {
    sizes[spanned[i]] = Sizes(updates)[scatter.Get(attr::kUpdateWindowDims)[i]];
  }
  const IntList& indexed = scatter.Get(attr::kScatterDimsToOperandDims);
  const std::vector<HloInstruction*> offsets =
      Offsets(b, indices, indexed, Rank(x));
  HloInstruction* old = b.DynamicSlice(x, offsets, sizes);
  const std::array arguments = {old, b.Reshape(updates, sizes)};
  HloInstruction* combined = ApplyToArrays(b, combiner, arguments);
  if (HloInstruction* fits = WindowFits(b, x, sizes, offsets, indexed)) {
    combined = b.Select(b.Broadcast(fits, sizes), combined, old);
  }
  HloInstruction* result = b.DynamicUpdateSlice(x, combined, offsets);
  RemoveIgnored(b, arguments, result);
  return result;
}

// The gradient of a gather, added to another.
HloInstruction* AddIntoScatter(HloInstruction& add, Builder& b) {
  for (int64_t side : {1, 0}) {
    const HloInstruction* scatter = OwnOperandIf(add, side, kScatter);
    if (scatter != nullptr && scatter != add.operand(1 - side) &&
        IsEitherZero(*scatter->operand(0)) &&
        ReducerOpcode(*scatter->callee()) == kAdd) {
      return WithOperands(
          b, *scatter,
          {add.operand(1 - side), scatter->operand(1), scatter->operand(2)});
    }
  }
  return nullptr;
}

// A scatter drops a window at the index -1.
HloInstruction* SelectOfScatter(HloInstruction& select, Builder& b) {
  const HloInstruction* broadcast = OperandIf(select, 0, kBroadcast);
  for (const int64_t side : {1, 2}) {
    const HloInstruction* scatter = OwnOperandIf(select, side, kScatter);
    if (broadcast == nullptr || scatter == nullptr ||
        scatter->operand(0) != select.operand(3 - side) ||
        scatter->HasSideEffect() ||
        scatter->Get(attr::kScatterDimsToOperandDims).empty())
      continue;
    HloInstruction* indices = scatter->operand(1);
    const IntList& batching = scatter->Get(attr::kInputBatchingDims);
    if (!IsSignedInteger(indices->element_type()) || Count(indices) == 0 ||
        !std::ranges::all_of(Dimensions(broadcast),
                             [&](int64_t d) { return Contains(batching, d); }))
      continue;
    HloInstruction* test =
        SortedBroadcast(b, broadcast->operand(0), Sizes(indices),
                        Pick(scatter->Get(attr::kScatterIndicesBatchingDims),
                             PositionsIn(batching, Dimensions(broadcast))));
    HloInstruction* nowhere = b.IntegerSplatLike(indices, -1);
    indices = side == 1 ? b.Select(test, indices, nowhere)
                        : b.Select(test, nowhere, indices);
    return b.Op(kScatter, {scatter->operand(0), indices, scatter->operand(2)},
                VariantAttributes(*scatter).Erase(attr::kIndicesAreSorted),
                scatter->called_computations());
  }
  return nullptr;
}

IntList WindowDimensions(const HloInstruction& gather) {
  return OtherDimensions(Rank(gather.operand(0)),
                         gather.Get(attr::kCollapsedSliceDims),
                         gather.Get(attr::kOperandBatchingDims));
}

// Whether every window of the gather spans all of its operand's dimension `d`.
bool SpansWhole(const HloInstruction& gather, int64_t d) {
  return Contains(WindowDimensions(gather), d) &&
         !Contains(gather.Get(attr::kStartIndexMap), d) &&
         gather.Get(attr::kSliceSizes)[d] == Sizes(gather.operand(0))[d];
}

HloInstruction* GatherOfTranspose(HloInstruction& gather, Builder& b) {
  const HloInstruction* transpose = OperandIf(gather, 0, kTranspose);
  if (transpose == nullptr || !gather.Get(attr::kOperandBatchingDims).empty())
    return nullptr;
  const IntList& order = Dimensions(transpose);
  if (!IsAscending(Pick(order, WindowDimensions(gather)))) return nullptr;
  IntList collapsed = Pick(order, gather.Get(attr::kCollapsedSliceDims));
  std::ranges::sort(collapsed);
  return b.Op(kGather, {transpose->operand(0), gather.operand(1)},
              VariantAttributes(gather)
                  .Set(attr::kCollapsedSliceDims, collapsed)
                  .Set(attr::kStartIndexMap,
                       Pick(order, gather.Get(attr::kStartIndexMap)))
                  .Set(attr::kSliceSizes, Pick(gather.Get(attr::kSliceSizes),
                                               InversePermutation(order))));
}

// For rows: the reshape keeps the first dimensions, which are collapsed, and
// the windows span all others and come last.
HloInstruction* GatherOfReshape(HloInstruction& gather, Builder& b) {
  const HloInstruction* reshape = OwnOperandIf(gather, 0, kReshape);
  if (reshape == nullptr || Count(&gather) > Count(reshape)) return nullptr;
  HloInstruction* x = reshape->operand(0);
  const IntList within = WindowDimensions(gather);
  const int64_t picked = Rank(reshape) - std::ssize(within);
  const int64_t batch = Rank(&gather) - std::ssize(within);
  if (picked == 0 || picked > Rank(x) ||
      Pick(Sizes(x), Sequence(picked)) !=
          Pick(Sizes(reshape), Sequence(picked)) ||
      gather.Get(attr::kOffsetDims) !=
          OtherDimensions(Rank(&gather), Sequence(batch)) ||
      !std::ranges::all_of(within, [&](int64_t d) {
        return d >= picked && SpansWhole(gather, d);
      }))
    return nullptr;
  IntList sizes = Sizes(x);
  std::fill_n(sizes.begin(), picked, 1);
  return b.Reshape(
      b.Op(kGather, {x, gather.operand(1)},
           VariantAttributes(gather)
               .Set(attr::kSliceSizes, sizes)
               .Set(attr::kOffsetDims, OtherDimensions(batch + Rank(x) - picked,
                                                       Sequence(batch)))),
      Sizes(&gather));
}

HloInstruction* GatherOfPad(HloInstruction& gather, Builder& b) {
  const HloInstruction* pad = OwnOperandIf(gather, 0, kPad);
  if (pad == nullptr || Count(pad->operand(0)) == 0 ||
      Count(&gather) > Count(pad))
    return nullptr;
  IntList sizes = gather.Get(attr::kSliceSizes);
  Padding padding(Rank(&gather));
  for (int64_t d = 0; d < Rank(pad); ++d) {
    if (pad->Get(attr::kPadding)[d] == PaddingDimension()) continue;
    if (!SpansWhole(gather, d)) return nullptr;
    sizes[d] = Sizes(pad->operand(0))[d];
    padding[gather.Get(
        attr::kOffsetDims)[IndexOf(WindowDimensions(gather), d)]] =
        pad->Get(attr::kPadding)[d];
  }
  return b.Pad(b.Op(kGather, {pad->operand(0), gather.operand(1)},
                    VariantAttributes(gather).Set(attr::kSliceSizes, sizes)),
               pad->operand(1), std::move(padding));
}

constexpr Rule kRules[] = {
    {"gather-of-scalar",
     "gather(broadcast(v)) => broadcast(v)",
     {kGather},
     kArrays,
     kExact,
     GatherOfScalar},
    {"gather-one-window",
     "gather with one index vector => dynamic-slice",
     {kGather},
     kArrays,
     kExact,
     GatherOneWindow},
    {"gather-by-iota",
     "gather(x, iota) => slice(x)",
     {kGather},
     kArrays,
     kExact,
     GatherByIota},
    {"scatter-nothing",
     "scatter(x) without updates => x",
     {kScatter},
     kArraysAndTuples,
     kExact,
     ScatterNothing},
    {"scatter-one-window",
     "scatter with one index vector => dynamic-slice, combine, "
     "dynamic-update-slice",
     {kScatter},
     kArrays,
     kExact,
     ScatterOneWindow},
    {"select-of-scatter",
     "select(p, scatter(x, i, u), x) => scatter(x, select(p, i, -1), u), if p "
     "varies only with the batch",
     {kSelect},
     kArrays,
     kExact,
     SelectOfScatter},
    {"add-into-scatter",
     "x + scatter-add(0, i, u) => scatter-add(x, i, u) for integers",
     {kAdd},
     kIntegers,
     kExact,
     AddIntoScatter},
    {"add-into-scatter-relaxed",
     "x + scatter-add(0, i, u) => scatter-add(x, i, u)",
     {kAdd},
     kFloats,
     kRelaxed,
     AddIntoScatter},
    {"gather-of-transpose",
     "gather(transpose(x)) => gather(x) with other dimension numbers",
     {kGather},
     kArrays,
     kExact,
     GatherOfTranspose},
    {"gather-of-reshape",
     "gather(reshape(x)) => reshape(gather(x)) for whole rows",
     {kGather},
     kArrays,
     kExact,
     GatherOfReshape},
    {"gather-of-pad",
     "gather(pad(x, v)) => pad(gather(x), v) if the windows span what is "
     "padded",
     {kGather},
     kArrays,
     kExact,
     GatherOfPad},
};

}  // namespace

absl::Span<const Rule> GatherScatterRules() { return kRules; }

}  // namespace xla_lite::simplifier
