#ifndef XLA_LITE_TOOLS_RUNNER_REPORT_H_
#define XLA_LITE_TOOLS_RUNNER_REPORT_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite {

struct Measurements {
  double compile_ms = 0;
  std::vector<double> run_ms;  // One per iteration, and never empty.
  int64_t temp_bytes = 0;
  // On the simulator, after the first iteration.
  std::optional<std::vector<KernelReport>> kernels;
  int64_t launches = 0;
  int64_t library_calls = 0;
  int64_t library_bytes = 0;
};

// One line for people, and the contents of the file that --report names.
std::string FormatMeasurements(const Measurements& measurements);
std::string MeasurementsToJson(const Measurements& measurements);

// A line per array, such as `result 0: f32[2] {1, 2}`. Unless `whole`, a large
// array shows only its first and last elements.
std::string FormatArrays(std::string_view label,
                         absl::Span<const Literal> arrays, bool whole);

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_RUNNER_REPORT_H_
