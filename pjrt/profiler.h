#ifndef XLA_LITE_PJRT_PROFILER_H_
#define XLA_LITE_PJRT_PROFILER_H_

#include <string_view>

#include "xla_lite/runtime/profile.h"

namespace xla_lite::pjrt {

// The table of functions for PJRT's profiler extension. It gives the kernels
// that ran as an XSpace, which is what `jax.profiler` and XProf read.
const void* ProfilerApi();

// Whether a profiler has been started.
bool IsTracing();

// Notes a run that has just ended.
void Trace(std::string_view module, int device, const Profile& profile);

}  // namespace xla_lite::pjrt

#endif  // XLA_LITE_PJRT_PROFILER_H_
