#ifndef XLA_LITE_SEMANTICS_DOT_ALGORITHM_H_
#define XLA_LITE_SEMANTICS_DOT_ALGORITHM_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Whether it is a dot or convolution that names its `algorithm`.
bool HasDotAlgorithm(const HloInstruction& op);

// Its Definition (definition.h): the operands rounded to the algorithm's type,
// and a plain product that is summed in the algorithm's accumulation type.
//
// An algorithm that builds a wider product from several narrow ones, such as
// bf16_bf16_f32_x6, gets the wider product itself.
absl::StatusOr<HloInstruction*> BuildDotAlgorithm(const HloInstruction& op,
                                                  InstructionSpan operands,
                                                  Builder& b);

}  // namespace xla_lite

#endif  // XLA_LITE_SEMANTICS_DOT_ALGORITHM_H_
