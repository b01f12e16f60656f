#ifndef XLA_LITE_SEMANTICS_CALL_LAYOUTS_H_
#define XLA_LITE_SEMANTICS_CALL_LAYOUTS_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"

namespace xla_lite {

// Whether it is an array, of which the order of dimensions says all about where
// the elements are.
bool IsDense(const Shape& shape);

// Whether it is a custom call whose target wants some array not to be
// row-major.
bool AsksForOtherLayouts(const HloInstruction& op);

// Its Definition (definition.h): the same call without constraints, on arrays
// of the same dimensions whose row-major memory is what the target expects.
//
//   f32[2,3]{0,1} operand   =>   f32[2,3] reshape(f32[3,2] transpose(operand))
absl::StatusOr<HloInstruction*> BuildRowMajorCall(const HloInstruction& call,
                                                  InstructionSpan operands,
                                                  Builder& b);

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_CALL_LAYOUTS_H_
