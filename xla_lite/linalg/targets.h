#ifndef XLA_LITE_LINALG_TARGETS_H_
#define XLA_LITE_LINALG_TARGETS_H_

#include <string_view>

#include "xla_lite/runtime/custom_call.h"

namespace xla_lite::linalg {

// The function for a target of signature.h, or an empty one. It takes only
// calls that CheckCall accepts.
CustomCallTarget FindTarget(std::string_view name);

}  // namespace xla_lite::linalg

#endif  // XLA_LITE_LINALG_TARGETS_H_
