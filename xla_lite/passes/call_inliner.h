#ifndef XLA_LITE_PASSES_CALL_INLINER_H_
#define XLA_LITE_PASSES_CALL_INLINER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

struct CallInlinerOptions {
  bool force = false;

  void AddFlags(FlagParser& flags) {
    flags.Add("force", &force,
              "Also inline calls marked inlineable=\"false\".");
  }
};

// `call-inliner`: replaces every `call` by the body of its callee, and removes
// the computations that are then unreachable.
//
//   square { x = parameter(0)  ROOT m = multiply(x, x) }
//   c = call(p), to_apply=square     =>     m = multiply(p, p)
//
// The body takes the call's place in a schedule and among control dependencies.
// A call stays if `async-start` wraps it, if it is in a fusion, or if it has
// the frontend attribute `inlineable="false"`. Fails if the result would have
// many millions of instructions.
absl::StatusOr<bool> InlineCalls(HloModule& module,
                                 const CallInlinerOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_CALL_INLINER_H_
