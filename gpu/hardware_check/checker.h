#ifndef XLA_LITE_GPU_HARDWARE_CHECK_CHECKER_H_
#define XLA_LITE_GPU_HARDWARE_CHECK_CHECKER_H_

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "gpu/runtime/device.h"

namespace xla_lite::gpu {

using DeviceFactory =
    std::function<absl::StatusOr<std::shared_ptr<Device>>(const Features&)>;

struct CheckOptions {
  // Which of a case's programs to run: 80 for sm_80, or 0 for the newest that
  // the device can run.
  int compute_capability = 0;
  // Whether to time the workloads. Each runs at least 5 times, and for 0.4 s.
  bool time_workloads = true;
  // A case that takes longer fails.
  int timeout_seconds = 300;
  Features features;
};

struct CheckReport {
  struct Time {
    std::string name;
    // The median, with the arguments and results left on the device.
    double milliseconds = 0;
  };

  int64_t passed = 0;
  int64_t failed = 0;
  std::vector<Time> times;
  // The slowest of each workload, each timed alone.
  std::vector<Time> kernels;
};

// Checks the TestCase in each file, and writes a line about each to `log`.
// Fails only if there is no device.
//
// The cases run in a child process, and a failure ends that one and starts
// another, since CUDA refuses all work from a process whose kernel has faulted.
// So the caller must have no other threads, and must not have used CUDA.
absl::StatusOr<CheckReport> CheckCases(const std::vector<std::string>& paths,
                                       const DeviceFactory& create_device,
                                       const CheckOptions& options, FILE* log);

// The whole check, in which one failure hides no other. First come the cases
// that need no feature, with all turned off. Then `features.NAME_*`, with only
// that one on. Then `workloads.*`, with the features that have passed.
absl::StatusOr<CheckReport> CheckInStages(const std::vector<std::string>& paths,
                                          const DeviceFactory& create_device,
                                          CheckOptions options, FILE* log);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_HARDWARE_CHECK_CHECKER_H_
