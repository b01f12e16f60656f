#ifndef XLA_LITE_VERIFIER_VERIFIER_H_
#define XLA_LITE_VERIFIER_VERIFIER_H_

#include "absl/status/status.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

struct VerifierOptions {
  // Also requires layouts to agree wherever a value is passed on unchanged, or
  // is read element by element. An array without a layout is row-major.
  bool layout_sensitive = false;
  // Also refuses what XLA reads and verifies but nothing can run, such as a
  // shift of floats or a bitcast to another size. docs/verifier.md has the
  // list.
  bool runnable = false;
  // Lets the floats that meet in an operation have different types, as in XLA's
  // dumps between its passes. Only `float-normalization` takes such a module.
  bool allow_mixed_precision = false;
};

// Checks what passes take for granted: the graph's structure, each operation's
// shape rule, the fusion invariants, the schedule and aliasing. It takes time
// linear in the module's size, and returns the first fault as an
// InvalidArgument error:
//
//   m.hlo:4:8: error: add 'sum': expected the shape to be f32[8], got f32[4]
//     ROOT sum = f32[4] add(x, y)
//          ^
absl::Status VerifyModule(const HloModule& module,
                          VerifierOptions options = {});

}  // namespace xla_lite

#endif  // XLA_LITE_VERIFIER_VERIFIER_H_
