#ifndef XLA_LITE_SEMANTICS_SUPPORTED_H_
#define XLA_LITE_SEMANTICS_SUPPORTED_H_

#include "absl/status/status.h"
#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/runtime/custom_call.h"

namespace xla_lite {

// Fails if the module leaves something open: with FailedPrecondition for an
// elided constant, InvalidArgument for `f32[3] constant(1)`, and Unimplemented
// for a dynamic shape or an unknown field of a proto.
absl::Status CheckComplete(const HloInstruction& instruction);

// A null function for each target that the module calls and that is not built
// in.
CustomCallTargets NamedTargets(const HloModule& module);

// Whether the interpreter and the back ends can run a verified computation and
// all that it calls. It must be complete. The error is also Unimplemented for
// an operation that needs other devices or a host, and for a custom call that
// is unknown or does not fit its target.
absl::Status CheckSupported(const HloComputation& computation,
                            const CustomCallTargets& targets = {});
// The same for one instruction and all that it calls.
absl::Status CheckSupported(const HloInstruction& instruction,
                            const CustomCallTargets& targets = {});

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_SUPPORTED_H_
