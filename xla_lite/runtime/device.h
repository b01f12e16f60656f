#ifndef XLA_LITE_RUNTIME_DEVICE_H_
#define XLA_LITE_RUNTIME_DEVICE_H_

#include <atomic>
#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/runtime/buffer.h"
#include "xla_lite/runtime/custom_call.h"
#include "xla_lite/runtime/event.h"
#include "xla_lite/runtime/executable.h"

namespace xla_lite {

// Runs executables on buffers, in the order in which it is given them, without
// making the caller wait.
//
//   Device device;
//   XL_ASSIGN_OR_RETURN(Buffer state, Buffer::CopyOf(initial));
//   for (int i = 0; i < 1000; ++i) {
//     std::vector<Buffer> arguments;
//     arguments.push_back(std::move(state));  // Donates it.
//     XL_ASSIGN_OR_RETURN(Device::Launch launch, device.Run(step,
//     std::move(arguments))); state = std::move(launch.results[0]);
//   }
//   return state.ToLiteral();  // Waits, and gives the first error.
//
// A short run happens at once on the caller's thread, if nothing is ahead of
// it. The others wait for a thread that the device starts when it first needs
// one. Any thread may use a device, and a buffer may go from one device to
// another. Results are in the executable's memory(), and an argument that is
// elsewhere is copied there for the run.
class Device {
 public:
  struct Launch {
    std::vector<Buffer> results;  // One for each array of the result.
    Event done;                   // It is also each result's ready().
  };

  // kCaller runs at once, ahead of what waits, for custom calls that need the
  // state of the caller's thread. kOwnThread is for a run that waits for
  // others, which the caller has yet to start.
  enum class RunOn : uint8_t { kEither, kCaller, kOwnThread };

  // More runs than this do not wait in line. Their callers wait instead.
  static constexpr int kMaxWaitingRuns = 32;

  Device();
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  // Waits for the runs that it has been given.
  ~Device();

  // `arguments` has one buffer for each array of the parameters. Only a wrong
  // count or shape is an error here. All else travels with `done`, as does the
  // error of an argument or of an event in `after`, which the run waits for.
  // Whatever `context` points to must live until `done`.
  //
  // A custom call may run other executables. They do not wait in line.
  absl::StatusOr<Launch> Run(std::shared_ptr<const Executable> executable,
                             std::vector<Buffer> arguments,
                             const RunContext& context = {},
                             std::vector<Event> after = {},
                             RunOn where = RunOn::kEither);

  // Whether a run called this, so that its device cannot start another.
  static bool IsWithinRun();

  // Whether every run so far has ended.
  bool is_idle();

 private:
  class Queue;
  struct Work;

  Queue& CurrentQueue();
  static absl::Status Perform(Work& work);

  std::atomic<Queue*> queue_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_DEVICE_H_
