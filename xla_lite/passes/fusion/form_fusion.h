#ifndef XLA_LITE_PASSES_FUSION_FORM_FUSION_H_
#define XLA_LITE_PASSES_FUSION_FORM_FUSION_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/attributes.h"
#include "xla_lite/ir/instruction.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Replaces `members`, which are in one computation and in any order, by a
// fusion, and returns it. Its results are those that anything else reads.
//
//   FormFusion(FusionKind::kLoop, {exponential, add});
//
// Fails, and changes nothing, if a path leaves the members and comes back, or
// if one is a parameter or has control dependencies or side effects.
absl::StatusOr<HloInstruction*> FormFusion(FusionKind kind,
                                           InstructionSpan members);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_FUSION_FORM_FUSION_H_
