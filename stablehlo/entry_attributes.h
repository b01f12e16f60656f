#ifndef XLA_LITE_STABLEHLO_ENTRY_ATTRIBUTES_H_
#define XLA_LITE_STABLEHLO_ENTRY_ATTRIBUTES_H_

#include "absl/status/status.h"
#include "stablehlo/shardings.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::stablehlo {

// Gives a module what the attributes of MLIR's `outer` module and of its `main`
// say: counts of devices, and the layouts, shardings, kinds of memory and
// donations of the parameters and results.
absl::Status ApplyEntryAttributes(const Operation& outer, const Operation& main,
                                  const ShardingReader& shardings,
                                  HloModule& module);

// From the dictionary `mhlo.frontend_attributes`.
void AddFrontendAttributes(const Attribute& dictionary,
                           AttributeMap& attributes);

}  // namespace xla_lite::stablehlo

#endif  // XLA_LITE_STABLEHLO_ENTRY_ATTRIBUTES_H_
