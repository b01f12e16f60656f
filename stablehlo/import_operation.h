#ifndef XLA_LITE_STABLEHLO_IMPORT_OPERATION_H_
#define XLA_LITE_STABLEHLO_IMPORT_OPERATION_H_

#include <vector>

#include "absl/status/statusor.h"
#include "stablehlo/program.h"
#include "xla_lite/ir/builder.h"

namespace xla_lite::stablehlo {

// An operation whose operands, regions and callees have been imported.
struct ReadyOperation {
  const Operation& op;
  std::vector<HloInstruction*> operands;
  // A tuple, unless it has exactly one result.
  Shape shape;
  std::vector<HloComputation*> called;
};

// The CHLO operation that a composite or a custom call stands for, if HLO has
// it as well. Otherwise null.
const OperationSpec* WrappedOperation(const Operation& op);

// Builder::Op, but without checks where a size is symbolic.
HloInstruction* BuildDeclared(Builder& b, HloOpcode opcode, const Shape& shape,
                              InstructionSpan operands,
                              AttributeMap attributes = {},
                              ComputationSpan called = {});

// Builds any operation but those of control flow. The error does not say where
// it is.
absl::StatusOr<HloInstruction*> ImportOperation(ReadyOperation operation,
                                                Builder& b);

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_IMPORT_OPERATION_H_
