#include "xla_lite/passes/expanders/map_inliner.h"

#include <algorithm>
#include <cstdint>
#include <map>

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/rewrite.h"
#include "xla_lite/semantics/idioms.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

// Whether it works on scalars in a way that works on arrays too.
bool CanLift(const HloInstruction* op) {
  const auto is_scalar = [](const HloInstruction* x) {
    return x->shape().IsScalar();
  };
  if (!is_scalar(op) || !std::ranges::all_of(op->operands(), is_scalar))
    return false;
  switch (op->opcode()) {
    case kBitcastConvert:
    case kBroadcast:
    case kConstant:
    case kParameter:
    case kReshape:
      return true;
    case kCall:
      return op->operand_count() > 0 && !op->HasSideEffect();
    default:
      return IsElementwise(op->opcode());
  }
}

HloInstruction* Lift(const HloInstruction& map, Builder& b) {
  const IntList& sizes = map.shape().dimensions();
  std::map<const HloInstruction*, HloInstruction*> lifted;
  for (const HloInstruction* op : map.callee()->PostOrder()) {
    Instructions in;
    for (const HloInstruction* operand : op->operands())
      in.push_back(lifted[operand]);
    const Shape shape(op->element_type(), sizes);
    HloInstruction*& result = lifted[op];
    switch (op->opcode()) {
      case kParameter:
        result = map.operand(op->Get(attr::kParameterNumber));
        break;
      case kConstant:
        result = b.Broadcast(b.computation()->AddCopyOf(*op, {}), sizes);
        break;
      case kBroadcast:
      case kReshape:
        result = in[0];
        break;
      case kCall:
        result = b.Op(kMap, shape, in, map.attributes(), {op->callee()});
        break;
      default:
        result = b.Op(op->opcode(), shape, in, op->attributes());
    }
  }
  return lifted[map.callee()->root()];
}

absl::StatusOr<HloInstruction*> LoopOverElements(const HloInstruction& map,
                                                 Builder& outer) {
  const int64_t count = map.shape().ElementCount();
  Instructions inputs;
  for (HloInstruction* operand : map.operands())
    inputs.push_back(outer.Reshape(operand, {count}));
  XL_ASSIGN_OR_RETURN(const Instructions result,
                      CallPerElement(outer, map.callee(), inputs));
  return outer.Reshape(result[0], map.shape().dimensions());
}

absl::StatusOr<HloInstruction*> Expand(HloInstruction& map, Builder& b) {
  if (map.opcode() != kMap) return nullptr;
  if (std::ranges::all_of(map.callee()->Instructions(), CanLift))
    return Lift(map, b);
  return LoopOverElements(map, b);
}

}  // namespace

absl::StatusOr<bool> InlineMaps(HloModule& module) {
  // A call in a map's computation becomes a map, which the next round inlines.
  for (bool changed = false;; changed = true) {
    XL_ASSIGN_OR_RETURN(const bool again, ExpandInstructions(module, Expand));
    if (!again) return changed;
  }
}

XLA_LITE_REGISTER_PASS("map-inliner",
                       "Rewrites maps as operations on whole arrays.",
                       InlineMaps);

}  // namespace xla_lite
