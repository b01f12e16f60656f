#include "xla_lite/passes/canonical/reshape_decomposer.h"

#include <algorithm>
#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/edits.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

// `shape`, or its row-major form unless it differs from that only in where
// dimensions of size 1 are.
Shape InOrder(const Shape& shape) {
  IntList order = shape.MinorToMajor();
  std::erase_if(order, [&](int64_t d) { return shape.dimension(d) == 1; });
  const bool is_plain = shape.layout() == nullptr || !shape.layout()->details;
  return is_plain && std::ranges::is_sorted(order, std::ranges::greater())
             ? shape
             : RowMajor(shape);
}

absl::StatusOr<HloInstruction*> Decompose(HloInstruction& reshape, Builder& b) {
  HloInstruction* x = reshape.operand(0);
  if (const Shape ordered = InOrder(x->shape()); ordered != x->shape())
    x = b.Op(HloOpcode::kCopy, ordered, {x});
  return b.Op(HloOpcode::kBitcast, InOrder(reshape.shape()), {x});
}

}  // namespace

absl::StatusOr<bool> DecomposeReshapes(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kReshape, Decompose);
}

XLA_LITE_REGISTER_PASS("reshape-decomposer",
                       "Rewrites reshapes as bitcasts and copies.",
                       DecomposeReshapes);

}  // namespace xla_lite
