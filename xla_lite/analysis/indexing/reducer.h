#ifndef XLA_LITE_ANALYSIS_INDEXING_REDUCER_H_
#define XLA_LITE_ANALYSIS_INDEXING_REDUCER_H_

#include <cstdint>
#include <optional>

#include "xla_lite/ir/computation.h"
#include "xla_lite/ir/literal.h"

namespace xla_lite {

// The value that changes nothing, if `reducer` is just an add, multiply,
// maximum, minimum, and, or or xor of its two parameters. Such a reduction may
// be regrouped freely, with each group starting from that value.
std::optional<Literal> ReducerIdentity(const HloComputation& reducer);

// Whether it adds one array of f32, f64 or complex numbers. An accumulator then
// takes at most kMaxPlainSumSteps terms, or else is compensated: what rounding
// loses is kept, and added later. The error does not grow with the length.
bool IsRoundedSum(const HloComputation& reducer);
inline constexpr int64_t kMaxPlainSumSteps = 64;

}  // namespace xla_lite

#endif  // XLA_LITE_ANALYSIS_INDEXING_REDUCER_H_
