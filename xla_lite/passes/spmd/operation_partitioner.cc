#include "xla_lite/passes/spmd/operation_partitioner.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/passes/spmd/shard_builder.h"
#include "xla_lite/passes/spmd/sharding_rule.h"
#include "xla_lite/passes/spmd/tiling.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

using enum HloOpcode;
using enum Factor::Kind;
constexpr PrimitiveType kS64 = PrimitiveType::kS64;

// A device does about this many steps of a loop while a byte arrives.
constexpr double kStepsPerByte = 16;

Axes AxesOfKind(const ShardingRule& rule, const std::vector<Axes>& by_factor,
                Factor::Kind kind) {
  Axes all;
  for (size_t f = 0; f < by_factor.size(); ++f) {
    if (rule.factors[f].kind == kind) all = Join(all, by_factor[f]);
  }
  return all;
}

// Takes the axes of the arrays in `order`, as far as they agree.
Division Divide(const HloInstruction& op, const ShardingRule& rule,
                const std::vector<Tiling>& tilings, IntSpan order,
                DeviceAxes& axes) {
  Tiling common;
  for (const Tiling& tiling : tilings)
    common.manual = axes.Union(common.manual, tiling.manual);
  if (IsLinear(op)) {
    // A partial sum stays one for as long as the result may be one.
    common.unreduced = tilings.back().unreduced;
    if (!axes.AreIndependent(common.AllAxes())) common.unreduced = {};
  }
  Division division = {std::vector<Axes>(rule.factors.size())};
  Axes taken = common.AllAxes();
  for (const int64_t array : order) {
    const std::vector<Axes> offered =
        AxesOfFactors(rule, array, tilings[array], axes);
    for (size_t f = 0; f < offered.size(); ++f) {
      Axes& has = division.by_factor[f];
      if (CommonLength(has, offered[f]) < std::ssize(has)) continue;
      while (has.size() < offered[f].size() &&
             axes.AreIndependent(Join(taken, {offered[f][has.size()]}))) {
        has.push_back(offered[f][has.size()]);
        taken.push_back(has.back());
      }
    }
  }
  // No array can show a factor's cut behind one that is not cut entirely.
  for (bool changed = true; std::exchange(changed, false);) {
    for (const ShardingRule::Dimensions& array : rule.arrays) {
      for (const IntList& factors : array) {
        for (size_t i = 1, full = 1; i < factors.size(); ++i) {
          full &= axes.Size(division.by_factor[factors[i - 1]]) ==
                  rule.factors[factors[i - 1]].size;
          if (!full)
            changed |=
                !std::exchange(division.by_factor[factors[i]], {}).empty();
        }
      }
    }
  }
  for (const ShardingRule::Dimensions& array : rule.arrays) {
    Tiling& tiling = division.arrays.emplace_back(common);
    for (const IntList& factors : array)
      tiling.dimensions.push_back(
          AxesOfDimension(rule, factors, division.by_factor, axes));
    if (const int64_t operand = std::ssize(division.arrays) - 1;
        operand < op.operand_count()) {
      if (operand >= SummandCount(op)) tiling.unreduced = {};
      continue;
    }
    tiling.unreduced = Join(
        tiling.unreduced, AxesOfKind(rule, division.by_factor, kReduced),
        op.opcode() == kGather ? AxesOfKind(rule, division.by_factor, kIndexed)
                               : Axes());
  }
  return division;
}

class DividedOperation {
 public:
  DividedOperation(const HloInstruction& op, const ShardingRule& rule,
                   const Division& division, Instructions operands,
                   ShardBuilder& shards)
      : op_(op),
        rule_(rule),
        division_(division),
        x_(std::move(operands)),
        shards_(shards),
        b_(shards.builder()),
        axes_(shards.axes()),
        attributes_(op.attributes()),
        reduced_(AxesOfKind(rule, division.by_factor, kReduced)) {
    for (const Shape& leaf : op.shape().Leaves()) {
      const Tiling& tiling = division.arrays[x_.size() + results_.size()];
      results_.push_back({nullptr, leaf, tiling});
      shapes_.emplace_back(leaf.element_type(), axes_.ShardSizes(leaf, tiling));
    }
    attributes_.Erase(attr::kSharding);
  }

  std::vector<Shard> Build() && {
    HloInstruction* result = Dispatch();
    for (int64_t i = 0; i < std::ssize(results_); ++i)
      results_[i].data =
          op_.shape().IsTuple() ? b_.GetTupleElement(result, i) : result;
    return std::move(results_);
  }

