#ifndef XLA_LITE_GPU_RUNTIME_ISSUER_H_
#define XLA_LITE_GPU_RUNTIME_ISSUER_H_

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/memory_pool.h"
#include "gpu/runtime/program.h"
#include "xla_lite/runtime/custom_call.h"

namespace xla_lite::gpu {

// A program's code on a device.
struct LoadedProgram {
  struct Target {
    CustomCallTarget function;
    bool takes_device_memory;
  };

  Program program;  // Without its constants and code.
  std::shared_ptr<MemoryPool> memory;
  std::vector<std::unique_ptr<LoadedModule>> modules;
  std::map<std::string, Target> targets;
};

// Where the buffers of one run are, by Slice::Kind.
using Addresses = std::array<std::vector<uint64_t>, 4>;

// The graphs for one set of addresses, by their first commands. One is null if
// its commands have been issued once.
using Graphs = std::map<const Command*, std::unique_ptr<Graph>>;

// Milliseconds on the device, by the name of the kernel or library call.
using CommandTimes = std::map<std::string, double>;

// Issues the commands of one run, and does not wait for the last.
//
// A stretch of commands that does not need the host becomes a graph when it is
// issued for the second time. By then the libraries have loaded what they need,
// which they could not do while it is recorded.
//
// With `times`, each command is timed on its own instead.
absl::Status IssueCommands(const LoadedProgram& loaded,
                           const Addresses& addresses,
                           const RunContext& context, Graphs& graphs,
                           CommandTimes* times = nullptr);

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_ISSUER_H_
