#ifndef XLA_LITE_RUNTIME_HOST_MEMORY_H_
#define XLA_LITE_RUNTIME_HOST_MEMORY_H_

#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/status/statusor.h"

namespace xla_lite {

// A lease of memory, aligned to 64 bytes and with any contents.
//
// Touching fresh pages costs more than most kernels do. So large blocks go back
// to a pool that the whole process shares, and from there to the system once
// they have been idle for a second.
class HostMemory {
 public:
  enum class Use : uint8_t {
    kArray,      // It may be kept for long, so its block must fit closely.
    kWorkspace,  // It ends with the run, so any larger block will do.
  };

  // Smaller blocks come from malloc.
  static constexpr int64_t kMinPooledBytes = int64_t{32} << 10;

  // Unless `may_start_thread`, the block is not timed once it is idle, and goes
  // back to the system only when a later lease ends.
  static absl::StatusOr<HostMemory> Lease(int64_t bytes, Use use,
                                          bool may_start_thread);

  // Gives the system one idle block that such a workspace would have taken.
  static void Forget(int64_t workspace_bytes);

  static int64_t IdleBytes();

  HostMemory() = default;
  HostMemory(HostMemory&& other) noexcept { *this = std::move(other); }
  HostMemory& operator=(HostMemory&& other) noexcept;
  ~HostMemory() {
    if (data_ != nullptr) Return();
  }

  std::byte* data() const { return data_; }

 private:
  void Return();

  std::byte* data_ = nullptr;
  int64_t mapped_bytes_ = 0;  // 0 if it is from malloc.
  bool may_start_thread_ = false;
};

}  // namespace xla_lite

#endif  // XLA_LITE_RUNTIME_HOST_MEMORY_H_
