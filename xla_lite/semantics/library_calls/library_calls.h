#ifndef XLA_LITE_SEMANTICS_LIBRARY_CALLS_LIBRARY_CALLS_H_
#define XLA_LITE_SEMANTICS_LIBRARY_CALLS_LIBRARY_CALLS_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// A library call is a custom call that XLA:CPU or JAX writes in the place of an
// ordinary operation: TopK, special functions, and some of oneDNN and LAPACK.
// This package defines most in plain HLO, for all platforms. docs/semantics.md
// lists them.

// Looks at the target alone.
bool IsLibraryCall(const HloInstruction& instruction);

// Whether it is one whose definition has a call to LAPACK itself: see
// external.h.
bool CallsOutOfProgram(const HloInstruction& instruction);

// Builds the value that `call` has for `operands`, in any module. If the call's
// operands, result or settings do not fit its target, the error is
// Unimplemented and says why.
absl::StatusOr<HloInstruction*> BuildLibraryCall(const HloInstruction& call,
                                                 InstructionSpan operands,
                                                 Builder& b);

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_LIBRARY_CALLS_LIBRARY_CALLS_H_
