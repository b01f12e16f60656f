#include "xla_lite/passes/precision/element_type_converter.h"

#include "absl/status/statusor.h"
#include "xla_lite/ir/builder.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/expanders/sum_expander.h"
#include "xla_lite/rewriting/retyping.h"
#include "xla_lite/rewriting/rewrite.h"

namespace xla_lite {

absl::StatusOr<bool> ConvertElementType(HloModule& module,
                                        const ElementTypeOptions& options) {
  XL_ASSIGN_OR_RETURN(const PrimitiveType from, ArrayTypeNamed(options.from));
  XL_ASSIGN_OR_RETURN(const PrimitiveType to, ArrayTypeNamed(options.to));
  const auto convert = [&](HloInstruction& op, Builder& b) {
    return ComputeIn(b, op, from, to);
  };
  return IsFloat(from) && BitWidth(from) == 16
             ? ExpandKeepingSumsWide(module, convert)
             : ExpandInstructions(module, convert);
}

XLA_LITE_REGISTER_PASS("element_type_converter",
                       "Makes operations work on another element type.",
                       ConvertElementType);

}  // namespace xla_lite
