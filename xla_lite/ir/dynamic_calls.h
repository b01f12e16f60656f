#ifndef XLA_LITE_IR_DYNAMIC_CALLS_H_
#define XLA_LITE_IR_DYNAMIC_CALLS_H_

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "xla_lite/ir/carried_attributes.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// StableHLO has operations whose sizes are operands, and HLO has none. Until
// SpecializeShapes (xla_lite/passes/shape_specializer.h) has found those sizes,
// each is a custom call whose target is its name, such as
// "stablehlo.dynamic_reshape". Its backend_config has the attributes that a
// custom call cannot.
inline constexpr std::string_view kDynamicCallPrefix = "stablehlo.";

// JAX's check of an export's symbolic sizes: (holds, numbers for the
// message...). Its backend_config is the message.
inline constexpr std::string_view kShapeAssertionTarget = "shape_assertion";

// A frontend attribute of any other custom call: how many of its last operands
// only give the sizes of its results.
inline constexpr std::string_view kShapeOperandsAttribute = "shape_operands";

// A module whose sizes may be unbounded, as `f32[?]`, says so in a frontend
// attribute. The shapes of such instructions are checked only by
// SpecializeShapes, which must come before any other pass.
inline constexpr std::string_view kSymbolicSizesAttribute =
    "xla_lite_symbolic_sizes";

inline bool HasSymbolicSizes(const HloModule& module) {
  return std::ranges::count(module.attributes().Get(attr::kFrontendAttributes),
                            kSymbolicSizesAttribute,
                            &FrontendAttributes::value_type::first) > 0;
}

inline void SetHasSymbolicSizes(HloModule& module, bool has) {
  FrontendAttributes all = module.attributes().Get(attr::kFrontendAttributes);
  std::erase_if(all, [](const auto& entry) {
    return entry.first == kSymbolicSizesAttribute;
  });
  if (has) all.emplace_back(kSymbolicSizesAttribute, "true");
  std::ranges::sort(all);
  module.mutable_attributes().Set(attr::kFrontendAttributes, std::move(all));
}

}  // namespace xla_lite

#endif  // XLA_LITE_IR_DYNAMIC_CALLS_H_
