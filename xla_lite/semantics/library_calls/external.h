#ifndef XLA_LITE_SEMANTICS_LIBRARY_CALLS_EXTERNAL_H_
#define XLA_LITE_SEMANTICS_LIBRARY_CALLS_EXTERNAL_H_

#include <string_view>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/linalg/signature.h"

namespace xla_lite {

// Calls out to LAPACK, as xla_lite/linalg/signature.h describes them.

// The routine that a target of JAX's such as "lapack_zheevd_ffi" stands for, or
// null.
const linalg::Signature* ExternalRoutineOf(std::string_view target);

// Builds what `call`, which has such a target, gives for `operands`.
absl::StatusOr<HloInstruction*> BuildExternalCall(const HloInstruction& call,
                                                  InstructionSpan operands,
                                                  Builder& b);

// These give a row-major matrix to LAPACK as it is, and ask about its transpose
// instead. The first gives (the factor within the operand's other triangle,
// info).
HloInstruction* CallPotrf(Builder& b, HloInstruction* a, bool lower);
HloInstruction* CallTrsm(Builder& b, HloInstruction* a,
                         HloInstruction* right_side, linalg::Settings settings);

// For a custom call whose target starts with linalg::kTargetPrefix.
absl::Status CheckExternalCall(const HloInstruction& call);

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_LIBRARY_CALLS_EXTERNAL_H_
