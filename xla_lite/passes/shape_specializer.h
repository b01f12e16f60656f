#ifndef XLA_LITE_PASSES_SHAPE_SPECIALIZER_H_
#define XLA_LITE_PASSES_SHAPE_SPECIALIZER_H_

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "xla_lite/ir/module.h"

namespace xla_lite {

// Makes a module with symbolic sizes, as StableHLO and `jax.export` have them,
// static for parameters of these shapes.
//
//   x = f32[?] parameter(0)                                        x = f32[8]
//   parameter(0) n = s32[1] reshape(get-dimension-size(x))                 =>
//   i = s32[8] iota() i = s32[?] custom-call(n), "stablehlo.dynamic_iota"
//
// Sizes flow forwards: small values are computed as they become known, and
// passed on into calls, loops and branches. It fails if a size depends on an
// array's contents, or with the export's own message if the shapes break its
// constraints. After an error, discard the module.
absl::Status SpecializeShapes(HloModule& module,
                              absl::Span<const Shape> parameters);

// The same for the shapes that the parameters have, if they are static and the
// module is not.
absl::StatusOr<bool> RefineShapes(HloModule& module);

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_SHAPE_SPECIALIZER_H_
