#include "xla_lite/passes/spmd/group_collectives.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/opcode.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/spmd/messages.h"
#include "xla_lite/semantics/idioms.h"
#include "xla_lite/semantics/lone_collectives.h"

namespace xla_lite {
namespace {

using enum HloOpcode;

// An all-reduce in two steps sends each byte twice, and one in a single step
// once for each other member. The second step is worth about this many bytes.
constexpr int64_t kBytesPerStep = int64_t{64} << 10;

class GroupCollective {
 public:
  GroupCollective(const HloInstruction& op, std::vector<IntList> groups,
                  bool by_definition, Messages& messages)
      : op_(op),
        groups_(std::move(groups)),
        by_definition_(by_definition),
        messages_(messages),
        b_(messages.builder()),
        size_(std::ssize(std::ranges::max(groups_, {}, &IntList::size))),
        members_(
            ByDevice([](const IntList& group, int64_t) { return group; })) {}

  absl::StatusOr<Instructions> Build(HloOpcode opcode) {
    const Instructions& operands = op_.operands();
    switch (opcode) {
      case kAllReduce:
        return AllReduce(operands);
      case kAllGather:
        return Each(Gather(operands),
                    [&](HloInstruction* x) { return JoinParts(x); });
      case kReduceScatter:
        return Each(
            Deal(Each(operands,
                      [&](HloInstruction* x) { return CutIntoParts(x); })),
            [&](HloInstruction* x) { return Reduce(x); });
      case kAllToAll:
        return AllToAll(operands);
      case kRaggedAllToAll:
        return RaggedAllToAll(operands);
      default:
        return FromOrToRoot(opcode == kCollectiveBroadcast, operands);
    }
  }

 private:
  // `row(group, place)` for each device. One that is in no group has none.
  HloInstruction* ByDevice(
      absl::FunctionRef<IntList(const IntList&, int64_t)> row) {
    std::vector<IntList> table(DeviceCount(*op_.parent()->parent()));
    for (const IntList& group : groups_) {
      for (int64_t i = 0; i < std::ssize(group); ++i)
        table[group[i]] = row(group, i);
    }
    return messages_.Row(table);
  }

  HloInstruction* Place() {
    return b_.Reshape(
        ByDevice([](const IntList&, int64_t place) { return IntList{place}; }),
        {});
  }

  Instructions Each(Instructions arrays,
                    absl::FunctionRef<HloInstruction*(HloInstruction*)> f) {
    for (HloInstruction*& x : arrays) x = b_.status().ok() ? f(x) : nullptr;
    return arrays;
  }

  static IntList PartSizes(const HloInstruction* x) {
    return {x->shape().dimensions().begin() + 1, x->shape().dimensions().end()};
  }

  HloInstruction* PartAt(HloInstruction* x, HloInstruction* place) {
    if (x == nullptr) return nullptr;
    return b_.Reshape(DynamicSliceInDimension(
                          b_, x, 0, b_.Convert(place, PrimitiveType::kS64), 1),
                      PartSizes(x));
  }

  // Between an array and its equal parts along the operation's dimension, which
  // are counted by a new first one.
  HloInstruction* CutIntoParts(HloInstruction* x) {
    const int64_t along = op_.Get(attr::kDimensions)[0];
    IntList sizes = x->shape().dimensions();
    sizes[along] /= size_;
    sizes.insert(sizes.begin() + along, size_);
    return b_.Transpose(
        b_.Reshape(x, sizes),
        Join({along}, OtherDimensions(std::ssize(sizes), {along})));
  }
  HloInstruction* JoinParts(HloInstruction* x) {
    const int64_t along = op_.Get(attr::kDimensions)[0];
    IntList sizes = PartSizes(x);
    sizes[along] *= size_;
    return b_.Reshape(
        b_.Transpose(
            x, InversePermutation(
                   Join({along}, OtherDimensions(x->shape().rank(), {along})))),
        sizes);
  }

  // Each member's arrays, along a new first dimension.
  Instructions Gather(const Instructions& arrays) {
    return messages_.Exchange(members_, members_, arrays);
  }

