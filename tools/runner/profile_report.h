#ifndef XLA_LITE_TOOLS_RUNNER_PROFILE_REPORT_H_
#define XLA_LITE_TOOLS_RUNNER_PROFILE_REPORT_H_

#include <map>
#include <string>

#include "xla_lite/runtime/profile.h"

namespace xla_lite {

// A table of the kernels that ran, the slowest first.
std::string FormatProfile(const Profile& profile);

// The calls in the Trace Event Format, which Perfetto and Chrome open.
std::string ProfileToTrace(const Profile& profile);

// The work, the critical path and the speed-ups over one core, which must be
// among them.
std::string FormatPrediction(const std::map<int, Parallelism>& by_cores);

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_RUNNER_PROFILE_REPORT_H_
