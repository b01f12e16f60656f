#ifndef XLA_LITE_RUNTIME_COMMUNICATOR_H_
#define XLA_LITE_RUNTIME_COMMUNICATOR_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "absl/status/status.h"
#include "absl/types/span.h"

namespace xla_lite {

// How one device of a run reaches the others. Every collective is compiled to
// these two calls, with its arithmetic in ordinary kernels between them.
// //collectives has the implementations, and you may supply your own.
//
// Partition p of replica r is device `r * num_partitions + p`. A device may
// send to itself.
class Communicator {
 public:
  // A message is for the Receive with the same `program` and `operation`. Those
  // of one label from one device arrive in order.
  struct Label {
    uint64_t program = 0;  // A hash of the module.
    int64_t operation = 0;
    std::string_view description;  // For errors.
  };

  virtual ~Communicator() = default;

  // Sends the concatenation of `pieces` to each of `devices`. It must not wait
  // for them to receive it, nor read the pieces once it has returned.
  virtual absl::Status Send(
      absl::Span<const int32_t> devices, const Label& label,
      absl::Span<const absl::Span<const std::byte>> pieces) = 0;

  // Waits for the next message from `device`, which fills `pieces` exactly.
  virtual absl::Status Receive(
      int32_t device, const Label& label,
      absl::Span<const absl::Span<std::byte>> pieces) = 0;
};

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_COMMUNICATOR_H_