  // Part i goes to member i, and is replaced by what that one sends.
  Instructions Deal(const Instructions& parts) {
    if (!by_definition_)
      return messages_.Exchange(members_, members_, parts, /*in_parts=*/true);
    HloInstruction* place = b_.Convert(Place(), PrimitiveType::kS64);
    return Each(Gather(parts), [&](HloInstruction* x) {
      return b_.Reshape(DynamicSliceInDimension(b_, x, 1, place, 1),
                        PartSizes(x));
    });
  }

  // Reduces `a` with `b`, which holds the parts from member `first` on, as far
  // as this device's group has those.
  HloInstruction* Combine(HloInstruction* a, HloInstruction* b, int64_t first) {
    if (!b_.status().ok()) return nullptr;
    const Shape& shape = a->shape();
    HloInstruction* both =
        b_.Op(kMap, {a, b},
              AttributeMap().Set(attr::kDimensions, Sequence(shape.rank())),
              {op_.callee()});
    if (std::ssize(std::ranges::min(groups_, {}, &IntList::size)) == size_)
      return both;
    HloInstruction* from =
        b_.SliceInDimension(members_, 0, {first, first + shape.dimension(0)});
    HloInstruction* exists =
        b_.Compare(ComparisonDirection::kGe, from, b_.SplatLike(from, 0));
    return b_.Select(b_.Broadcast(exists, shape.dimensions(), {0}), both, a);
  }

  // Over the first dimension. A reducer has no known identity to start from.
  HloInstruction* Reduce(HloInstruction* parts) {
    HloInstruction* x = b_.Convert(parts, op_.callee()->root()->element_type());
    std::vector<std::pair<HloInstruction*, int64_t>> left_over;
    for (int64_t count = size_; count > 1;) {
      if (count % 2 == 1 || by_definition_) {
        --count;
        left_over.emplace_back(SliceAt(b_, x, 0, count), count);
      } else {
        count /= 2;
        x = Combine(b_.SliceInDimension(x, 0, {0, count}),
                    b_.SliceInDimension(x, 0, {count, 2 * count}), count);
      }
    }
    if (!left_over.empty()) x = SliceAt(b_, x, 0, 0);
    for (; !left_over.empty(); left_over.pop_back())
      x = Combine(x, left_over.back().first, left_over.back().second);
    return b_.Convert(b_.Reshape(x, PartSizes(parts)), parts->element_type());
  }

  Instructions AllReduce(const Instructions& arrays) {
    const auto reduce = [&](HloInstruction* x) { return Reduce(x); };
    int64_t bytes = 0;
    for (const HloInstruction* x : arrays) bytes += x->shape().ByteSize();
    if (by_definition_ || size_ <= 2 || bytes <= kBytesPerStep / (size_ - 2) ||
        std::ssize(std::ranges::min(groups_, {}, &IntList::size)) != size_)
      return Each(Gather(arrays), reduce);
    // Each member reduces a share, and then hands it to all.
    const Instructions shares = Each(arrays, [&](HloInstruction* x) {
      const int64_t count = x->shape().ElementCount();
      HloInstruction* flat = b_.Reshape(x, {count});
      if (count % size_ != 0)
        flat = b_.Pad(flat, b_.Scalar(x->element_type(), 0),
                      {{0, RoundUp(count, size_) - count}});
      return b_.Reshape(flat, {size_, CeilDiv(count, size_)});
    });
    auto original = arrays.begin();
    return Each(Gather(Each(Deal(shares), reduce)), [&](HloInstruction* x) {
      const Shape& shape = (*original++)->shape();
      return b_.Reshape(
          b_.SliceInDimension(b_.Reshape(x, {x->shape().ElementCount()}), 0,
                              {0, shape.ElementCount()}),
          shape.dimensions());
    });
  }

  absl::StatusOr<Instructions> AllToAll(const Instructions& arrays) {
    if (!op_.Get(attr::kDimensions).empty())
      return Each(Deal({CutIntoParts(arrays[0])}),
                  [&](HloInstruction* x) { return JoinParts(x); });
    XL_REQUIRE(std::ssize(arrays) == size_, "expected ", size_,
               " operands, one per participant");
    const IntList& sizes = arrays[0]->shape().dimensions();
    HloInstruction* dealt =
        Deal({b_.Concatenate(Each(arrays,
                                  [&](HloInstruction* x) {
                                    return b_.Reshape(x, Join({1}, sizes));
                                  }),
                             0)})[0];
    int64_t next = 0;
    return Each(arrays, [&](HloInstruction*) {
      return b_.Reshape(SliceAt(b_, dealt, 0, next++), sizes);
    });
  }

