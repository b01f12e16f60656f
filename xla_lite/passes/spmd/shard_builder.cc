#include "xla_lite/passes/spmd/shard_builder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/passes/spmd/tiling.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {
namespace {

using enum HloOpcode;
constexpr PrimitiveType kS64 = PrimitiveType::kS64;

bool StartsWith(IntSpan axes, IntSpan start) {
  return CommonLength(axes, start) == std::ssize(start);
}

Axes After(const Axes& axes, size_t count) {
  return Axes(axes.begin() + static_cast<int64_t>(count), axes.end());
}

Shape Resized(const HloInstruction* x, int64_t d, int64_t size) {
  IntList sizes = x->shape().dimensions();
  sizes[d] = size;
  return Shape(x->element_type(), sizes);
}

HloInstruction* PadDimension(Builder& b, HloInstruction* x, int64_t d,
                             int64_t low, int64_t high) {
  if (x == nullptr || (low == 0 && high == 0)) return x;
  Padding padding(x->shape().rank());
  padding[d] = {low, high};
  return b.Pad(x, b.Scalar(x->element_type(), 0), padding);
}

}  // namespace

HloInstruction* ShardBuilder::PartitionId() { return b_.Op(kPartitionId, {}); }

HloInstruction* ShardBuilder::Offset(const Axes& along, int64_t step,
                                     int64_t offset) {
  if (along.empty() || step == 0) return b_.IntegerScalar(kS64, offset);
  IntList table = axes_.Coordinates(along);
  for (int64_t& place : table) place = place * step + offset;
  return b_.Reshape(b_.DynamicSlice(b_.Constant(Literal::Array<int64_t>(
                                        kS64, {axes_.partitions()}, table)),
                                    {PartitionId()}, {1}),
                    {});
}

HloInstruction* ShardBuilder::Zero(PrimitiveType type) {
  if (!IsComplex(type)) return b_.Scalar(type, IsFloat(type) ? -0.0 : 0.0);
  return b_.Binary(kComplex, Zero(ComponentType(type)),
                   Zero(ComponentType(type)));
}

HloInstruction* ShardBuilder::KeepOnFirst(HloInstruction* x,
                                          const Axes& along) {
  if (x == nullptr || along.empty()) return x;
  const IntList& sizes = x->shape().dimensions();
  HloInstruction* is_first = b_.Compare(
      ComparisonDirection::kEq, Offset(along, 1), b_.IntegerScalar(kS64, 0));
  return b_.Select(b_.Broadcast(is_first, sizes), x,
                   b_.Broadcast(Zero(x->element_type()), sizes));
}

HloInstruction* ShardBuilder::Mask(HloInstruction* x, int64_t d,
                                   const Axes& along, int64_t offset,
                                   int64_t step, int64_t size,
                                   HloInstruction* other) {
  if (x == nullptr || other == nullptr) return nullptr;
  const IntList& sizes = x->shape().dimensions();
  if (offset >= 0 && offset + (axes_.Size(along) - 1) * step + sizes[d] <= size)
    return x;
  HloInstruction* places =
      b_.Add(b_.Iota(Shape(kS64, {sizes[d]}), 0),
             b_.Broadcast(Offset(along, step, offset), {sizes[d]}));
  HloInstruction* begun = b_.Compare(ComparisonDirection::kGe, places,
                                     b_.IntegerSplatLike(places, 0));
  HloInstruction* inside =
      b_.And(begun, b_.Compare(ComparisonDirection::kLt, places,
                               b_.IntegerSplatLike(places, size)));
  return b_.Select(
      b_.Broadcast(inside, sizes, {d}), x,
      other->shape().IsScalar() ? b_.Broadcast(other, sizes) : other);
}

AttributeMap ShardBuilder::Among(std::vector<IntList> groups,
                                 bool has_global_ids) {
  AttributeMap attributes;
  attributes.Set(attr::kChannelId, ++last_channel_);
  if (has_global_ids) {
    attributes.Set(attr::kUseGlobalDeviceIds, true);
    const size_t count = groups.size();
    for (size_t i = 0;
         i < count * (b_.computation()->parent()->attributes().Get(
                          attr::kReplicaCount) -
                      1);
         ++i) {
      IntList next = groups[i];
      for (int64_t& device : next) device += axes_.partitions();
      groups.push_back(std::move(next));
    }
  }
  attributes.Set(attr::kReplicaGroups, {.groups = std::move(groups)});
  return attributes;
}

