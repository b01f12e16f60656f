#include "xla_lite/passes/spmd/sharding_rule.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/numbers.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/passes/spmd/tiling.h"
#include "xla_lite/semantics/conventions.h"

namespace xla_lite {
namespace {

using enum HloOpcode;
using enum Factor::Kind;

// Whether sums of it are exact when all terms but one are zero.
bool HasPlainSums(PrimitiveType type) {
  return BitWidth(type) >= (IsInteger(type) ? 8 : 16);
}

class RuleMaker {
 public:
  explicit RuleMaker(const HloInstruction& op)
      : op_(op), result_(op.operand_count()) {
    for (const HloInstruction* x : op.operands()) shapes_.push_back(x->shape());
    for (const Shape& leaf : op.shape().Leaves()) shapes_.push_back(leaf);
    for (const Shape& shape : shapes_) rule_.arrays.emplace_back(shape.rank());
  }

  std::optional<ShardingRule> Make() && {
    const auto is_plain = [](const Shape& shape) {
      return shape.IsArray() && shape.IsStatic() && shape.ElementCount() > 0;
    };
    if (std::ssize(shapes_) == result_ ||
        !std::ranges::all_of(shapes_, is_plain) || !AddFactors())
      return std::nullopt;
    for (const ShardingRule::Dimensions& array : rule_.arrays) {
      for (const IntList& factors : array) {
        for (const int64_t f : factors)
          rule_.factors[f].must_be_even |= factors.size() > 1;
      }
    }
    return std::move(rule_);
  }

 private:
  struct Place {
    int64_t array, dimension;
  };

  // Its size is that of the first place, unless it is given.
  void Add(const std::vector<Place>& places, Factor::Kind kind = kParallel,
           int64_t size = 0) {
    for (const auto [array, dimension] : places)
      rule_.arrays[array][dimension].push_back(std::ssize(rule_.factors));
    rule_.factors.push_back(
        {size > 0 ? size
                  : shapes_[places[0].array].dimension(places[0].dimension),
         kind, kind == kIndexed});
  }

  // Dimension `d` of each array that has one, the results first.
  void AddInAll(int64_t d, Factor::Kind kind = kParallel) {
    std::vector<Place> places;
    for (int64_t array = std::ssize(shapes_) - 1; array >= 0; --array) {
      if (d < shapes_[array].rank()) places.push_back({array, d});
    }
    Add(places, kind);
  }
  void AddInAllExcept(IntSpan whole) {
    for (const int64_t d : OtherDimensions(Rank(result_), whole)) AddInAll(d);
  }
  void AddLeading(int64_t count) {
    for (int64_t d = 0; d < count; ++d) AddInAll(d);
  }

  int64_t Rank(int64_t array) const { return shapes_[array].rank(); }
  int64_t Size(int64_t array, int64_t d) const {
    return shapes_[array].dimension(d);
  }

  // Whether the window only copies, or else is short enough for a halo.
  std::optional<Factor::Kind> KindOf(const WindowDimension& window,
                                     int64_t size) const {
    if (window == WindowDimension()) return kParallel;
    if (window.base_dilation > 1 ||
        2 * ((window.size - 1) * window.window_dilation) > size)
      return std::nullopt;
    return kWindowed;
  }

  bool AddFactors() {
    const IntList& dimensions = op_.Get(attr::kDimensions);
    if (EntersManual(op_) || LeavesManual(op_)) return Crossing();
    if (IsElementwise(op_.opcode()) || IsPlacementAnnotation(op_) ||
        op_.opcode() == kCopy || op_.opcode() == kBitcastConvert ||
        (op_.opcode() == kMap && !op_.HasSideEffect())) {
      AddLeading(std::min(Rank(result_), op_.opcode() == kBitcastConvert
                                             ? Rank(0)
                                             : INT64_MAX));
      return rule_.passes_through = true;
    }
    switch (op_.opcode()) {
      case kTranspose:
        for (int64_t d = 0; d < Rank(0); ++d) Add({{1, d}, {0, dimensions[d]}});
        return rule_.passes_through = true;
      case kReshape:
        Reshape();
        return rule_.passes_through = true;
      case kBroadcast:
        for (int64_t d = 0; d < Rank(1); ++d) {
          const int64_t from = IndexOf(dimensions, d);
          Add(from < 0 ? std::vector<Place>{{1, d}}
                       : std::vector<Place>{{1, d}, {0, from}});
        }
        return true;
      case kConcatenate:
        AddInAll(dimensions[0], kWindowed);
        [[fallthrough]];
      case kSort:
        AddInAllExcept(dimensions);
        return rule_.passes_through = true;
      case kReverse:
        for (int64_t d = 0; d < Rank(0); ++d) {
          AddInAll(d, Contains(dimensions, d) ? kWindowed : kParallel);
          rule_.factors.back().must_be_even = Contains(dimensions, d);
        }
        return rule_.passes_through = true;
      case kCustomCall:
        return BatchedCall();
      case kSlice:
      case kPad:
      case kDynamicSlice:
      case kDynamicUpdateSlice:
        Slicing();
        return rule_.passes_through = true;
      case kReduceWindow:
      case kSelectAndScatter:
        for (int64_t d = 0; d < Rank(0); ++d) {
          const auto kind = KindOf(op_.Get(attr::kWindow)[d], Size(0, d));
          if (kind == kParallel || (kind && op_.opcode() == kReduceWindow))
            AddInAll(d, *kind);
        }
        return true;
      case kTopk:
        AddLeading(Rank(0) - 1);
        return true;
      case kCholesky:
      case kTriangularSolve:
        AddLeading(Rank(0) - 2);
        return true;
      case kFft:
        AddLeading(Rank(0) - std::ssize(op_.Get(attr::kFftLength)));
        return true;
      case kReduce:
        return Reduce(dimensions);
      case kDot:
        return Dot();
      case kConvolution:
        return Convolution();
      case kGather:
        return Gather();
      case kScatter:
        return Scatter();
      default:
        return false;
    }
  }