  // Sizes are not known until it runs, so each member gets all inputs whole.
  absl::StatusOr<Instructions> RaggedAllToAll(const Instructions& operands) {
    const int64_t pieces = operands[2]->shape().ElementCount();
    XL_REQUIRE(pieces % size_ == 0 && operands[0]->shape().rank() > 0,
               "expected rows, and the same number of offsets for each of ",
               size_, " participants");
    const Shape table(PrimitiveType::kS64, {size_, pieces / size_});
    Instructions lists = Deal(
        Each({operands[2], operands[3], operands[4]}, [&](HloInstruction* x) {
          return b_.Reshape(b_.Convert(x, table.element_type()),
                            table.dimensions());
        }));
    IntList sizes = operands[0]->shape().dimensions();
    lists[0] = b_.Add(lists[0],
                      WithInteger(b_, kMultiply, b_.Iota(table, 0), sizes[0]));
    sizes[0] *= size_;
    HloInstruction* inputs = b_.Reshape(Gather({operands[0]})[0], sizes);
    XL_RETURN_IF_ERROR(b_.status());
    XL_ASSIGN_OR_RETURN(
        HloInstruction * output,
        CopyRaggedRows(b_, op_,
                       {inputs, operands[1], lists[0], lists[1], lists[2]}));
    return Instructions{output};
  }

  // The root is the first of its group, unless the last operand gives its place
  // for each of the others. Whoever is sent nothing has zeros.
  absl::StatusOr<Instructions> FromOrToRoot(bool from_root,
                                            Instructions arrays) {
    HloInstruction* roots = nullptr;
    if (op_.Get(attr::kHasDynamicRoot) && arrays.size() > 1) {
      roots = arrays.back();
      arrays.pop_back();
      XL_REQUIRE(
          IsInteger(roots->element_type()) &&
              roots->shape().ElementCount() == std::ssize(arrays),
          "expected its last operand to hold a root for each of the others");
      roots = b_.Reshape(b_.Convert(roots, PrimitiveType::kS32),
                         {std::ssize(arrays)});
    } else if (from_root && !by_definition_) {
      HloInstruction* to = ByDevice([](const IntList& group, int64_t place) {
        return place == 0 ? group : IntList();
      });
      return Each(
          messages_.Exchange(to, SliceAt(b_, members_, 0, 0), arrays),
          [&](HloInstruction* x) { return b_.Reshape(x, PartSizes(x)); });
    }
    int64_t next = 0;
    return Each(
        from_root ? Gather(arrays) : AllReduce(arrays), [&](HloInstruction* x) {
          HloInstruction* root =
              roots == nullptr ? b_.IntegerScalar(PrimitiveType::kS32, 0)
                               : b_.Reshape(SliceAt(b_, roots, 0, next++), {});
          if (from_root) return PartAt(x, root);
          return b_.Select(
              b_.Broadcast(b_.Compare(ComparisonDirection::kEq, root, Place()),
                           x->shape().dimensions()),
              x, b_.SplatLike(x, 0));
        });
  }

  const HloInstruction& op_;
  const std::vector<IntList> groups_;
  const bool by_definition_;
  Messages& messages_;
  Builder& b_;
  const int64_t size_;  // Of the largest group.
  HloInstruction* const members_;
};

}  // namespace

absl::StatusOr<Instructions> BuildGroupCollective(HloOpcode opcode,
                                                  const HloInstruction& op,
                                                  bool by_definition,
                                                  Messages& messages) {
  XL_ASSIGN_OR_RETURN(std::vector<IntList> groups, DeviceGroups(op));
  for (const HloInstruction* x : op.operands())
    XL_REQUIRE(x->shape().IsArray(), "expected arrays, got ", x->shape());
  XL_REQUIRE(std::ranges::none_of(groups, &IntList::empty),
             "it has an empty group");
  return GroupCollective(op, std::move(groups), by_definition, messages)
      .Build(opcode);
}

}  // namespace xla_lite
