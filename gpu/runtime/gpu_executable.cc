#include "gpu/runtime/gpu_executable.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "gpu/runtime/check_program.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/issuer.h"
#include "gpu/runtime/memory_pool.h"
#include "gpu/runtime/program.h"
#include "xla_lite/ir/literal.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/executable.h"
#include "xla_lite/runtime/host.h"
#include "xla_lite/runtime/rng_sequence.h"

namespace xla_lite::gpu {
namespace {

// A loop that does not donate goes back and forth between a few.
constexpr size_t kMaxSetsOfGraphs = 4;

}  // namespace

GpuExecutable::GpuExecutable(Program program,
                             std::shared_ptr<MemoryPool> memory)
    : Executable(program.parameter_shapes, program.result_shape,
                 program.donated_buffers, memory),
      loaded_{std::move(program), memory},
      constants_(*memory) {}

absl::StatusOr<std::unique_ptr<GpuExecutable>> GpuExecutable::Create(
    Program program, std::shared_ptr<Device> device, const Host* host) {
  if (program.compute_capability > device->compute_capability()) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the program was compiled for sm_", program.compute_capability,
        ", but ", device->name(), " is sm_", device->compute_capability()));
  }
  XL_RETURN_IF_ERROR(CheckProgram(program));
  std::unique_ptr<GpuExecutable> executable(
      new GpuExecutable(std::move(program), MemoryPool::Of(std::move(device))));
  XL_RETURN_IF_ERROR(executable->Load(host));
  return executable;
}

absl::StatusOr<std::unique_ptr<Executable>> Load(Program program,
                                                 std::shared_ptr<Device> device,
                                                 const Host& host) {
  const bool takes_rng_counter = program.takes_rng_counter;
  XL_ASSIGN_OR_RETURN(
      std::unique_ptr<Executable> executable,
      GpuExecutable::Create(std::move(program), std::move(device), &host));
  if (takes_rng_counter)
    return WithRngCounter(std::move(executable), host.rng_seed);
  return executable;
}

absl::Status GpuExecutable::Load(const Host* host) {
  Program& program = loaded_.program;
  ForEachCommand(program.commands, [&](const Command& command) {
    if (const auto* call = std::get_if<Call>(&command.action))
      loaded_.targets[call->target];
  });
  for (auto& [name, target] : loaded_.targets) {
    target.takes_device_memory =
        host != nullptr && host->gpu_custom_calls.contains(name);
    const std::optional<CustomCallTarget> found =
        target.takes_device_memory ? host->gpu_custom_calls.at(name)
        : host != nullptr          ? host->FindCustomCall(name)
                                   : std::nullopt;
    if (!found)
      return absl::UnimplementedError(
          absl::StrCat("the custom call \"", name, "\" has no target"));
    target.function = *found;
  }
  for (const Literal& constant : std::exchange(program.constants, {})) {
    XL_ASSIGN_OR_RETURN(const DeviceSpan span,
                        constants_.Add(constant.size_bytes()));
    XL_RETURN_IF_ERROR(
        memory()->Upload(constant.data(), AddressOf(span), span.size));
    constant_addresses_.push_back(span.address);
  }
  for (Module& module : program.modules) {
    XL_ASSIGN_OR_RETURN(loaded_.modules.emplace_back(),
                        loaded_.memory->device().Load(module));
    module = {.kernels = std::move(module.kernels)};
  }
  return absl::OkStatus();
}

std::vector<KernelReport> GpuExecutable::kernel_reports() const {
  const std::lock_guard lock(mutex_);
  std::vector<KernelReport> reports;
  for (size_t i = 0; i < loaded_.modules.size(); ++i) {
    int64_t index = 0;
    for (const KernelInfo& kernel : loaded_.program.modules[i].kernels) {
      const MemoryTraffic traffic = loaded_.modules[i]->traffic(index++);
      reports.push_back({kernel.name, kernel.registers, kernel.spill_bytes,
                         traffic.bytes_requested, traffic.bytes_transferred});
    }
  }
  return reports;
}