HloInstruction* ShardBuilder::AllReduce(HloInstruction* x, const Axes& along,
                                        const Axes& fixed,
                                        HloComputation* reducer) {
  return b_.Op(kAllReduce, {x}, Among(axes_.Groups(along, fixed), true),
               {reducer});
}

HloInstruction* ShardBuilder::AllGather(HloInstruction* x, int64_t d,
                                        const Axes& along, const Axes& fixed) {
  if (x == nullptr || along.empty()) return x;
  return b_.Op(
      kAllGather, Resized(x, d, x->shape().dimension(d) * axes_.Size(along)),
      {x}, Among(axes_.Groups(along, fixed), true).Set(attr::kDimensions, {d}));
}

HloInstruction* ShardBuilder::BroadcastFrom(HloInstruction* x,
                                            int64_t partition) {
  return b_.Op(kCollectiveBroadcast, {x},
               Among({Join({partition},
                           OtherDimensions(axes_.partitions(), {partition}))},
                     false));
}

HloInstruction* ShardBuilder::Permute(HloInstruction* x,
                                      std::vector<IntList> pairs) {
  return b_.Op(kCollectivePermute, {x},
               AttributeMap()
                   .Set(attr::kChannelId, ++last_channel_)
                   .Set(attr::kSourceTargetPairs, std::move(pairs)));
}

HloInstruction* ShardBuilder::Window(const Shard& x, int64_t d, int64_t offset,
                                     int64_t step, int64_t length) {
  if (x.data == nullptr) return nullptr;
  const Axes& along = x.tiling.dimensions[d];
  const Axes fixed = Without(x.tiling.AllAxes(), along);
  const int64_t last = axes_.Size(along) - 1,
                own = x.data->shape().dimension(d);
  // How far the windows reach past their own shards, at either end.
  const int64_t before =
      std::max({int64_t{0}, -offset, last * (own - step) - offset});
  const int64_t after = std::max({int64_t{0}, offset + length - own,
                                  offset + length - own + last * (step - own)});
  if (before > own || after > own) {
    const int64_t low = std::max<int64_t>(-offset, 0),
                  high = std::max<int64_t>(
                      offset + last * step + length - (last + 1) * own, 0);
    return DynamicSliceInDimension(
        b_, PadDimension(b_, AllGather(x.data, d, along, fixed), d, low, high),
        d, Offset(along, step, offset + low), length);
  }
  const auto from_neighbour = [&](int64_t direction, SliceDimension range) {
    std::vector<IntList> pairs;
    for (const IntList& group : axes_.Groups(along, fixed)) {
      for (int64_t i = 0; i < last; ++i)
        pairs.push_back(
            {group[i + (direction > 0)], group[i + (direction < 0)]});
    }
    return Permute(b_.SliceInDimension(x.data, d, range), std::move(pairs));
  };
  Instructions parts = {x.data};
  if (before > 0)
    parts.insert(parts.begin(), from_neighbour(-1, {own - before, own}));
  if (after > 0) parts.push_back(from_neighbour(1, {0, after}));
  HloInstruction* all = parts.size() == 1 ? x.data : b_.Concatenate(parts, d);
  if (before + own + after == length) return all;
  return DynamicSliceInDimension(
      b_, all, d, Offset(along, step - own, offset + before), length);
}

HloInstruction* ShardBuilder::Mirror(HloInstruction* x, const Tiling& tiling,
                                     int64_t d) {
  const Axes& along = tiling.dimensions[d];
  if (along.empty()) return x;
  std::vector<IntList> pairs;
  for (const IntList& group :
       axes_.Groups(along, Without(tiling.AllAxes(), along))) {
    for (size_t i = 0; i < group.size(); ++i)
      pairs.push_back({group[i], group[group.size() - 1 - i]});
  }
  return Permute(x, std::move(pairs));
}

bool ShardBuilder::IsEven(const Shard& x, size_t d, const Axes& axes) const {
  return x.whole.dimensions()[d] % axes_.Size(axes) == 0;
}