  // The manual axes cut the major part of a dimension, which the body lacks.
  bool Crossing() {
    const int64_t outer = EntersManual(op_) ? 0 : 1;
    if (shapes_.size() != 2 || Rank(0) != Rank(1)) return false;
    for (int64_t d = 0; d < Rank(0); ++d) {
      if (Size(outer, d) != Size(1 - outer, d))
        Add({{outer, d}}, kParallel, Size(outer, d) / Size(1 - outer, d));
      Add({{1 - outer, d}, {outer, d}});
    }
    return rule_.passes_through = true;
  }

  // JAX says which calls, such as LAPACK's, treat a batch one by one.
  bool BatchedCall() {
    const std::string* text = op_.FindFrontendAttribute("num_batch_dims");
    int64_t count = 0;
    if (text == nullptr || !absl::SimpleAtoi(*text, &count) || count < 1 ||
        op_.HasSideEffect())
      return false;
    const auto batch = [&](const Shape& shape) {
      return IntSpan(shape.dimensions()).subspan(0, count);
    };
    if (std::ranges::any_of(shapes_, [&](const Shape& shape) {
          return shape.rank() < count || batch(shape) != batch(shapes_[0]);
        }))
      return false;
    AddLeading(count);
    for (Factor& factor : rule_.factors) factor.must_be_even = true;
    return true;
  }

  void Reshape() {
    int64_t at[2] = {-1, -1}, left[2] = {1, 1};
    while (true) {
      for (int side = 0; side < 2; ++side) {
        while (left[side] == 1 && ++at[side] < Rank(side))
          left[side] = Size(side, at[side]);
      }
      if (left[0] == 1) return;
      if (const int64_t common = std::gcd(left[0], left[1]); common > 1) {
        Add({{0, at[0]}, {1, at[1]}}, kParallel, common);
        left[0] /= common;
        left[1] /= common;
        continue;
      }
      // Nothing is shared until both sides next end a dimension together.
      for (int side = 0; side < 2; ++side)
        Add({{side, at[side]}}, kWhole, left[side]);
      while (left[0] != left[1]) {
        const int side = left[1] < left[0];
        left[side] *= Size(side, ++at[side]);
      }
      left[0] = left[1] = 1;
    }
  }

  void Slicing() {
    for (int64_t d = 0; d < Rank(0); ++d) {
      const int64_t other = op_.opcode() == kDynamicUpdateSlice ? 1 : result_;
      if (op_.opcode() == kPad) {
        const PaddingDimension& padding = op_.Get(attr::kPadding)[d];
        if (padding.interior == 0)
          AddInAll(d, padding == PaddingDimension() ? kParallel : kWindowed);
      } else if (Size(0, d) == Size(other, d)) {
        AddInAll(d);
      } else if (op_.opcode() == kSlice) {
        // A small part lies on few devices, and is simply fetched.
        const SliceDimension& range = op_.Get(attr::kSlice)[d];
        if (2 * (range.limit - range.start) > Size(0, d))
          AddInAll(d, kWindowed);
      }
    }
  }

  bool Reduce(const IntList& reduced) {
    int64_t kept = 0;
    for (int64_t d = 0; d < Rank(0); ++d) {
      std::vector<Place> places;
      for (int64_t i = 0; i < result_ / 2; ++i) {
        places.push_back({i, d});
        if (!Contains(reduced, d)) places.push_back({result_ + i, kept});
      }
      kept += !Contains(reduced, d);
      Add(places, Contains(reduced, d) ? kReduced : kParallel);
    }
    return true;
  }

