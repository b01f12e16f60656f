#ifndef XLA_LITE_ANALYSIS_LOSSLESS_H_
#define XLA_LITE_ANALYSIS_LOSSLESS_H_

#include "xla_lite/ir/primitive_type.h"

namespace xla_lite {

// Whether converting keeps every value, signs and non-finite values included.
bool IsLossless(PrimitiveType from, PrimitiveType to);

}  // namespace xla_lite

#endif  // XLA_LITE_ANALYSIS_LOSSLESS_H_
