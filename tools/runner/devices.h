#ifndef XLA_LITE_TOOLS_RUNNER_DEVICES_H_
#define XLA_LITE_TOOLS_RUNNER_DEVICES_H_

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tools/runner/arguments.h"
#include "tools/runner/options.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/passes/spmd/spread.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite {

// hlo_runner's part in running a module on several devices.
class RunnerDevices {
 public:
  // Partitions `module`, if the options or the module ask for several devices.
  // Under `mpirun`, processes other than the first lose the options that write.
  static absl::StatusOr<RunnerDevices> Prepare(HloModule& module,
                                               RunnerOptions& options);

  // The places that gather, a line each.
  const std::string& report() const { return report_; }

  // With one device, these change nothing.
  absl::StatusOr<std::shared_ptr<const Executable>> OnWholeArrays(
      std::shared_ptr<const Executable> one) const;
  UserSignature SignatureOf(const Executable& executable,
                            UserSignature of_module) const;

 private:
  std::optional<Spread> spread_;
  std::shared_ptr<Network> network_;
  std::vector<std::string> parameter_names_;
  std::string report_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_TOOLS_RUNNER_DEVICES_H_
