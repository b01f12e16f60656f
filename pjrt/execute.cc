#include "pjrt/execute.h"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "pjrt/array.h"
#include "pjrt/c_api.h"
#include "pjrt/client.h"
#include "pjrt/errors.h"
#include "pjrt/ffi_api.h"
#include "pjrt/ffi_runtime.h"
#include "pjrt/placement.h"
#include "pjrt/profiler.h"
#include "pjrt/program.h"
#include "xla_lite/ir/clone.h"
#include "xla_lite/ir/shape.h"
#include "xla_lite/ir/shape_inference/require.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/device.h"
#include "xla_lite/runtime/event.h"
#include "xla_lite/runtime/executable.h"
#include "xla_lite/runtime/profile.h"

namespace xla_lite::pjrt {
namespace {

// What one device is to run on.
struct Job {
  DeviceHandle* device;
  LogicalId place;
  std::vector<Buffer> arguments;
  std::vector<Event> after;
  Device::Launch launch;
};

// What all devices of a call share.
struct Call {
  CompiledProgram& program;
  std::shared_ptr<const Executable> executable;
  const ExecuteContext* from_caller;
  bool is_traced;
  int64_t run_id;
  std::shared_ptr<Network::Run> run;  // Null on one device.
};

absl::StatusOr<std::shared_ptr<const Executable>> ForProfile(
    CompiledProgram& program) {
  const std::lock_guard lock(program.mutex);
  if (program.for_profile == nullptr) {
    XL_ASSIGN_OR_RETURN(
        program.for_profile,
        program.service().Compile(CloneModule(*program.module),
                                  {.profile = true, .quick_compile = true}));
  }
  return program.for_profile;
}

absl::Status TakeArguments(const CompiledProgram& program,
                           absl::Span<Array* const> given, Job& job) {
  job.arguments.reserve(given.size());
  for (size_t i = 0; i < given.size(); ++i) {
    const Shape& wanted = program.parameters[i].shape;
    if (wanted.IsToken()) {
      job.after.push_back(given[i]->ready);
      continue;
    }
    XL_REQUIRE(given[i]->shape == wanted, "argument ", i, " must be ",
               wanted.ToString(), ", but is ", given[i]->shape.ToString());
    XL_ASSIGN_OR_RETURN(job.arguments.emplace_back(), given[i]->Share());
  }
  return absl::OkStatus();
}

absl::Status Start(const Call& call, Job& job, Device& queue,
                   Device::RunOn where) {
  // What the run points to, if it needs anything.
  struct Extras {
    ExecuteContext context;
    Profile profile;
  };
  std::shared_ptr<Extras> extras;
  RunContext context = {static_cast<uint32_t>(job.place.replica),
                        static_cast<uint32_t>(job.place.partition)};
  if (call.program.calls_out || call.is_traced) {
    extras = std::make_shared<Extras>(
        call.from_caller != nullptr ? *call.from_caller : ExecuteContext());
    extras->context.device = job.device->local_id;
    extras->context.run_id = call.run_id;
    context.user_data = &extras->context;
    context.profile = call.is_traced ? &extras->profile : nullptr;
  }
  const int64_t number = job.place.replica * call.program.placement.partitions +
                         job.place.partition;
  if (call.run != nullptr)
    context.communicator = &call.run->communicator(number);
  absl::StatusOr<Device::Launch> launch =
      queue.Run(call.executable, std::move(job.arguments), context,
                std::move(job.after), where);
  if (call.run != nullptr) {
    (launch.ok() ? launch->done : Event(launch.status()))
        .OnFinish([run = call.run, number](const absl::Status& status) {
          run->End(number, status);
        });
  }
  XL_ASSIGN_OR_RETURN(job.launch, std::move(launch));
  if (extras != nullptr) {
    job.launch.done.OnFinish(
        [extras, is_traced = call.is_traced,
         name = call.program.module->name()](const absl::Status&) {
          if (is_traced) Trace(name, extras->context.device, extras->profile);
        });
  }
  return absl::OkStatus();
}

// A device may wait for the others, so each needs a thread. Those of a run that
// called us are taken, so then they get new ones.
absl::Status StartTogether(Call& call, absl::Span<Job> jobs) {
  Client& client = *call.program.client;
  std::vector<int> ranks;
  for (const DeviceHandle* device : call.program.placement.devices)
    ranks.push_back(device->process);
  std::deque<Device> spare(Device::IsWithinRun() ? jobs.size() : 0);
  std::unique_lock lock(client.launch_mutex, std::defer_lock);
  if (spare.empty()) lock.lock();
  call.run = client.network->StartRun(std::move(ranks));
  absl::Status status;
  for (size_t i = 0; i < jobs.size(); ++i)
    status.Update(Start(call, jobs[i],
                        spare.empty() ? jobs[i].device->queue : spare[i],
                        Device::RunOn::kOwnThread));
  return status;
}

}  // namespace

absl::Status Execute(ExecuteArgs& args) {
  CompiledProgram& program = *args.self->program;
  const Placement& placement = program.placement;
  XL_REQUIRE(!args.self->is_deleted, "the executable has been deleted");
  XL_REQUIRE(args.argument_count == program.parameters.size(),
             "Execution supplied ", args.argument_count,
             " buffers but compiled program expected ",
             program.parameters.size(), " buffers");
  absl::InlinedVector<Job, 1> jobs;
  if (args.device != nullptr) {
    XL_REQUIRE(placement.devices.size() <= 1,
               "a program for several devices must be run on all of this "
               "process's at once");
    jobs.push_back({args.device});
  } else {
    for (size_t i = 0; i < placement.addressable.size(); ++i)
      jobs.push_back({placement.addressable[i], placement.logical_ids[i]});
  }
  XL_REQUIRE(args.device_count == jobs.size() &&
                 (args.device != nullptr || !placement.devices.empty()),
             "expected arguments for ", jobs.size(),
             " devices, and for a portable executable its device");
  if (jobs.empty()) return absl::OkStatus();
  const ExecuteOptions& options = *args.options;
  for (size_t d = 0; d < jobs.size() && args.argument_count > 0; ++d)
    XL_RETURN_IF_ERROR(TakeArguments(
        program, {args.arguments[d], args.argument_count}, jobs[d]));
  for (size_t i = 0; i < args.argument_count; ++i) {
    if (!program.parameters[i].is_donated ||
        std::ranges::count(*options.kept_arguments, static_cast<int64_t>(i)) >
            0)
      continue;
    for (size_t d = 0; d < jobs.size(); ++d) args.arguments[d][i]->Delete();
  }

  static std::atomic<int64_t> runs = 0;
  Call call = {program, program.executable,
               Has(options, options.context) ? options.context : nullptr,
               IsTracing() && program.client->platform == Platform::kCpu,
               program.calls_out ? ++runs : 0};
  if (call.is_traced) {
    XL_ASSIGN_OR_RETURN(call.executable, ForProfile(program));
  }
  // Python's callbacks come in the context. On one device they expect the state
  // of the thread that called.
  const bool is_synchronous = call.from_caller != nullptr &&
                              !call.from_caller->data.empty() &&
                              program.calls_out;
  XL_RETURN_IF_ERROR(placement.devices.size() > 1
                         ? StartTogether(call, absl::MakeSpan(jobs))
                         : Start(call, jobs[0], jobs[0].device->queue,
                                 is_synchronous ? Device::RunOn::kCaller
                                                : Device::RunOn::kEither));
  if (is_synchronous) {
    absl::Status status;
    for (const Job& job : jobs) status.Update(job.launch.done.Wait());
    XL_RETURN_IF_ERROR(status);
  }

  for (size_t d = 0; d < jobs.size(); ++d) {
    Device::Launch& launch = jobs[d].launch;
    auto next = launch.results.begin();
    for (size_t i = 0; i < program.results.size(); ++i) {
      const Port& port = program.results[i];
      args.results[d][i] = new Array(
          port.shape, jobs[d].device->memories[port.memory_kind],
          port.shape.IsToken() ? Buffer() : std::move(*next++), launch.done);
    }
    if (args.done != nullptr) args.done[d] = new EventHandle{launch.done};
  }
  return absl::OkStatus();
}

}  // namespace xla_lite::pjrt
