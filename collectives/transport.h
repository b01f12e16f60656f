#ifndef XLA_LITE_COLLECTIVES_TRANSPORT_H_
#define XLA_LITE_COLLECTIVES_TRANSPORT_H_

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/host_memory.h"

namespace xla_lite {

// Bytes that nobody changes once they are on their way.
struct Packet {
  static absl::StatusOr<std::shared_ptr<Packet>> Allocate(int64_t bytes) {
    XL_ASSIGN_OR_RETURN(HostMemory memory,
                        HostMemory::Lease(bytes, HostMemory::Use::kArray,
                                          /*may_start_thread=*/true));
    return std::make_shared<Packet>(std::move(memory), bytes);
  }

  HostMemory memory;
  int64_t bytes;
};

// Carries packets between the processes of a Network, which calls it from one
// thread at a time. No call waits for another process.
class Transport {
 public:
  static constexpr int64_t kMaxPacketBytes = INT32_MAX;

  struct Arrival {
    int from;
    int tag;
    std::shared_ptr<const Packet> packet;  // Null if `from` is out of reach.
  };

  virtual ~Transport() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;

  // `tag` is below kMaxDevices. Packets to one process arrive in order.
  virtual void Post(int to, int tag, std::shared_ptr<const Packet> packet) = 0;
  // Moves all along, and gives what has arrived.
  virtual std::vector<Arrival> Poll() = 0;
  virtual bool is_sending() const = 0;

  // The last call. `is_together` says whether all processes are making it.
  virtual void Close(bool is_together) = 0;
};

}  // namespace xla_lite

#endif  // XLA_LITE_COLLECTIVES_TRANSPORT_H_