  bool Dot() {
    const IntList batch[] = {op_.Get(attr::kLhsBatchDims),
                             op_.Get(attr::kRhsBatchDims)};
    const IntList contracted[] = {op_.Get(attr::kLhsContractingDims),
                                  op_.Get(attr::kRhsContractingDims)};
    if (result_ != 2) return false;
    int64_t next = 0;
    for (size_t i = 0; i < batch[0].size(); ++i)
      Add({{0, batch[0][i]}, {1, batch[1][i]}, {2, next++}});
    for (int side = 0; side < 2; ++side) {
      for (const int64_t d :
           OtherDimensions(Rank(side), batch[side], contracted[side]))
        Add({{side, d}, {2, next++}});
    }
    if (!HasPlainSums(op_.element_type())) return true;
    for (size_t i = 0; i < contracted[0].size(); ++i)
      Add({{0, contracted[0][i]}, {1, contracted[1][i]}}, kReduced);
    return true;
  }

  bool Convolution() {
    if (result_ != 2) return false;
    const ConvolutionDimensions& labels = op_.Get(attr::kDimLabels);
    const Place batch = {0, labels.input_batch},
                feature = {0, labels.input_feature},
                kernel_output = {1, labels.kernel_output_feature},
                output = {2, labels.output_feature};
    const int64_t groups =
        op_.Get(attr::kFeatureGroupCount) * op_.Get(attr::kBatchGroupCount);
    if (groups > 1)
      Add({op_.Get(attr::kBatchGroupCount) > 1 ? batch : feature, kernel_output,
           output},
          kParallel, groups);
    Add({{2, labels.output_batch}, batch});
    Add({kernel_output, output}, kParallel,
        Size(2, labels.output_feature) / groups);
    Add({{1, labels.kernel_input_feature}, feature},
        HasPlainSums(op_.element_type()) ? kReduced : kWhole);
    for (size_t i = 0; i < labels.input_spatial.size(); ++i) {
      if (const auto kind = KindOf(op_.Get(attr::kWindow)[i],
                                   Size(0, labels.input_spatial[i])))
        Add({{2, labels.output_spatial[i]}, {0, labels.input_spatial[i]}},
            *kind);
    }
    return true;
  }

  bool Gather() {
    const IntList &offsets = op_.Get(attr::kOffsetDims),
                  &collapsed = op_.Get(attr::kCollapsedSliceDims),
                  &batching = op_.Get(attr::kOperandBatchingDims);
    const IntList lookups = OtherDimensions(Rank(1),
                                            {op_.Get(attr::kIndexVectorDim)}),
                  places = OtherDimensions(Rank(2), offsets);
    for (size_t i = 0; i < lookups.size(); ++i) {
      std::vector<Place> all = {{1, lookups[i]}, {2, places[i]}};
      if (const int64_t k =
              IndexOf(op_.Get(attr::kStartIndicesBatchingDims), lookups[i]);
          k >= 0)
        all.push_back({0, batching[k]});
      Add(all);
    }
    const IntList windows = OtherDimensions(Rank(0), collapsed, batching);
    for (size_t i = 0; i < windows.size(); ++i) {
      if (Size(0, windows[i]) == Size(2, offsets[i]))
        Add({{0, windows[i]}, {2, offsets[i]}});
    }
    for (const int64_t d : collapsed) {
      if (Contains(op_.Get(attr::kStartIndexMap), d) &&
          HasPlainSums(op_.element_type()) &&
          op_.operand(1)->element_type() != PrimitiveType::kU64)
        Add({{0, d}}, kIndexed);
    }
    return true;
  }

  bool Scatter() {
    const int64_t count = result_ / 2, indices = count;
    const auto places = [&](int64_t of_input, int64_t of_update) {
      std::vector<Place> all;
      for (int64_t i = 0; i < count; ++i) {
        if (of_input >= 0)
          all.insert(all.end(), {{i, of_input}, {result_ + i, of_input}});
        if (of_update >= 0) all.push_back({indices + 1 + i, of_update});
      }
      return all;
    };
    const IntList &offsets = op_.Get(attr::kUpdateWindowDims),
                  &inserted = op_.Get(attr::kInsertedWindowDims),
                  &batching = op_.Get(attr::kInputBatchingDims),
                  &indexed = op_.Get(attr::kScatterDimsToOperandDims);
    const IntList lookups = OtherDimensions(Rank(indices),
                                            {op_.Get(attr::kIndexVectorDim)}),
                  updates = OtherDimensions(Rank(indices + 1), offsets);
    const bool is_sum = count == 1 && OperationOf(*op_.callee()) == kAdd &&
                        HasPlainSums(op_.element_type());
    for (size_t i = 0; i < lookups.size(); ++i) {
      const int64_t k =
          IndexOf(op_.Get(attr::kScatterIndicesBatchingDims), lookups[i]);
      if (k < 0 && !is_sum) continue;
      std::vector<Place> all = places(k < 0 ? -1 : batching[k], updates[i]);
      all.push_back({indices, lookups[i]});
      Add(all, k < 0 ? kReduced : kParallel);
      rule_.factors.back().must_be_even = k < 0;
    }
    const IntList windows = OtherDimensions(Rank(0), inserted, batching);
    for (size_t i = 0; i < windows.size(); ++i) {
      if (Size(0, windows[i]) == Size(indices + 1, offsets[i]))
        Add(places(windows[i], offsets[i]));
    }
    for (const int64_t d : inserted) {
      if (Contains(indexed, d)) Add(places(d, -1), kIndexed);
    }
    return true;
  }

