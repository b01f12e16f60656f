#ifndef XLA_LITE_COLLECTIVES_NETWORK_H_
#define XLA_LITE_COLLECTIVES_NETWORK_H_

#include <chrono>
#include <cstdint>
#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "xla_lite/runtime/communicator.h"

namespace xla_lite {

class Transport;

// The devices that can run programs together: those of this process, which
// share memory, and with ConnectOverMpi (mpi.h) those of others.
//
//   const auto network = std::make_shared<Network>();
//   const auto run = network->StartRun({0, 0});  // Two devices of process 0.
//   // On a thread for each device:
//   run->End(device, executable->RunOnBuffers(in, out,
//       {.partition = device, .communicator = &run->communicator(device)}));
//
// A device that waits for another fails as soon as any device of the run has
// failed, the other has ended, or a message of another program comes. Otherwise
// it waits for as long as the timeout. Any thread may use a network.
class Network {
 public:
  using Seconds = std::chrono::duration<double>;
  static constexpr Seconds kDefaultTimeout{600};

  // One run of one program. Keep it until its devices have ended.
  class Run {
   public:
    virtual ~Run() = default;
    // For a device of this process.
    virtual Communicator& communicator(int64_t device) = 0;
    // Must be called once for each of those, whether it ran or not.
    virtual void End(int64_t device, const absl::Status& status) = 0;
  };

  explicit Network(Seconds timeout = kDefaultTimeout);
  // Internal.
  Network(std::unique_ptr<Transport> transport, Seconds timeout);
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  ~Network();

  // The number of this process, and how many there are.
  int rank() const;
  int size() const;

  // `ranks` has the process of each device. Processes must start the runs that
  // they share in the same order.
  std::shared_ptr<Run> StartRun(std::vector<int> ranks);

  // Tells the other processes that this one is done, and waits until each has
  // said the same or has been silent for the timeout. The destructor does too.
  void Close();

 private:
  class State;
  class RunOfState;

  std::shared_ptr<State> state_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_COLLECTIVES_NETWORK_H_
