#ifndef XLA_LITE_PASSES_LOWERING_QR_EXPANDER_H_
#define XLA_LITE_PASSES_LOWERING_QR_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Rewrites the custom calls "Qr" and "ProductOfElementaryHouseholderReflectors"
// as loops of Householder reflections.
absl::StatusOr<bool> ExpandQrs(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_LOWERING_QR_EXPANDER_H_