  const HloInstruction& op_;
  const int64_t result_;  // The number of the first array of the result.
  std::vector<Shape> shapes_;
  ShardingRule rule_;
};

}  // namespace

std::optional<ShardingRule> ShardingRuleOf(const HloInstruction& op) {
  return RuleMaker(op).Make();
}

std::vector<Axes> AxesOfFactors(const ShardingRule& rule, size_t array,
                                const Tiling& tiling, const DeviceAxes& axes) {
  std::vector<Axes> by_factor(rule.factors.size());
  for (size_t d = 0; d < tiling.dimensions.size(); ++d) {
    IntSpan rest = tiling.dimensions[d];
    for (const int64_t f : rule.arrays[array][d]) {
      const Factor& factor = rule.factors[f];
      int64_t shards = 1;
      for (; !rest.empty() && factor.kind != kWhole; rest.remove_prefix(1)) {
        const int64_t more = shards * axes.Size({rest[0]});
        if (factor.must_be_even && factor.size % more != 0) break;
        shards = more;
        by_factor[f].push_back(rest[0]);
      }
      if (shards != factor.size) break;
    }
  }
  return by_factor;
}

Axes AxesOfDimension(const ShardingRule& rule, const IntList& factors,
                     const std::vector<Axes>& by_factor,
                     const DeviceAxes& axes) {
  Axes all;
  for (const int64_t f : factors) {
    all = Join(all, by_factor[f]);
    if (axes.Size(by_factor[f]) != rule.factors[f].size) break;
  }
  return all;
}

std::optional<HloOpcode> OperationOf(const HloComputation& reducer) {
  const HloInstruction& root = *reducer.root();
  if (!IsCommutative(root.opcode()) ||
      !std::ranges::is_permutation(root.operands(), reducer.parameters()))
    return std::nullopt;
  return root.opcode();
}

bool IsLinear(const HloInstruction& op) {
  constexpr HloOpcode kLinear[] = {kAdd,
                                   kSubtract,
                                   kNegate,
                                   kCopy,
                                   kTranspose,
                                   kReshape,
                                   kBroadcast,
                                   kSlice,
                                   kConcatenate,
                                   kDynamicSlice,
                                   kDynamicUpdateSlice};
  return std::ranges::count(kLinear, op.opcode()) > 0 ||
         (IsPlacementAnnotation(op) && !EntersManual(op) && !LeavesManual(op));
}

int64_t SummandCount(const HloInstruction& op) {
  return op.opcode() == kDynamicSlice         ? 1
         : op.opcode() == kDynamicUpdateSlice ? 2
                                              : op.operand_count();
}

bool HandsOn(const HloInstruction& op) {
  return op.opcode() == kOptBarrier || op.opcode() == kAddDependency ||
         op.opcode() == kDomain ||
         (!op.shape().IsArray() &&
          (op.opcode() == kCopy || IsPlacementAnnotation(op)));
}

IntList LeafStarts(const Shape& tuple) {
  IntList starts = {0};
  for (const Shape& element : tuple.tuple_shapes())
    starts.push_back(starts.back() + std::ssize(element.LeafIndices()));
  return starts;
}

bool IsGenerated(const HloInstruction& op) {
  if (!op.shape().IsArray() || op.shape().ElementCount() == 0) return false;
  return op.opcode() == kIota ||
         (op.opcode() == kBroadcast && op.operand(0)->shape().IsScalar() &&
          op.operand(0)->opcode() == kConstant);
}

bool EntersManual(const HloInstruction& op) {
  return op.Get(attr::kCustomCallTarget) == "SPMDFullToShardShape" &&
         op.operand_count() == 1;
}
bool LeavesManual(const HloInstruction& op) {
  return op.Get(attr::kCustomCallTarget) == "SPMDShardToFullShape" &&
         op.operand_count() == 1;
}

}  // namespace xla_lite
