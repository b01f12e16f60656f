#ifndef XLA_LITE_SERVICE_DEVICES_H_
#define XLA_LITE_SERVICE_DEVICES_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "collectives/network.h"
#include "xla_lite/ir/module.h"
#include "xla_lite/passes/spmd/spread.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite {

// Runs a module on several devices.
//
//   XL_RETURN_IF_ERROR(PrepareForDevices(*module, {.partitions = 4}).status());
//   XL_ASSIGN_OR_RETURN(const Spread spread, SpreadOf(*module));
//   XL_ASSIGN_OR_RETURN(auto one, service.Compile(std::move(module)));
//   XL_ASSIGN_OR_RETURN(auto all, OnAllDevices(one, spread));
//   XL_ASSIGN_OR_RETURN(Literal result, all->Run({x, y}));
//
// `one` is what each device runs, on its own shards. To keep those between
// runs, run it yourself, with a RunContext that has the device's numbers and a
// Communicator. Saving it keeps the module as it was prepared, so SpreadOf
// works on what LoadModule reads from the file.

struct DeviceOptions {
  // 0 keeps the module's own count.
  int64_t replicas = 0;
  int64_t partitions = 0;
  // Whether the module is written for whole arrays, and is to be divided by its
  // shardings. By default it is, unless it has collectives and no `shard_map`.
  std::optional<bool> partition;
};

// Sets the counts, and partitions the module. Gives a line for each place where
// an operand is gathered because its operation cannot be divided that way.
absl::StatusOr<std::vector<std::string>> PrepareForDevices(
    HloModule& module, const DeviceOptions& options = {});

// Whether one device cannot run the module as it is.
bool NeedsSeveralDevices(const HloModule& module);

// An executable on whole arrays. Each run cuts them up, runs `one` on a thread
// for each device, and puts the results together. Where devices have arrays of
// their own, as replicas do, each array has a first dimension over those.
//
// The devices are dealt in equal blocks to the network's processes. Each is
// given all of the arguments, and gets all of the results.
absl::StatusOr<std::shared_ptr<const Executable>> OnAllDevices(
    std::shared_ptr<const Executable> one, Spread spread,
    std::shared_ptr<Network> network = std::make_shared<Network>());

}  // namespace xla_lite

#endif  // XLA_LITE_SERVICE_DEVICES_H_
