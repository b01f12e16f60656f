#include "verifier/verifier.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "verifier/checks.h"
#include "xla_lite/ir/diagnostics.h"
#include "xla_lite/ir/dynamic_calls.h"
#include "xla_lite/ir/shape_inference/mixed_precision.h"
#include "xla_lite/ir/shape_inference/shape_inference.h"
#include "xla_lite/support/limits.h"

namespace xla_lite {

namespace {

absl::Status Blame(const HloInstruction& instruction,
                   const absl::Status& fault) {
  if (fault.ok()) return fault;
  return ErrorAt(instruction, std::string(OpcodeName(instruction.opcode())) +
                                  " '" + instruction.name() +
                                  "': " + std::string(fault.message()));
}

absl::Status Blame(const HloModule& module, SourceLocation location,
                   const absl::Status& fault) {
  if (fault.ok()) return fault;
  const SourceFile unnamed = {module.name(), ""};
  return absl::InvalidArgumentError(FormatError(
      module.source() ? *module.source() : unnamed, location, fault.message()));
}

class Verifier {
 public:
  Verifier(const HloModule& module, VerifierOptions options)
      : module_(module), options_(options) {}

  absl::Status Verify() {
    const HloComputation* entry = module_.entry();
    if (entry == nullptr || entry->parent() != &module_ || entry->removed()) {
      return Blame(module_, {},
                   Invalid({"the module has no entry computation"}));
    }
    for (const HloComputation* computation : module_.PostOrder()) {
      // Whatever calls a removed computation is blamed for it.
      if (!computation->removed()) XL_RETURN_IF_ERROR(Verify(*computation));
    }
    absl::Status fault = CheckEntrySignature(module_);
    if (fault.ok()) {
      fault = CheckEntryAliasing(
          module_, options_.layout_sensitive || options_.runnable);
    }
    return Blame(module_, entry->location(), fault);
  }

 private:
  absl::Status Verify(const HloComputation& computation) {
    const HloInstruction* root = computation.root();
    if (root == nullptr || root->parent() != &computation || root->removed()) {
      return Blame(module_, computation.location(),
                   Invalid({"computation '", computation.name(),
                            "' has no root among its instructions"}));
    }
    for (int64_t i = 0; i < computation.parameter_count(); ++i) {
      const HloInstruction& parameter = *computation.parameter(i);
      XL_RETURN_IF_ERROR(Blame(parameter, CheckParameterNumber(parameter, i)));
    }
    call_depths_.resize(
        std::max<size_t>(call_depths_.size(), computation.id() + 1));
    const bool is_fused = computation.IsFusionBody();
    const bool in_schedule = module_.is_scheduled() && !is_fused;
    const std::vector<HloInstruction*> order =
        in_schedule ? computation.Instructions() : computation.PostOrder();
    for (const HloInstruction* instruction : order) {
      absl::Status fault = Check(*instruction, in_schedule);
      if (fault.ok() && is_fused) fault = CheckFusedInstruction(*instruction);
      if (!fault.ok()) return Blame(*instruction, fault);
    }
    edges_.Finish(computation);
    return absl::OkStatus();
  }

  absl::Status Check(const HloInstruction& instruction, bool in_schedule) {
    XL_RETURN_IF_ERROR(edges_.Visit(instruction, in_schedule));
    XL_RETURN_IF_ERROR(
        CheckWellFormed(instruction.shape(), has_symbolic_sizes_));
    operand_shapes_.clear();
    for (const HloInstruction* operand : instruction.operands()) {
      operand_shapes_.push_back(&operand->shape());
    }
    if (has_symbolic_sizes_ &&
        (instruction.shape().IsUnbounded() ||
         std::ranges::any_of(operand_shapes_, &Shape::IsUnbounded)))
      return CheckCounts(instruction.opcode(), operand_shapes_,
                         instruction.called_computations());
    const absl::Status fits =
        CheckShape(instruction.opcode(), instruction.shape(), operand_shapes_,
                   instruction.attributes(), instruction.called_computations());
    if (!fits.ok() &&
        !(options_.allow_mixed_precision && UnmixedType(instruction)))
      return fits;
    if (instruction.opcode() == HloOpcode::kFusion) {
      XL_RETURN_IF_ERROR(CheckFusionOwnsBody(instruction));
    }
    XL_RETURN_IF_ERROR(CheckAnnotations(instruction));
    XL_RETURN_IF_ERROR(CheckCommunication(instruction));
    if (options_.layout_sensitive)
      XL_RETURN_IF_ERROR(CheckLayouts(instruction));
    if (!options_.runnable) return absl::OkStatus();
    XL_RETURN_IF_ERROR(CheckRunnable(instruction));
    return CheckCallDepth(instruction);
  }

  absl::Status CheckCallDepth(const HloInstruction& instruction) {
    int& depth = call_depths_[instruction.parent()->id()];
    for (const HloComputation* callee : instruction.called_computations()) {
      depth = std::max(depth, call_depths_[callee->id()] + 1);
    }
    XL_REQUIRE(depth <= kMaxCallDepth, "calls nest more than ", kMaxCallDepth,
               " deep");
    return absl::OkStatus();
  }

  const HloModule& module_;
  const bool has_symbolic_sizes_ = HasSymbolicSizes(module_);
  const VerifierOptions options_;
  EdgeChecker edges_;
  std::vector<int> call_depths_;              // By computation id.
  std::vector<const Shape*> operand_shapes_;  // Kept for its capacity.
};

}  // namespace

absl::Status VerifyModule(const HloModule& module, VerifierOptions options) {
  return Verifier(module, options).Verify();
}

}  // namespace xla_lite
