#ifndef XLA_LITE_PASSES_EXPANDERS_EXPANDERS_H_
#define XLA_LITE_PASSES_EXPANDERS_EXPANDERS_H_

#include <vector>

#include "xla_lite/pass/pass.h"

namespace xla_lite {

// The passes that rewrite rare operations as common ones, in an order that
// works.
//
// What they leave for a back end to implement is elementwise operations, data
// movement, gather, scatter, reduce, reduce-window, dot, real convolution,
// sort, topk, fft, tuples, tokens, while, conditional, call and custom calls,
// none of which computes on an empty array. Operations that no back end runs,
// such as collectives, stay.
//
// They do not look inside fusions, so defuse first. They leave calls and tuples
// that are worth inlining and simplifying. Bitcasts keep their meaning.
std::vector<Pass> ExpanderPasses();

}  // namespace xla_lite

#endif  // XLA_LITE_PASSES_EXPANDERS_EXPANDERS_H_