 private:
  // The axes of an operand's dimension, if it has a factor of that kind.
  Axes Cut(int64_t operand, int64_t d, Factor::Kind kind) const {
    const IntList& factors = rule_.arrays[operand][d];
    return factors.size() == 1 && rule_.factors[factors[0]].kind == kind
               ? division_.by_factor[factors[0]]
               : Axes();
  }
  int64_t WholeSize(int64_t operand, int64_t d) const {
    return op_.operand(operand)->shape().dimension(d);
  }
  int64_t ShardSize(int64_t operand, int64_t d) const {
    return CeilDiv(WholeSize(operand, d),
                   axes_.Size(division_.arrays[operand].dimensions[d]));
  }
  int64_t Rank(int64_t operand) const {
    return op_.operand(operand)->shape().rank();
  }

  HloInstruction* Rebuilt() {
    return b_.Op(op_.opcode(),
                 op_.shape().IsTuple() ? Shape::Tuple(shapes_) : shapes_[0], x_,
                 attributes_, op_.called_computations());
  }

  // What lies past an array's end must not reach a reduction.
  void MaskReduced(int64_t operand, HloInstruction* value) {
    for (int64_t d = 0; d < Rank(operand); ++d) {
      const Axes along = Cut(operand, d, kReduced);
      if (!along.empty())
        x_[operand] =
            shards_.Mask(x_[operand], d, along, 0, ShardSize(operand, d),
                         WholeSize(operand, d), value);
    }
  }

  // Replaces an operand's shard by a window. `outside` may be null.
  void TakeWindow(int64_t operand, int64_t d, int64_t offset, int64_t step,
                  int64_t length, HloInstruction* outside) {
    const Tiling& tiling = division_.arrays[operand];
    x_[operand] =
        shards_.Window({x_[operand], op_.operand(operand)->shape(), tiling}, d,
                       offset, step, length);
    if (outside != nullptr)
      x_[operand] = shards_.Mask(x_[operand], d, tiling.dimensions[d], offset,
                                 step, WholeSize(operand, d), outside);
  }

  // Takes what `count` places of a sliding window cover, its padding included.
  void TakeHalo(int64_t operand, int64_t d, const WindowDimension& window,
                int64_t count, HloInstruction* outside) {
    TakeWindow(operand, d, -window.padding_low, count * window.stride,
               (count - 1) * window.stride +
                   (window.size - 1) * window.window_dilation + 1,
               outside);
  }

  HloInstruction* Dispatch() {
    switch (op_.opcode()) {
      case kCustomCall:
        if (op_.Get(attr::kCustomCallTarget) == "Sharding" ||
            op_.Get(attr::kCustomCallTarget).starts_with("xla.sdy."))
          return x_[0];
        KeepLayouts();
        return Rebuilt();
      case kReverse:
        for (const int64_t d : op_.Get(attr::kDimensions))
          x_[0] = shards_.Mirror(x_[0], division_.arrays[0], d);
        return Rebuilt();
      case kSlice:
        return Slice();
      case kPad:
        return Pad();
      case kConcatenate:
        return Concatenate();
      case kDynamicSlice:
        attributes_.Set(attr::kDynamicSliceSizes, shapes_[0].dimensions());
        return Rebuilt();
      case kReduceWindow:
        return ReduceWindow();
      case kReduce:
        return Reduce();
      case kConvolution:
      case kDot:
        for (int64_t i = 0; i < 2 && !reduced_.empty(); ++i)
          MaskReduced(i, b_.Scalar(op_.operand(i)->element_type(), 0));
        return op_.opcode() == kDot ? Rebuilt() : Convolution();
      case kGather:
        return Gather();
      case kScatter:
        return Scatter();
      default:
        return Rebuilt();
    }
  }

  void KeepLayouts() {
    const auto resize = [](const Shape& like, IntSpan sizes) {
      Shape shape(like.element_type(), sizes);
      if (like.layout() != nullptr) shape.set_layout(*like.layout());
      return shape;
    };
    for (size_t i = 0; i < shapes_.size(); ++i)
      shapes_[i] = resize(results_[i].whole, shapes_[i].dimensions());
    if (!op_.Has(attr::kOperandLayoutConstraints)) return;
    std::vector<Shape> constraints = op_.Get(attr::kOperandLayoutConstraints);
    for (size_t i = 0; i < constraints.size(); ++i)
      constraints[i] =
          resize(constraints[i],
                 axes_.ShardSizes(constraints[i], division_.arrays[i]));
    attributes_.Set(attr::kOperandLayoutConstraints, std::move(constraints));
  }

