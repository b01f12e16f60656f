#include "xla_lite/passes/precision/result_caster.h"

#include <optional>

#include "absl/status/statusor.h"
#include "xla_lite/analysis/lossless.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/rewriting/retyping.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {
namespace {

absl::StatusOr<HloInstruction*> Cast(HloInstruction& op, Builder& b) {
  const std::optional<PrimitiveType> natural = NaturalProductType(op);
  if (!natural || IsLossless(*natural, op.element_type()) ||
      IsInteger(*natural) != IsInteger(op.element_type()) ||
      BitWidth(*natural) < BitWidth(op.element_type()))
    return nullptr;
  return b.Convert(
      Rebuild(b, op, op.shape().WithElementType(*natural), op.operands()),
      op.element_type());
}

}  // namespace

absl::StatusOr<bool> CastResults(HloModule& module) {
  return ExpandInstructions(module, Cast);
}

XLA_LITE_REGISTER_PASS("result_caster",
                       "Takes narrowing conversions out of products.",
                       CastResults);

}  // namespace xla_lite
