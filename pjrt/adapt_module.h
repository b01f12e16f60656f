#ifndef XLA_LITE_PJRT_ADAPT_MODULE_H_
#define XLA_LITE_PJRT_ADAPT_MODULE_H_

#include "absl/status/status.h"
#include "xla_lite/ir/module.h"

namespace xla_lite::pjrt {

// These turn a module as a framework means it into one for the service, whose
// custom calls take no tokens and whose arrays are all row-major.

// A custom call says where its tokens are (kTokensAttribute), and those that
// only steer XLA's partitioner or scheduler go.
absl::Status AdaptCalls(HloModule& module);

// A parameter or result with another layout takes the shape of its memory
// (InMemoryOrder). A donor that no result is named for goes to the first free
// one of its shape.
absl::Status AdaptPorts(HloModule& module);

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_ADAPT_MODULE_H_