void ShardBuilder::Reduce(Shard& x, const Tiling& to) {
  Axes& unreduced = x.tiling.unreduced;
  if (Without(unreduced, to.unreduced).empty()) return;
  const PrimitiveType type = x.whole.element_type();
  HloComputation* sum =
      b_.BinaryComputation(type == PrimitiveType::kPred ? kOr : kAdd, type);
  for (size_t d = 0; d < to.dimensions.size() && b_.status().ok(); ++d) {
    Axes& has = x.tiling.dimensions[d];
    const Axes& wanted = to.dimensions[d];
    if (!StartsWith(wanted, has) || !IsEven(x, d, wanted)) continue;
    Axes along;
    for (size_t i = has.size();
         i < wanted.size() && Contains(unreduced, wanted[i]); ++i)
      along.push_back(wanted[i]);
    if (along.empty()) continue;
    unreduced = Without(unreduced, along);
    const auto dimension = static_cast<int64_t>(d);
    x.data =
        b_.Op(kReduceScatter,
              Resized(x.data, dimension,
                      x.data->shape().dimension(dimension) / axes_.Size(along)),
              {x.data},
              Among(axes_.Groups(along, x.tiling.AllAxes()), true)
                  .Set(attr::kDimensions, {dimension}),
              {sum});
    has = Join(has, along);
  }
  const Axes along = Without(unreduced, to.unreduced);
  unreduced = Without(unreduced, along);
  if (!along.empty())
    x.data = AllReduce(x.data, along, x.tiling.AllAxes(), sum);
}

// An array is the sum of its shards, each with zeros around it.
void ShardBuilder::PadToSum(Shard& x, const Tiling& to) {
  for (int64_t d = 0; d < x.whole.rank() && b_.status().ok(); ++d) {
    Axes& has = x.tiling.dimensions[d];
    size_t kept = has.size();
    while (kept > 0 && Contains(to.unreduced, has[kept - 1])) --kept;
    if (kept == has.size() || !IsEven(x, d, has)) continue;
    const Axes along = After(has, kept);
    const int64_t size = x.data->shape().dimension(d);
    HloInstruction* zeros =
        b_.Broadcast(Zero(x.whole.element_type()),
                     Resized(x.data, d, size * axes_.Size(along)).dimensions());
    x.data =
        DynamicUpdateInDimension(b_, zeros, d, Offset(along, size), x.data);
    has.resize(kept);
    x.tiling.unreduced = Join(x.tiling.unreduced, along);
  }
}

// Moves the minor axes of one dimension to another that wants them next.
void ShardBuilder::SwapAxes(Shard& x, const Tiling& to) {
  const int64_t rank = x.whole.rank();
  for (int64_t a = 0; a < rank; ++a) {
    for (int64_t c = 0; c < rank && b_.status().ok(); ++c) {
      Axes &giver = x.tiling.dimensions[a], &taker = x.tiling.dimensions[c];
      const Axes& wanted = to.dimensions[c];
      if (a == c || taker.size() >= wanted.size() || !StartsWith(wanted, taker))
        continue;
      const int64_t first = IndexOf(giver, wanted[taker.size()]);
      if (first < 0 || !IsEven(x, a, giver) || !IsEven(x, c, wanted)) continue;
      const Axes along = After(giver, first);
      if (!StartsWith(wanted, Join(taker, along))) continue;
      giver.resize(first);
      const int64_t count = axes_.Size(along);
      IntList sizes = x.data->shape().dimensions();
      sizes[c] /= count;
      IntList split = sizes;
      split.insert(split.begin() + c, count);
      HloInstruction* dealt =
          b_.Op(kAllToAll, {b_.Reshape(x.data, split)},
                Among(axes_.Groups(along, x.tiling.AllAxes()), false)
                    .Set(attr::kDimensions, {c}));
      IntList order = OtherDimensions(rank + 1, {c});
      order.insert(order.begin() + a, c);
      sizes[a] *= count;
      x.data = b_.Reshape(b_.Transpose(dealt, order), sizes);
      taker = Join(taker, along);
    }
  }
}