  HloInstruction* Slice() {
    SliceRanges ranges = op_.Get(attr::kSlice);
    for (int64_t d = 0; d < Rank(0); ++d) {
      if (division_.arrays[0].dimensions[d].empty()) continue;
      const int64_t count = shapes_[0].dimension(d), stride = ranges[d].stride,
                    length = (count - 1) * stride + 1;
      if (!Cut(0, d, kWindowed).empty())
        TakeWindow(0, d, ranges[d].start, count * stride, length, nullptr);
      ranges[d] = {0, length, stride};
    }
    return b_.Slice(x_[0], ranges);
  }

  HloInstruction* Pad() {
    Padding padding = op_.Get(attr::kPadding);
    for (int64_t d = 0; d < Rank(0); ++d) {
      if (!Cut(0, d, kWindowed).empty())
        TakeWindow(0, d, -std::exchange(padding[d], {}).low,
                   shapes_[0].dimension(d), shapes_[0].dimension(d), x_[1]);
    }
    return b_.Pad(x_[0], x_[1], padding);
  }

  HloInstruction* Concatenate() {
    const int64_t d = op_.Get(attr::kDimensions)[0],
                  size = shapes_[0].dimension(d);
    if (Cut(0, d, kWindowed).empty()) return Rebuilt();
    int64_t start = 0;
    for (int64_t i = 0; i < op_.operand_count(); ++i) {
      TakeWindow(i, d, -start, size, size, i == 0 ? nullptr : x_[i - 1]);
      start += WholeSize(i, d);
    }
    return x_.back();
  }

  HloInstruction* ReduceWindow() {
    Window window = op_.Get(attr::kWindow);
    const int64_t count = std::ssize(results_);
    for (int64_t d = 0; d < Rank(0); ++d) {
      if (Cut(0, d, kWindowed).empty()) continue;
      for (int64_t i = 0; i < count; ++i)
        TakeHalo(i, d, window[d], shapes_[0].dimension(d),
                 b_.Convert(x_[count + i], op_.operand(i)->element_type()));
      window[d].padding_low = window[d].padding_high = 0;
    }
    attributes_.Set(attr::kWindow, std::move(window));
    return Rebuilt();
  }

  // Zeros cannot stand in for padding, as an infinite weight would make NaN of
  // them. So devices at the edges take branches with padding of their own.
  HloInstruction* Convolution() {
    // The groups are the rule's first factor.
    for (const auto* key :
         {&attr::kFeatureGroupCount, &attr::kBatchGroupCount}) {
      if (op_.Get(*key) > 1)
        attributes_.Set(*key,
                        op_.Get(*key) / axes_.Size(division_.by_factor[0]));
    }
    const ConvolutionDimensions& labels = op_.Get(attr::kDimLabels);
    const Window& window = op_.Get(attr::kWindow);
    std::vector<Window> by_partition(axes_.partitions(), window);
    IntList cut;  // Of the window's dimensions.
    for (int64_t i = 0; i < std::ssize(window); ++i) {
      const int64_t d = labels.input_spatial[i],
                    count = shapes_[0].dimension(labels.output_spatial[i]);
      const Axes along = Cut(0, d, kWindowed);
      if (along.empty()) continue;
      cut.push_back(i);
      TakeHalo(0, d, window[i], count, nullptr);
      if (x_[0] == nullptr) return nullptr;
      const int64_t length = x_[0]->shape().dimension(d);
      const IntList places = axes_.Coordinates(along);
      for (size_t p = 0; p < places.size(); ++p) {
        const int64_t start =
            places[p] * count * window[i].stride - window[i].padding_low;
        WindowDimension& own = by_partition[p][i];
        own.padding_low = std::clamp<int64_t>(-start, 0, length);
        own.padding_high = std::clamp<int64_t>(start + length - WholeSize(0, d),
                                               0, length - own.padding_low);
      }
    }
    if (!b_.status().ok()) return nullptr;
    const auto convolve = [&](Builder& b, HloInstruction* x,
                              HloInstruction* kernel, const Window& own) {
      for (const int64_t i : cut) {
        const int64_t d = labels.input_spatial[i],
                      length = x_[0]->shape().dimension(d);
        if (own[i].padding_low + own[i].padding_high > 0)
          x = b.SliceInDimension(
              x, d, {own[i].padding_low, length - own[i].padding_high});
      }
      return b.Op(kConvolution, shapes_[0], {x, kernel},
                  attributes_.Set(attr::kWindow, own));
    };
    std::vector<Window> distinct;
    std::vector<int32_t> choices;
    for (const Window& own : by_partition) {
      choices.push_back(static_cast<int32_t>(std::ranges::find(distinct, own) -
                                             distinct.begin()));
      if (choices.back() == std::ssize(distinct)) distinct.push_back(own);
    }
    if (distinct.size() == 1) return convolve(b_, x_[0], x_[1], distinct[0]);
    HloInstruction* both = b_.Tuple(x_);
    std::vector<HloComputation*> branches;
    for (const Window& own : distinct) {
      Builder b(branches.emplace_back(
          b_.computation()->parent()->AddComputation("padded")));
      b.set_origin(&op_);
      HloInstruction* given = b.Parameter(both->shape());
      HloInstruction* x = b.GetTupleElement(given, 0);
      b.computation()->set_root(
          convolve(b, x, b.GetTupleElement(given, 1), own));
    }
    Instructions operands(distinct.size() + 1, both);
    operands[0] =
        b_.Reshape(b_.DynamicSlice(
                       b_.Constant(Literal::Array<int32_t>(
                           PrimitiveType::kS32, {axes_.partitions()}, choices)),
                       {shards_.PartitionId()}, {1}),
                   {});
    return b_.Op(kConditional, shapes_[0], operands, {}, branches);
  }

