#ifndef XLA_LITE_PASSES_FUSION_FUSION_H_
#define XLA_LITE_PASSES_FUSION_FUSION_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/target/fusion_costs.h"

namespace xla_lite {

// Groups instructions into fusions, so that each becomes one loop nest and what
// lies inside never goes to memory.
//
//   b = broadcast(y)
//   m = multiply(x, b)           =>    ROOT f = fusion(x, y), kind=kInput
//   ROOT r = reduce(m, zero)
//
// It composes indexing maps from each root towards the operands, which tells
// how often each producer would be evaluated. A producer is fused if that is at
// most once per element, or if repeating it costs less than storing it.
// Broadcasts, iotas and splat constants are copied into every fusion that reads
// them.
//
// A reduce or scatter can only be a root. So can a dynamic-update-slice of a
// small part, whose fusion then runs in place: other reads of its target are
// kept out, and out of later fusions, where they would force a copy.
//
// Afterwards every such operation is in a fusion, if only by itself, except for
// constants and for reshapes of arrays that are in memory anyway. Existing
// fusions are left alone. An instruction with control dependencies is a root,
// and its fusion takes them over.
absl::StatusOr<bool> FuseInstructions(HloModule& module);

// Internal: the same with a target's costs.
absl::StatusOr<bool> FuseInstructionsFor(HloModule& module,
                                         const FusionCosts& costs);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_FUSION_FUSION_H_
