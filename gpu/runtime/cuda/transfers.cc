#include "gpu/runtime/cuda/transfers.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "gpu/runtime/cuda/libraries.h"
#include "gpu/runtime/device.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {

absl::Status Transfers::Run(absl::FunctionRef<absl::Status()> work) {
  if (stream_.get() == nullptr)
    XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuStreamCreate, stream_.out(),
                                     CU_STREAM_NON_BLOCKING));
  if (pinned_.get() == nullptr)
    XL_RETURN_IF_ERROR(
        XLA_LITE_CALL(driver_, cuMemAllocHost, pinned_.out(), 2 * kPieceBytes));
  for (Event& event : is_free_) {
    if (event.get() == nullptr)
      XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuEventCreate, event.out(),
                                       CU_EVENT_DISABLE_TIMING));
  }
  absl::Status status = work();
  status.Update(XLA_LITE_CALL(driver_, cuStreamSynchronize, stream_.get()));
  return status;
}

absl::Status Transfers::Upload(const std::byte* from, DeviceSpan to) {
  return Run([&] {
    for (int64_t piece = 0, start = 0; start < to.size;
         ++piece, start += kPieceBytes) {
      const int64_t bytes = std::min(kPieceBytes, to.size - start);
      if (piece >= 2)
        XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuEventSynchronize,
                                         is_free_[piece % 2].get()));
      std::copy_n(from + start, bytes, Block(piece));
      XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuMemcpyHtoDAsync,
                                       to.address + start, Block(piece), bytes,
                                       stream_.get()));
      XL_RETURN_IF_ERROR(XLA_LITE_CALL(
          driver_, cuEventRecord, is_free_[piece % 2].get(), stream_.get()));
    }
    return absl::OkStatus();
  });
}

absl::Status Transfers::Download(DeviceSpan from, std::byte* to) {
  const auto bytes = [&](int64_t piece) {
    return std::min(kPieceBytes, from.size - piece * kPieceBytes);
  };
  return Run([&] {
    for (int64_t piece = 0; bytes(piece - 1) > 0; ++piece) {
      if (bytes(piece) > 0) {
        XL_RETURN_IF_ERROR(XLA_LITE_CALL(
            driver_, cuMemcpyDtoHAsync, Block(piece),
            from.address + piece * kPieceBytes, bytes(piece), stream_.get()));
        XL_RETURN_IF_ERROR(XLA_LITE_CALL(
            driver_, cuEventRecord, is_free_[piece % 2].get(), stream_.get()));
      }
      if (piece == 0) continue;
      XL_RETURN_IF_ERROR(XLA_LITE_CALL(driver_, cuEventSynchronize,
                                       is_free_[(piece - 1) % 2].get()));
      std::copy_n(Block(piece - 1), bytes(piece - 1),
                  to + (piece - 1) * kPieceBytes);
    }
    return absl::OkStatus();
  });
}

}  // namespace xla_lite::gpu