  HloInstruction* Reduce() {
    if (reduced_.empty()) return Rebuilt();
    const int64_t count = std::ssize(results_);
    if (count == 1 && OperationOf(*op_.callee()) == kAdd) {
      MaskReduced(0, shards_.Zero(op_.operand(0)->element_type()));
      const HloInstruction& initial = *op_.operand(1);
      if (!initial.Has(attr::kLiteral) ||
          initial.Get(attr::kLiteral).GetComplex(0) != 0.0)
        x_[1] = shards_.KeepOnFirst(x_[1], reduced_);
      return Rebuilt();
    }
    // HLO lets an initial value count any number of times.
    for (int64_t i = 0; i < count; ++i)
      MaskReduced(i, b_.Convert(x_[count + i], op_.operand(i)->element_type()));
    HloInstruction* partial = Rebuilt();
    for (Shard& result : results_) result.tiling.unreduced = {};
    const Axes fixed = results_[0].tiling.AllAxes();
    if (!op_.shape().IsTuple())
      return shards_.AllReduce(partial, reduced_, fixed, op_.callee());
    for (int64_t i = 0; i < count; ++i)
      x_[i] = shards_.AllGather(b_.Reshape(b_.GetTupleElement(partial, i),
                                           Join({1}, shapes_[i].dimensions())),
                                0, reduced_, fixed);
    attributes_.Set(attr::kDimensions, {0});
    return Rebuilt();
  }

  // Makes the indices count from this device's shard. A gather clamps them
  // first. Gives whether each lookup falls in the shard, or null if all do.
  HloInstruction* LocalizeIndices(int64_t operand, const IntList& indexed,
                                  bool clamps) {
    if (AxesOfKind(rule_, division_.by_factor, kIndexed).empty() ||
        x_[operand] == nullptr)
      return nullptr;
    const int64_t vector = op_.Get(attr::kIndexVectorDim);
    IntList sizes = x_[operand]->shape().dimensions();
    if (vector == std::ssize(sizes)) sizes.push_back(1);
    HloInstruction* all = b_.Reshape(b_.Convert(x_[operand], kS64), sizes);
    sizes[vector] = 1;
    Instructions columns;
    HloInstruction* inside = nullptr;
    for (const int64_t d : indexed) {
      HloInstruction*& index =
          columns.emplace_back(SliceAt(b_, all, vector, std::ssize(columns)));
      const Axes along = Cut(0, d, kIndexed);
      if (along.empty()) continue;
      const auto splat = [&](int64_t value) {
        return b_.IntegerSplatLike(index, value);
      };
      if (clamps) index = b_.Clamp(splat(0), index, splat(WholeSize(0, d) - 1));
      index = b_.Subtract(
          index, b_.Broadcast(shards_.Offset(along, ShardSize(0, d)), sizes));
      if (!clamps) continue;
      HloInstruction* here =
          b_.Compare(ComparisonDirection::kEq, index,
                     b_.Clamp(splat(0), index, splat(ShardSize(0, d) - 1)));
      inside = inside == nullptr ? here : b_.And(inside, here);
    }
    x_[operand] =
        columns.size() == 1 ? columns[0] : b_.Concatenate(columns, vector);
    sizes.erase(sizes.begin() + vector);
    return inside == nullptr ? nullptr : b_.Reshape(inside, sizes);
  }

