#include "xla_lite/passes/expanders/no_op_remover.h"

#include <cstdint>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/conventions.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

// The state of an operation in flight is (operands, result, context...).
HloInstruction* RunAtOnce(const HloInstruction& start, Builder& b) {
  Instructions state = {b.Tuple(start.operands()),
                        b.Call(start.callee(), start.operands())};
  for (const Shape& context : start.shape().tuple_shapes().subspan(2))
    state.push_back(Zeros(b, context));
  return b.Tuple(state);
}

HloInstruction* PartOf(Builder& b, HloInstruction* state, int64_t index) {
  return state->opcode() == kTuple ? state->operand(index)
                                   : b.GetTupleElement(state, index);
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& op, Builder& b) {
  switch (op.opcode()) {
    case kAddDependency:
    case kAsyncUpdate:
    case kDomain:
      return op.operand(0);
    case kCustomCall:
      return IsPlacementAnnotation(op) ? op.operand(0) : nullptr;
    case kCopyStart:
      return b.Tuple({op.operand(0), op.operand(0),
                      b.IntegerScalar(PrimitiveType::kU32, 0)});
    case kCopyDone:
      return PartOf(b, op.operand(0), 0);
    case kAsyncStart:
      return RunAtOnce(op, b);
    case kAsyncDone:
      return PartOf(b, op.operand(0), 1);
    case kPartitionId:
    case kReplicaId:
      return b.IntegerScalar(op.element_type(), 0);
    case kGetDimensionSize:
      return b.IntegerScalar(
          op.element_type(),
          op.operand(0)->shape().dimension(op.Get(attr::kDimensions)[0]));
    default:
      return nullptr;
  }
}

}  // namespace

absl::StatusOr<bool> RemoveNoOps(HloModule& module) {
  return ExpandInstructions(module, Expand);
}

XLA_LITE_REGISTER_PASS("no-op-remover",
                       "Removes annotations and the like, for one device.",
                       RemoveNoOps);

}  // namespace xla_lite
