#ifndef XLA_LITE_PASSES_SPMD_COLLECTIVE_EXPANDER_H_
#define XLA_LITE_PASSES_SPMD_COLLECTIVE_EXPANDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/support/flags.h"

namespace xla_lite {

struct CollectiveExpanderOptions {
  bool by_definition = false;

  void AddFlags(FlagParser& flags) {
    flags.Add("by_definition", &by_definition,
              "Send all operands to all members, as the interpreter does.");
  }
};

// `collective-expander`: in a module for several devices, rewrites collectives,
// `send`, `recv` and the device's own number as the custom calls of
// runtime/message_calls.h.
//
//   y = all-reduce(x), to_apply=add
//     =>
//   sent = custom-call(members, x), custom_call_target="xla_lite.send"
//   all = custom-call(members), custom_call_target="xla_lite.receive"
//   y = map(slice(all), slice(all)), to_apply=add
//
// So any element type and any reducer work, and run as compiled code. A send
// never waits, and comes before the matching receive in every device's order of
// effects, so collectives cannot block each other.
absl::StatusOr<bool> ExpandCollectives(
    HloModule& module, const CollectiveExpanderOptions& options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SPMD_COLLECTIVE_EXPANDER_H_
