#include "xla_lite/passes/canonical/broadcast_canonicalizer.h"

#include <algorithm>
#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Sort(HloInstruction& broadcast, Builder& b) {
  const IntList& dimensions = broadcast.Get(attr::kDimensions);
  if (std::ranges::is_sorted(dimensions)) return nullptr;
  IntList order = Sequence(std::ssize(dimensions));
  std::ranges::sort(order, {}, [&](int64_t i) { return dimensions[i]; });
  return b.Broadcast(b.Transpose(broadcast.operand(0), order),
                     broadcast.shape().dimensions(), Pick(dimensions, order));
}

}  // namespace

absl::StatusOr<bool> CanonicalizeBroadcasts(HloModule& module) {
  return ExpandOpcode(module, HloOpcode::kBroadcast, Sort);
}

XLA_LITE_REGISTER_PASS("broadcast_canonicalizer",
                       "Makes the dimensions of broadcasts ascend.",
                       CanonicalizeBroadcasts);

}  // namespace xla_lite
