#ifndef XLA_LITE_CPU_PASSES_REDUCE_SPLITTER_H_
#define XLA_LITE_CPU_PASSES_REDUCE_SPLITTER_H_

#include "absl/status/statusor.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::cpu {

// Splits a large reduction over leading dimensions in two, the first of which
// reduces chunks of consecutive rows:
//
//   f32[64] reduce(f32[4096,64] x), dimensions={0}
//     =>  reduce(f32[8,64] reduce(f32[8,512,64] reshape(x)), dimensions={1}))
//
// Threads can then share the chunks, each is read in order, and rounding errors
// grow more slowly. Only reducers that have an identity are split, and those
// like an argmax.
absl::StatusOr<bool> SplitReductions(HloModule& module);

}  // namespace xla_lite::cpu

#endif  // XLA_LITE_CPU_PASSES_REDUCE_SPLITTER_H_
