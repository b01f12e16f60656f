#include "xla_lite/passes/expanders/shuffle_expander.h"

#include <algorithm>
#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {

namespace {

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  if (op.opcode() != HloOpcode::kShuffle) return nullptr;
  HloInstruction* x = op.operand(0);
  auto shift = op.Get(attr::kShifts).begin();
  for (const int64_t d : op.Get(attr::kDimensions)) {
    const int64_t size = std::max<int64_t>(op.shape().dimension(d), 1);
    const int64_t cut = (*shift++ % size + size) % size;
    if (cut == 0) continue;
    x = b.Concatenate({b.SliceInDimension(x, d, {cut, size}),
                       b.SliceInDimension(x, d, {0, cut})},
                      d);
  }
  return x;
}

}  // namespace

absl::StatusOr<bool> ExpandShuffles(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("shuffle-expander",
                       "Rewrites shuffle as slices and concatenates.",
                       ExpandShuffles);

}  // namespace xla_lite
