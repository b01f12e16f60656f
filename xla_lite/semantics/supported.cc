#include "xla_lite/semantics/supported.h"

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/linalg/signature.h"
#include "xla_lite/semantics/call_layouts.h"
#include "xla_lite/semantics/conventions.h"
#include "xla_lite/semantics/definition.h"
#include "xla_lite/semantics/dot_algorithm.h"
#include "xla_lite/semantics/dot_general.h"
#include "xla_lite/semantics/library_calls/external.h"
#include "xla_lite/semantics/library_calls/library_calls.h"
#include "xla_lite/semantics/lone_collectives.h"

namespace xla_lite {

namespace {

using enum HloOpcode;

constexpr std::string_view kCommunicates =
    "it communicates, which takes the CPU or the interpreter, and a module "
    "whose replica_count or num_partitions says how many devices run it";

absl::Status Refuse(const HloInstruction& op, std::string_view why) {
  return UnsupportedAt(
      op, absl::StrCat("cannot run ", OpcodeName(op.opcode()), ": ", why));
}

absl::Status CheckCustomCall(const HloInstruction& op,
                             const CustomCallTargets& targets) {
  const std::string& target = op.Get(attr::kCustomCallTarget);
  const auto refuse = [&](std::string_view why) {
    return Refuse(op, absl::StrCat("its target \"", target, "\" ", why));
  };
  const bool is_registered = targets.contains(target);
  if (IsLibraryCall(op) || IsPlacementAnnotation(op)) {
    if (is_registered) return refuse("is built in, and cannot be replaced");
    return IsLibraryCall(op) ? DefinitionAsModule(op, BuildLibraryCall).status()
                             : absl::OkStatus();
  }
  if (target.starts_with(linalg::kTargetPrefix)) {
    const absl::Status fits = CheckExternalCall(op);
    return fits.ok() ? fits : Refuse(op, fits.message());
  }
  if (!is_registered) return refuse("is unknown; register a function for it");
  if (!op.called_computations().empty())
    return refuse("cannot be given computations");
  if (AsksForOtherLayouts(op))
    return DefinitionAsModule(op, BuildRowMajorCall).status();
  return absl::OkStatus();
}

// The shape rules, like XLA's, let a few operations have types that mean
// nothing.
bool IsDefinedOnItsTypes(const HloInstruction& op) {
  switch (op.opcode()) {
    case kShiftLeft:
    case kShiftRightArithmetic:
    case kShiftRightLogical:
    case kStochasticConvert:
      return IsInteger(op.element_type());
    case kRemainder:
      return !IsComplex(op.element_type());
    default:
      return true;
  }
}

// Looks at `op` alone, and not at what it calls.
absl::Status CheckOperation(const HloInstruction& op,
                            const CustomCallTargets& targets) {
  XL_RETURN_IF_ERROR(CheckComplete(op));
  if (IsCollective(op.opcode())) {
    return IsLoneCollective(op)
               ? DefinitionAsModule(op, BuildLoneCollective).status()
               : Refuse(op, kCommunicates);
  }
  if (op.opcode() == kConvolution &&
      (op.Has(attr::kSparsityConfig) || op.Has(attr::kBlockScalingConfig)))
    return Refuse(op,
                  "sparse and block-scaled operands run only in dot-general");
  if (HasDotAlgorithm(op))
    return DefinitionAsModule(op, BuildDotAlgorithm).status();
  switch (op.opcode()) {
    case kDotGeneral:
      return DefinitionAsModule(op, BuildDotGeneral).status();
    case kScaledDot:
      if (op.Get(attr::kDotAlgorithm) == DotAlgorithm::kUnset)
        return absl::OkStatus();
      return Refuse(op,
                    "its algorithm is not supported; dot-general takes one");
    case kRecv:
    case kRecvDone:
    case kSend:
    case kSendDone:
      if (!op.Get(attr::kIsHostTransfer)) return Refuse(op, kCommunicates);
      [[fallthrough]];
    case kInfeed:
    case kOutfeed:
      return Refuse(op, "there is no feed from or to the host");
    case kDynamicReshape:
    case kSetDimensionSize:
      return Refuse(op, "only static shapes are supported");
    case kAsyncUpdate:
      if (op.operand_count() == 1) return absl::OkStatus();
      return Refuse(op, "all operands must be given to async-start");
    case kCustomCall:
      return CheckCustomCall(op, targets);
    case kRngBitGenerator:
      if (HasSupportedRngState(op)) return absl::OkStatus();
      return UnsupportedAt(op, kRngStateRequirement);
    case kBitcast:
      if (op.shape().IsArray() &&
          op.shape().ByteSize() == op.operand(0)->shape().ByteSize()) {
        return absl::OkStatus();
      }
      return Refuse(op, "its operand and result are not arrays of one size");
    default:
      if (IsDefinedOnItsTypes(op)) return absl::OkStatus();
      return Refuse(
          op, absl::StrCat("it is not defined from ",
                           PrimitiveTypeName(op.operand(0)->element_type()),
                           " to ", PrimitiveTypeName(op.element_type())));
  }
}

// Checks these computations and all that they reach.
absl::Status CheckComputations(std::vector<const HloComputation*> queue,
                               const CustomCallTargets& targets) {
  std::set<const HloComputation*> seen(queue.begin(), queue.end());
  for (size_t i = 0; i < queue.size(); ++i) {
    for (const HloInstruction* op : queue[i]->Instructions()) {
      XL_RETURN_IF_ERROR(CheckOperation(*op, targets));
      for (const HloComputation* callee : op->called_computations()) {
        if (seen.insert(callee).second) queue.push_back(callee);
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckComplete(const HloInstruction& instruction) {
  if (const FrontendAttributes& unknown = instruction.Get(attr::kUnknownFields);
      !unknown.empty()) {
    return Refuse(
        instruction,
        absl::StrCat("its proto has field ", absl::CEscape(unknown[0].first),
                     ", which this version of xla_lite does not know, and "
                     "which may change what it means"));
  }
  if (instruction.Has(attr::kFirstElementOnly)) {
    return ErrorAt(instruction,
                   "one number stands for a whole array here, which XLA reads "
                   "as its first "
                   "element, with zeros after it; write every element in "
                   "braces, or broadcast a "
                   "scalar constant");
  }
  if (instruction.opcode() == HloOpcode::kConstant &&
      !instruction.Has(attr::kLiteral)) {
    return absl::FailedPreconditionError(
        ErrorAt(
            instruction,
            "the value of this constant was elided as {...}; export the "
            "module whole, by writing JAX's lowered.compiler_ir('hlo')"
            ".as_serialized_hlo_module_proto() to a .pb file, or by dumping "
            "it with XLA_FLAGS=--xla_dump_large_constants")
            .message());
  }
  if (!instruction.shape().IsStatic()) {
    return UnsupportedAt(
        instruction,
        absl::StrCat("cannot run the dynamic shape ",
                     instruction.shape().ToString(false),
                     "; give hlo_runner its inputs, call SpecializeShapes, or "
                     "export the module with static shapes"));
  }
  return absl::OkStatus();
}

CustomCallTargets NamedTargets(const HloModule& module) {
  CustomCallTargets targets;
  for (const HloComputation* computation : module.Computations()) {
    for (const HloInstruction* op : computation->Instructions()) {
      if (op->opcode() == kCustomCall && !IsLibraryCall(*op) &&
          !IsPlacementAnnotation(*op))
        targets[op->Get(attr::kCustomCallTarget)];
    }
  }
  return targets;
}

absl::Status CheckSupported(const HloComputation& computation,
                            const CustomCallTargets& targets) {
  return CheckComputations({&computation}, targets);
}

absl::Status CheckSupported(const HloInstruction& instruction,
                            const CustomCallTargets& targets) {
  XL_RETURN_IF_ERROR(CheckOperation(instruction, targets));
  return CheckComputations({instruction.called_computations().begin(),
                            instruction.called_computations().end()},
                           targets);
}

}  // namespace xla_lite
