#ifndef XLA_LITE_PJRT_EXECUTE_H_
#define XLA_LITE_PJRT_EXECUTE_H_

#include "absl/status/status.h"
#include "pjrt/c_api.h"

namespace xla_lite::pjrt {

absl::Status Execute(ExecuteArgs& args);

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_EXECUTE_H_
