#ifndef XLA_LITE_RUNTIME_DEVICE_MEMORY_H_
#define XLA_LITE_RUNTIME_DEVICE_MEMORY_H_

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace xla_lite {

// What has happened on an accelerator so far.
struct DeviceCounters {
  std::atomic<int64_t> bytes_to_device = 0;
  std::atomic<int64_t> bytes_to_host = 0;
  // Of arrays that were not donated, though the program overwrites them.
  std::atomic<int64_t> bytes_copied_for_donation = 0;
  // Requests to the driver. The others are served from blocks that are idle.
  std::atomic<int64_t> allocations = 0;
  std::atomic<int64_t> bytes_in_use = 0;
  // Kernels, copies and fills, within graphs too.
  std::atomic<int64_t> launches = 0;
  std::atomic<int64_t> graph_launches = 0;
  // Calls of cuBLAS, and the sizes of their operands and results.
  std::atomic<int64_t> library_calls = 0;
  std::atomic<int64_t> library_bytes = 0;
};

// The memory of an accelerator, whose addresses the host must not follow. Any
// thread may use it. Not for other projects to derive from.
class DeviceMemory {
 public:
  virtual ~DeviceMemory() = default;

  // Null for no bytes. Give back only what no work uses any more.
  virtual absl::StatusOr<std::byte*> Lease(int64_t bytes) = 0;
  virtual void GiveBack(std::byte* address, int64_t bytes) = 0;

  // These wait for nothing but themselves.
  virtual absl::Status Upload(const void* from, std::byte* to,
                              int64_t bytes) = 0;
  virtual absl::Status Download(const std::byte* from, void* to,
                                int64_t bytes) = 0;
  virtual absl::Status Copy(const std::byte* from, std::byte* to,
                            int64_t bytes) = 0;

  DeviceCounters& counters() { return counters_; }

 private:
  DeviceCounters counters_;
};

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_DEVICE_MEMORY_H_
