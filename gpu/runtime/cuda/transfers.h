#ifndef XLA_LITE_GPU_RUNTIME_CUDA_TRANSFERS_H_
#define XLA_LITE_GPU_RUNTIME_CUDA_TRANSFERS_H_

#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "gpu/runtime/cuda/libraries.h"
#include "gpu/runtime/device.h"

namespace xla_lite::gpu {

// Copies between the host and the device on a stream of their own, beside the
// kernels. Only pinned memory can be copied at the bus's speed, so a large copy
// goes in pieces through two pinned blocks: the host fills or empties one while
// the other is on the bus.
//
// For one thread at a time, with the device's context current.
class Transfers {
 public:
  static constexpr int64_t kPieceBytes = int64_t{2} << 20;

  explicit Transfers(const DriverLibrary& driver)
      : driver_(driver),
        stream_(driver.cuStreamDestroy),
        pinned_(driver.cuMemFreeHost),
        is_free_{Event(driver.cuEventDestroy), Event(driver.cuEventDestroy)} {}

  absl::Status Upload(const std::byte* from, DeviceSpan to);
  absl::Status Download(DeviceSpan from, std::byte* to);

 private:
  using Event = Owned<CUevent_st, CUresult>;

  // Calls `work`, and waits for the stream whatever comes of it.
  absl::Status Run(absl::FunctionRef<absl::Status()> work);
  std::byte* Block(int64_t piece) const {
    return static_cast<std::byte*>(pinned_.get()) + piece % 2 * kPieceBytes;
  }

  const DriverLibrary& driver_;
  Owned<CUstream_st, CUresult> stream_;
  Owned<void, CUresult> pinned_;
  Event is_free_[2];
};

}  // namespace xla_lite::gpu

#endif  // XLA_LITE_GPU_RUNTIME_CUDA_TRANSFERS_H_
