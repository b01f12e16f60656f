#ifndef XLA_LITE_GPU_RUNTIME_MEMORY_POOL_H_
#define XLA_LITE_GPU_RUNTIME_MEMORY_POOL_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/program.h"
#include "xla_lite/ir/status_macros.h"
#include "xla_lite/runtime/device_memory.h"

namespace xla_lite::gpu {

// A device's memory, with blocks kept for reuse, since the driver's own calls
// wait for all work. Idle blocks go back to the driver when it has none left,
// and when they are more than was ever in use at once.
//
// The same requests get the same addresses again, which lets graphs be reused.
class MemoryPool final : public DeviceMemory {
 public:
  // The one that the device has, for as long as anything refers to it.
  static std::shared_ptr<MemoryPool> Of(std::shared_ptr<Device> device);

  explicit MemoryPool(std::shared_ptr<Device> device)
      : device_(std::move(device)) {}
  ~MemoryPool() override { FreeIdle(); }

  Device& device() const { return *device_; }

  absl::StatusOr<std::byte*> Lease(int64_t bytes) override;
  void GiveBack(std::byte* address, int64_t bytes) override;
  absl::Status Upload(const void* from, std::byte* to, int64_t bytes) override;
  absl::Status Download(const std::byte* from, void* to,
                        int64_t bytes) override;
  absl::Status Copy(const std::byte* from, std::byte* to,
                    int64_t bytes) override;

 private:
  // Gives whether there were any.
  bool FreeIdle();

  const std::shared_ptr<Device> device_;
  std::mutex mutex_;
  std::set<std::pair<int64_t, uint64_t>> idle_;  // By size, then by address.
  int64_t idle_bytes_ = 0;
  int64_t peak_bytes_ = 0;
};

inline DeviceSpan SpanAt(const void* address, int64_t bytes) {
  return {reinterpret_cast<uint64_t>(address), bytes};
}
inline std::byte* AddressOf(DeviceSpan span) {
  return reinterpret_cast<std::byte*>(span.address);
}

// Blocks that go back together.
class Leases {
 public:
  explicit Leases(DeviceMemory& memory) : memory_(memory) {}
  Leases(const Leases&) = delete;
  Leases& operator=(const Leases&) = delete;
  ~Leases() {
    for (const DeviceSpan& span : spans_)
      memory_.GiveBack(AddressOf(span), span.size);
  }

  absl::StatusOr<DeviceSpan> Add(int64_t bytes) {
    XL_ASSIGN_OR_RETURN(const std::byte* address, memory_.Lease(bytes));
    return spans_.emplace_back(SpanAt(address, bytes));
  }

 private:
  DeviceMemory& memory_;
  std::vector<DeviceSpan> spans_;
};

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_MEMORY_POOL_H_
