#ifndef XLA_LITE_PASSES_SIMPLIFIER_SIMPLIFIER_H_
#define XLA_LITE_PASSES_SIMPLIFIER_SIMPLIFIER_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/pass/pass.h"

namespace xla_lite {

// Rewrites instructions into cheaper or canonical forms until no rule applies.
//
//   t = f32[3,2] transpose(x), dimensions={1,0}
//   ROOT d = f32[3] dot(t, v), lhs_contracting_dims={1}, ...
//     =>
//   ROOT d = f32[3] dot(x, v), lhs_contracting_dims={0}, ...
//
// Results keep their NaNs, infinities, signed zeros and overflows unless
// `options.fast_math` is set. Rules in `options.disabled_rules` do not fire,
// and an unknown name there is an error. `options.allow_rewrite` is asked, with
// the rule's name and the instruction, about each rewrite that would be made.
//
// Leaves alone the bodies of fusions, computations with dynamic shapes, and
// instructions with control dependencies or shardings. Returns whether it
// changed anything; a second run changes nothing.
absl::StatusOr<bool> SimplifyAlgebra(HloModule& module,
                                     const PassOptions& options = {});

// The same with only the rules `names`, for a pass that is a part of this one.
absl::StatusOr<bool> ApplySimplifierRules(
    HloModule& module, absl::Span<const std::string_view> names);

struct SimplifierRuleInfo {
  std::string_view family;
  std::string_view name;
  std::string_view summary;  // Such as "x + 0 => x".
  bool needs_fast_math;
};

// All rules, in the order in which they are tried. The strings are static.
std::vector<SimplifierRuleInfo> SimplifierRules();

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SIMPLIFIER_SIMPLIFIER_H_
