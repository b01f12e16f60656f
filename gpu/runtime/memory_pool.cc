#include "gpu/runtime/memory_pool.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "gpu/runtime/device.h"
#include "gpu/runtime/program.h"
#include "xla_lite/ir/dimensions.h"
#include "xla_lite/ir/status_macros.h"

namespace xla_lite::gpu {
namespace {

// There are eight sizes to each power of two, so an eighth at most is wasted.
int64_t BlockSize(int64_t bytes) {
  return RoundUp(
      bytes, std::max(kAllocationAlignment, static_cast<int64_t>(std::bit_floor(
                                                static_cast<uint64_t>(bytes))) /
                                                8));
}

}  // namespace

std::shared_ptr<MemoryPool> MemoryPool::Of(std::shared_ptr<Device> device) {
  const std::lock_guard lock(device->pool_mutex_);
  std::shared_ptr<MemoryPool> pool = device->pool_.lock();
  if (pool == nullptr)
    device->pool_ = pool = std::make_shared<MemoryPool>(device);
  return pool;
}

absl::StatusOr<std::byte*> MemoryPool::Lease(int64_t bytes) {
  if (bytes == 0) return nullptr;
  if (bytes < 0 || bytes > INT64_MAX / 4)
    return absl::ResourceExhaustedError(
        absl::StrCat("cannot allocate ", bytes, " bytes on ", device_->name()));
  const int64_t size = BlockSize(bytes);
  std::unique_lock lock(mutex_);
  absl::StatusOr<DeviceSpan> block;
  if (const auto found = idle_.lower_bound({size, 0});
      found != idle_.end() && found->first == size) {
    block = DeviceSpan{idle_.extract(found).value().second, size};
    idle_bytes_ -= size;
  } else {
    const bool has_too_much = idle_bytes_ > peak_bytes_;
    lock.unlock();
    if (has_too_much) FreeIdle();
    block = device_->Allocate(size);
    if (absl::IsResourceExhausted(block.status()) && FreeIdle())
      block = device_->Allocate(size);
    XL_RETURN_IF_ERROR(block.status());
    ++counters().allocations;
    lock.lock();
  }
  peak_bytes_ = std::max(peak_bytes_, counters().bytes_in_use += size);
  return AddressOf(*block);
}

void MemoryPool::GiveBack(std::byte* address, int64_t bytes) {
  if (address == nullptr) return;
  const DeviceSpan block = SpanAt(address, BlockSize(bytes));
  const std::lock_guard lock(mutex_);
  idle_.emplace(block.size, block.address);
  idle_bytes_ += block.size;
  counters().bytes_in_use -= block.size;
}

bool MemoryPool::FreeIdle() {
  std::unique_lock lock(mutex_);
  const auto blocks = std::exchange(idle_, {});
  idle_bytes_ = 0;
  lock.unlock();
  // A device that fails here has failed a run, which said so.
  for (const auto& [size, address] : blocks)
    device_->Free({address, size}).IgnoreError();
  return !blocks.empty();
}

absl::Status MemoryPool::Upload(const void* from, std::byte* to,
                                int64_t bytes) {
  counters().bytes_to_device += bytes;
  return bytes == 0 ? absl::OkStatus()
                    : device_->Upload(from, SpanAt(to, bytes));
}

absl::Status MemoryPool::Download(const std::byte* from, void* to,
                                  int64_t bytes) {
  counters().bytes_to_host += bytes;
  return bytes == 0 ? absl::OkStatus()
                    : device_->Download(SpanAt(from, bytes), to);
}

absl::Status MemoryPool::Copy(const std::byte* from, std::byte* to,
                              int64_t bytes) {
  if (bytes == 0) return absl::OkStatus();
  XL_RETURN_IF_ERROR(
      device_->CopyOnDevice(SpanAt(from, bytes), SpanAt(to, bytes)));
  return device_->Synchronize();
}

}  // namespace xla_lite::gpu
