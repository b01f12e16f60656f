#include "tools/runner/devices.h"

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "collectives/mpi.h"
#include "service/devices.h"
#include "tools/runner/arguments.h"
#include "tools/runner/options.h"
#include "xla_lite/ir/device_groups.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/passes/spmd/spread.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite {

absl::StatusOr<RunnerDevices> RunnerDevices::Prepare(HloModule& module,
                                                     RunnerOptions& options) {
  RunnerDevices devices;
  if (options.devices.replicas == 0 && options.devices.partitions == 0 &&
      !options.devices.partition && !NeedsSeveralDevices(module))
    return devices;
  if (options.compile.profile)
    return absl::UnimplementedError("--profile and --trace are for one device");
  // Whole results are put together, so they may be cut in any way.
  module.mutable_attributes().Set(attr::kAllowSpmdShardingPropagationToOutput,
                                  {true});
  const bool was_partitioned = IsPartitioned(module);
  const int64_t count = DeviceCount(module);
  XL_ASSIGN_OR_RETURN(const std::vector<std::string> gathered,
                      PrepareForDevices(module, options.devices));
  options.use_saved_code &=
      was_partitioned == IsPartitioned(module) && count == DeviceCount(module);
  for (const std::string& line : gathered)
    absl::StrAppend(&devices.report_, "note: ", line, "\n");
  if (!options.save.empty()) return devices;
  XL_ASSIGN_OR_RETURN(devices.spread_, SpreadOf(module));
  for (const HloInstruction* parameter : module.entry()->parameters())
    devices.parameter_names_.push_back(parameter->name());

  const Network::Seconds timeout(
      options.timeout_seconds.value_or(Network::kDefaultTimeout.count()));
  if (!IsOneOfSeveralProcesses()) {
    devices.network_ = std::make_shared<Network>(timeout);
    return devices;
  }
  XL_ASSIGN_OR_RETURN(devices.network_, ConnectOverMpi({.timeout = timeout}));
  if (devices.network_->rank() != 0) {
    options.output = options.output_literals = options.report = "";
    options.is_quiet = true;
  }
  return devices;
}

absl::StatusOr<std::shared_ptr<const Executable>> RunnerDevices::OnWholeArrays(
    std::shared_ptr<const Executable> one) const {
  return spread_ ? OnAllDevices(std::move(one), *spread_, network_) : one;
}

UserSignature RunnerDevices::SignatureOf(const Executable& executable,
                                         UserSignature of_module) const {
  if (!spread_) return of_module;
  HloModule module("whole");
  HloComputation* entry = module.AddComputation("main");
  for (const Shape& shape : executable.parameter_shapes())
    entry->AddParameter(shape, parameter_names_[entry->parameter_count()]);
  entry->set_root(
      entry->AddInstruction(HloOpcode::kCustomCall, executable.result_shape()));
  return UserSignature(*entry);
}

}  // namespace xla_lite
