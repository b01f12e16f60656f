#ifndef XLA_LITE_PASSES_SPMD_SHARD_BUILDER_H_
#define XLA_LITE_PASSES_SPMD_SHARD_BUILDER_H_

#include <cstddef>
#include <cstdint>
#include <vector>

#include "xla_lite/ir/attribute_map.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/primitive_type.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/passes/spmd/tiling.h"

namespace xla_lite {

// One device's part of an array.
struct Shard {
  HloInstruction* data;
  Shape whole;
  Tiling tiling;
};

// Builds what moves shards between devices, in one computation. Errors stay in
// the Builder.
class ShardBuilder {
 public:
  // `last_channel` is that of the module, and counts on.
  ShardBuilder(Builder& b, DeviceAxes& axes, int64_t& last_channel)
      : b_(b), axes_(axes), last_channel_(last_channel) {}

  Builder& builder() const { return b_; }
  DeviceAxes& axes() const { return axes_; }

  // The same array, cut as `to`, by the cheapest of reduce-scatter, all-reduce,
  // all-to-all, collective-permute, all-gather and slicing.
  HloInstruction* Reshard(Shard x, Tiling to);
  // About how many bytes that brings to each device.
  double ReshardCost(const Shape& whole, const Tiling& from,
                     const Tiling& to) const;

  // Gives the device with coordinate i along dimension `d` the `length`
  // elements of the whole from `offset + i * step` on, which it fetches from
  // its neighbours. Those outside the whole are anything.
  HloInstruction* Window(const Shard& x, int64_t d, int64_t offset,
                         int64_t step, int64_t length);
  // `x`, which holds those elements, with `other` where they are outside
  // [0, size). `other` is a scalar, or like `x`.
  HloInstruction* Mask(HloInstruction* x, int64_t d, const Axes& along,
                       int64_t offset, int64_t step, int64_t size,
                       HloInstruction* other);
  // The shard from the other end of dimension `d`.
  HloInstruction* Mirror(HloInstruction* x, const Tiling& tiling, int64_t d);
  // `x` on the first device `along`, and zeros on the others.
  HloInstruction* KeepOnFirst(HloInstruction* x, const Axes& along);
  // Minus zero for floats, which no sum notices.
  HloInstruction* Zero(PrimitiveType type);

  // This device's `coordinate * step + offset`, as an s64.
  HloInstruction* Offset(const Axes& along, int64_t step, int64_t offset = 0);
  HloInstruction* PartitionId();

  // Among the devices that differ `along`, and agree in `fixed`.
  HloInstruction* AllReduce(HloInstruction* x, const Axes& along,
                            const Axes& fixed, HloComputation* reducer);
  HloInstruction* AllGather(HloInstruction* x, int64_t d, const Axes& along,
                            const Axes& fixed);
  // What one partition has, on all.
  HloInstruction* BroadcastFrom(HloInstruction* x, int64_t partition);

 private:
  AttributeMap Among(std::vector<IntList> groups, bool has_global_ids);
  HloInstruction* Permute(HloInstruction* x, std::vector<IntList> pairs);
  bool IsEven(const Shard& x, size_t d, const Axes& axes) const;
  void Reduce(Shard& x, const Tiling& to);
  void PadToSum(Shard& x, const Tiling& to);
  void SwapAxes(Shard& x, const Tiling& to);
  void SliceTowards(Shard& x, const Tiling& to);

  Builder& b_;
  DeviceAxes& axes_;
  int64_t& last_channel_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_SHARD_BUILDER_H_
