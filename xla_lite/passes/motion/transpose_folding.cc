#include "xla_lite/passes/motion/transpose_folding.h"

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/registry.h"
#include "xla_lite/passes/simplifier/simplifier.h"

namespace xla_lite {

absl::StatusOr<bool> FoldTransposes(HloModule& module) {
  return ApplySimplifierRules(module,
                              {"dot-of-transpose", "convolution-of-transpose"});
}

XLA_LITE_REGISTER_PASS("transpose-folding",
                       "Folds transposes into dots and convolutions.",
                       FoldTransposes);

}  // namespace xla_lite
