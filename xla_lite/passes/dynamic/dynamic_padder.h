#ifndef XLA_LITE_PASSES_DYNAMIC_DYNAMIC_PADDER_H_
#define XLA_LITE_PASSES_DYNAMIC_DYNAMIC_PADDER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Makes a module with bounded dynamic shapes, such as `f32[<=8]`, static. Each
// array takes the size of its bound, its real sizes are computed beside it, and
// its padding is masked wherever that would reach a result.
//
// The signature changes if it has dynamic dimensions. For each that the
// parameters have, in order, an `s32[]` parameter follows them. A result with
// any becomes a tuple of itself, padded with zeros, and an `s32[]` for each.
//
// It inlines calls and fusions first. The error is Unimplemented for a dynamic
// size where docs/semantics.md lists none.
absl::StatusOr<bool> PadDynamicShapes(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_DYNAMIC_DYNAMIC_PADDER_H_
