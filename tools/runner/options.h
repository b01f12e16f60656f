#ifndef XLA_LITE_TOOLS_RUNNER_OPTIONS_H_
#define XLA_LITE_TOOLS_RUNNER_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "service/devices.h"
#include "service/module_file.h"
#include "tools/common/run_flags.h"

namespace xla_lite {

// What hlo_runner's command line asks for. docs/hlo_runner.md has the flags.
struct RunnerOptions : RunOptions {
  std::string help;  // If it is not empty, printing it is all there is to do.
  std::vector<std::string> modules;
  std::optional<ModuleFormat> input_format;
  bool random_elided_constants = false;
  bool random_inputs = true;  // Or else zeros.
  bool large_float_range = false;
  std::string input_literals;
  int64_t iterations = 1;

  // Whether saved executables run as they are, no flag saying how to compile.
  bool use_saved_code = false;
  std::string save;

  std::string output;
  std::string output_literals;
  std::string report;
  bool is_quiet = false;
  bool print_literals = false;
  bool print_profile = false;
  std::string trace;

  std::vector<std::string> expected;

  DeviceOptions devices;
  std::optional<double> timeout_seconds;
};

// Any error is one of usage.
absl::StatusOr<RunnerOptions> ParseRunnerOptions(
    absl::Span<const std::string> arguments);

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_RUNNER_OPTIONS_H_
