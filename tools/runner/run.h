#ifndef XLA_LITE_TOOLS_RUNNER_RUN_H_
#define XLA_LITE_TOOLS_RUNNER_RUN_H_

#include <string>

#include "absl/status/status.h"
#include "service/service.h"
#include "tools/runner/options.h"

namespace xla_lite {

// Does all that `options` ask with the module at `path`: compiles and runs it,
// prints or writes the results, and compares them.
absl::Status RunModule(const Service& service, const std::string& path,
                       RunnerOptions options);

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_RUNNER_RUN_H_