void ShardBuilder::SliceTowards(Shard& x, const Tiling& to) {
  for (int64_t d = 0; d < x.whole.rank() && b_.status().ok(); ++d) {
    Axes& has = x.tiling.dimensions[d];
    const Axes& wanted = to.dimensions[d];
    if (has == wanted || !StartsWith(wanted, has) ||
        (!has.empty() && !IsEven(x, d, wanted)))
      continue;
    const Axes along = After(wanted, has.size());
    if (!axes_.AreIndependent(Join(x.tiling.AllAxes(), along))) continue;
    const int64_t now = x.data->shape().dimension(d),
                  size = CeilDiv(now, axes_.Size(along));
    x.data = DynamicSliceInDimension(
        b_, PadDimension(b_, x.data, d, 0, size * axes_.Size(along) - now), d,
        Offset(along, size), size);
    has = wanted;
  }
}

HloInstruction* ShardBuilder::Reshard(Shard x, Tiling to) {
  x.tiling.manual = to.manual = axes_.Union(x.tiling.manual, to.manual);
  if (x.tiling == to || !x.whole.IsArray() || x.data == nullptr) return x.data;
  if (!axes_.AreIndependent(x.tiling.AllAxes()) ||
      !axes_.AreIndependent(to.AllAxes()))
    x.tiling.manual = to.manual = {};
  if (x.whole.ElementCount() == 0)
    return EmptyConstant(
        b_, Shape(x.whole.element_type(), axes_.ShardSizes(x.whole, to)));
  SliceTowards(x, to);
  Reduce(x, to);
  PadToSum(x, to);
  SwapAxes(x, to);

  const auto size = [&](const Axes& axes) { return axes_.Size(axes); };
  if (x.tiling.dimensions != to.dimensions &&
      std::ranges::equal(x.tiling.dimensions, to.dimensions, {}, size, size)) {
    const Axes fixed = Join(x.tiling.manual, x.tiling.unreduced);
    const std::vector<IntList> sources = axes_.Groups(
                                   Tiling{x.tiling.dimensions}.AllAxes(),
                                   fixed),
                               targets = axes_.Groups(
                                   Tiling{to.dimensions}.AllAxes(), fixed);
    std::vector<IntList> pairs;
    for (size_t g = 0; g < sources.size(); ++g) {
      for (size_t i = 0; i < sources[g].size(); ++i)
        pairs.push_back({sources[g][i], targets[g][i]});
    }
    x.data = Permute(x.data, std::move(pairs));
    x.tiling.dimensions = to.dimensions;
  }
  for (int64_t d = 0; d < x.whole.rank(); ++d) {
    Axes& has = x.tiling.dimensions[d];
    const Axes& wanted = to.dimensions[d];
    if (has == wanted) continue;
    // Shards that are not full do not nest.
    const bool nests = IsEven(x, d, has) && IsEven(x, d, wanted);
    const Axes along = After(has, nests ? CommonLength(has, wanted) : 0);
    has.resize(has.size() - along.size());
    x.data = AllGather(x.data, d, along, x.tiling.AllAxes());
    if (x.data != nullptr &&
        x.data->shape().dimension(d) > x.whole.dimension(d))
      x.data = b_.SliceInDimension(x.data, d, {0, x.whole.dimension(d)});
  }
  SliceTowards(x, to);
  return KeepOnFirst(x.data, Without(to.unreduced, x.tiling.unreduced));
}

double ShardBuilder::ReshardCost(const Shape& whole, const Tiling& from,
                                 const Tiling& to) const {
  Axes has, kept, wanted;
  for (size_t d = 0; d < to.dimensions.size(); ++d) {
    has = Join(has, from.dimensions[d]);
    wanted = Join(wanted, to.dimensions[d]);
    kept = Join(kept,
                IntSpan(to.dimensions[d])
                    .first(CommonLength(from.dimensions[d], to.dimensions[d])));
  }
  const auto bytes = [&](const Axes& cut) {
    return static_cast<double>(whole.ByteSize()) /
           static_cast<double>(axes_.Size(cut));
  };
  const Axes reduced = Without(from.unreduced, to.unreduced);
  const double to_reduce =
      reduced.empty() ? 0
                      : bytes(has) * (Without(reduced, wanted).empty() ? 1 : 2);
  if (kept == has) return to_reduce;
  return to_reduce + (Without(has, wanted).empty() ? bytes(has) : bytes(kept));
}

}  // namespace xla_lite