Graphs& GpuExecutable::GraphsFor(const Addresses& addresses) const {
  const auto known = std::ranges::find(graphs_, addresses,
                                       &std::pair<Addresses, Graphs>::first);
  if (known != graphs_.end()) {
    graphs_.splice(graphs_.begin(), graphs_, known);
  } else {
    graphs_.emplace_front(addresses, Graphs());
  }
  while (graphs_.size() > kMaxSetsOfGraphs && running_ == 1) graphs_.pop_back();
  return graphs_.front().second;
}

absl::Status GpuExecutable::RunOnDevice(absl::Span<const void* const> arguments,
                                        absl::Span<void* const> results,
                                        const RunContext& context,
                                        CommandTimes* times) const {
  if (context.replica != 0 || context.partition != 0)
    return absl::UnimplementedError("a GPU runs only replica 0 of partition 0");
  Device& device = loaded_.memory->device();
  const std::lock_guard lock(mutex_);
  ++running_;
  const absl::Cleanup done = [&] { --running_; };
  Leases leases(*memory());
  const auto issue = [&]() -> absl::Status {
    XL_ASSIGN_OR_RETURN(const DeviceSpan arena, leases.Add(temp_bytes()));
    Addresses addresses = {{{arena.address}, {}, {}, constant_addresses_}};
    auto& [of_arena, of_arguments, of_results, of_constants] = addresses;
    for (const void* argument : arguments)
      of_arguments.push_back(SpanAt(argument, 0).address);
    for (const void* result : results)
      of_results.push_back(SpanAt(result, 0).address);
    for (const auto& [argument, result] : donated_buffers()) {
      const DeviceSpan from =
          SpanAt(arguments[argument], argument_bytes(argument));
      DeviceSpan to = SpanAt(results[result], from.size);
      if (from.size == 0 ||
          (from.address == to.address) == loaded_.program.updates_in_place)
        continue;
      if (!loaded_.program.updates_in_place) {
        XL_ASSIGN_OR_RETURN(to, leases.Add(from.size));
      }
      memory()->counters().bytes_copied_for_donation += from.size;
      XL_RETURN_IF_ERROR(device.CopyOnDevice(from, to));
      of_arguments[argument] = to.address;
    }
    return IssueCommands(loaded_, addresses, context, GraphsFor(addresses),
                         times);
  };
  // Even after an error, no work may outlive the leases.
  absl::Status status = issue();
  status.Update(device.Synchronize());
  return status;
}

absl::Status GpuExecutable::Execute(absl::Span<const void* const> arguments,
                                    absl::Span<void* const> results,
                                    const RunContext& context) const {
  Leases leases(*memory());
  std::vector<const void*> inputs;
  std::vector<void*> outputs(results.size());
  for (int64_t i = 0; i < std::ssize(arguments); ++i) {
    XL_ASSIGN_OR_RETURN(const DeviceSpan span, leases.Add(argument_bytes(i)));
    XL_RETURN_IF_ERROR(
        memory()->Upload(arguments[i], AddressOf(span), span.size));
    inputs.push_back(AddressOf(span));
  }
  for (const auto& [argument, result] : donated_buffers()) {
    if (loaded_.program.updates_in_place)
      outputs[result] = const_cast<void*>(inputs[argument]);
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i] != nullptr) continue;
    XL_ASSIGN_OR_RETURN(const DeviceSpan span,
                        leases.Add(result_arrays()[i].ByteSize()));
    outputs[i] = AddressOf(span);
  }
  XL_RETURN_IF_ERROR(RunOnDevice(inputs, outputs, context));
  for (size_t i = 0; i < outputs.size(); ++i)
    XL_RETURN_IF_ERROR(memory()->Download(static_cast<std::byte*>(outputs[i]),
                                          results[i],
                                          result_arrays()[i].ByteSize()));
  return absl::OkStatus();
}

}  // namespace xla_lite::gpu