  // Indices past the end of a shard that is not full keep no promise.
  void DropPromisesIfUneven(int64_t indices) {
    for (int64_t d = 0; d < Rank(indices); ++d) {
      if (WholeSize(indices, d) %
              axes_.Size(division_.arrays[indices].dimensions[d]) ==
          0)
        continue;
      attributes_.Erase(attr::kIndicesAreSorted);
      attributes_.Erase(attr::kUniqueIndices);
    }
  }

  HloInstruction* Gather() {
    IntList sizes = op_.Get(attr::kSliceSizes);
    for (int64_t d = 0; d < Rank(0); ++d)
      sizes[d] = std::min(sizes[d], ShardSize(0, d));
    attributes_.Set(attr::kSliceSizes, std::move(sizes));
    DropPromisesIfUneven(1);
    HloInstruction* inside =
        LocalizeIndices(1, op_.Get(attr::kStartIndexMap), /*clamps=*/true);
    if (inside == nullptr) return Rebuilt();
    attributes_.Erase(attr::kIndicesAreSorted);
    const Shape& shape = shapes_[0];
    HloInstruction* found = Rebuilt();
    HloInstruction* zeros =
        b_.Broadcast(shards_.Zero(shape.element_type()), shape.dimensions());
    return b_.Select(
        b_.Broadcast(inside, shape.dimensions(),
                     OtherDimensions(shape.rank(), op_.Get(attr::kOffsetDims))),
        found, zeros);
  }

  // An update that falls outside the shard is dropped, like any outside.
  HloInstruction* Scatter() {
    DropPromisesIfUneven(std::ssize(results_));
    LocalizeIndices(std::ssize(results_),
                    op_.Get(attr::kScatterDimsToOperandDims), /*clamps=*/false);
    x_[0] = shards_.KeepOnFirst(x_[0], reduced_);
    return Rebuilt();
  }

  const HloInstruction& op_;
  const ShardingRule& rule_;
  const Division& division_;
  Instructions x_;
  ShardBuilder& shards_;
  Builder& b_;
  DeviceAxes& axes_;
  AttributeMap attributes_;
  const Axes reduced_;
  std::vector<Shard> results_;
  std::vector<Shape> shapes_;  // Of their shards.
};

}  // namespace

Division ChooseDivision(const HloInstruction& op, const ShardingRule& rule,
                        const std::vector<Tiling>& tilings,
                        ShardBuilder& shards) {
  const int64_t operands = op.operand_count();
  const std::vector<Shape> results = op.shape().Leaves();
  double steps = 1;
  for (const Factor& factor : rule.factors)
    steps *= static_cast<double>(factor.size);
  std::optional<Division> best;
  double least = 0;
  // The result goes first, and then each of the first few operands.
  for (int64_t first = -1; first < std::min<int64_t>(operands, 3); ++first) {
    Division division = Divide(
        op, rule, tilings,
        Join({first < 0 ? operands : first, operands}, Sequence(operands)),
        shards.axes());
    double moved = 0;
    for (int64_t i = 0; i < std::ssize(tilings); ++i) {
      moved += i < operands
                   ? (IsGenerated(*op.operand(i))
                          ? 0
                          : shards.ReshardCost(op.operand(i)->shape(),
                                               tilings[i], division.arrays[i]))
                   : shards.ReshardCost(results[i - operands],
                                        division.arrays[i], tilings[i]);
    }
    const double cost = moved + steps / kStepsPerByte /
                                    static_cast<double>(shards.axes().Size(
                                        Tiling{division.by_factor}.AllAxes()));
    if (!best || cost < least) {
      best = std::move(division);
      least = cost;
    }
    if (moved == 0) break;
  }
  return *std::move(best);
}

std::vector<Shard> BuildDivided(const HloInstruction& op,
                                const ShardingRule& rule,
                                const Division& division, Instructions operands,
                                ShardBuilder& shards) {
  return DividedOperation(op, rule, division, std::move(operands), shards)
      .Build();
}

}  // namespace xla_lite
