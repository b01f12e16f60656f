#include "xla_lite/runtime/host_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <thread>
#include <utility>

#include "absl/container/inlined_vector.h"
#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "xla_lite/support/fork_safe.h"
#include "xla_lite/support/memory_capacity.h"
#include "xla_lite/support/thread.h"

namespace xla_lite {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kIdleTime(1000);
constexpr int64_t kPageBytes = 4096;
// From here on, huge pages spare more faults than they waste memory.
constexpr int64_t kHugeBytes = int64_t{4} << 20;
// Below this, idle blocks stay even though a lease finds none of them fit.
constexpr int64_t kSpareBytes = int64_t{16} << 20;
constexpr size_t kMaxIdleBlocks = 512;

struct Block {
  std::byte* data;
  int64_t bytes;
  Clock::time_point idle_since;
};

struct Pool {
  Block Take(size_t i) {
    const Block block = idle[i];
    idle.erase(idle.begin() + i);
    idle_bytes -= block.bytes;
    return block;
  }

  // The smallest idle block of such a size, and of those the warmest.
  std::optional<Block> TakeBestFit(int64_t least, int64_t most) {
    std::optional<size_t> best;
    for (size_t i = idle.size(); i-- > 0 && most >= least;) {
      if (idle[i].bytes < least || idle[i].bytes > most) continue;
      best = i;
      most = idle[i].bytes - 1;
    }
    return best ? std::optional(Take(*best)) : std::nullopt;
  }

  absl::InlinedVector<Block, kMaxIdleBlocks + 1> idle;  // The oldest first.
  int64_t idle_bytes = 0;
  // The fork generation in which a thread is timing the blocks, if one is.
  std::optional<uint64_t> timed_in;
};

ForkSafe<Pool>::Locked LockPool() {
  static auto* const pool = new ForkSafe<Pool>;
  return pool->Lock();
}

// Unmaps the oldest blocks for as long as `should` says so of the pool.
template <typename Condition>
void ReleaseWhile(Condition should) {
  while (true) {
    Block block;
    {
      const auto pool = LockPool();
      if (pool->idle.empty() || !should(*pool)) return;
      block = pool->Take(0);
    }
    munmap(block.data, block.bytes);
  }
}

bool HasExpired(const Pool& pool, Clock::time_point now) {
  return pool.idle.size() >= kMaxIdleBlocks ||
         now - pool.idle[0].idle_since >= kIdleTime;
}

void TimeIdleBlocks() {
  while (true) {
    std::this_thread::sleep_for(kIdleTime / 2);
    ReleaseWhile([now = Clock::now()](const Pool& pool) {
      return HasExpired(pool, now);
    });
    if (const auto pool = LockPool(); pool->idle.empty())
      return pool->timed_in.reset();
  }
}

std::byte* Map(int64_t bytes) {
  if (!CheckFitsInMemory("it", {bytes}).ok()) return nullptr;
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) return nullptr;
  if (bytes >= kHugeBytes) madvise(pages, bytes, MADV_HUGEPAGE);
  return static_cast<std::byte*>(pages);
}

std::optional<Block> Acquire(int64_t bytes, HostMemory::Use use) {
  if (bytes > INT64_MAX / 2) return std::nullopt;
  bytes = (bytes + kPageBytes - 1) / kPageBytes * kPageBytes;
  if (const auto fit = LockPool()->TakeBestFit(
          bytes,
          use == HostMemory::Use::kArray ? bytes + bytes / 8 : INT64_MAX))
    return fit;
  // The new block takes the place of old ones, so that the pool adds little to
  // the peak.
  const int64_t keep = std::max(kSpareBytes, HostMemory::IdleBytes() - bytes);
  ReleaseWhile([keep](const Pool& pool) { return pool.idle_bytes > keep; });
  std::byte* data = Map(bytes);
  if (data == nullptr) {
    ReleaseWhile([](const Pool&) { return true; });
    data = Map(bytes);
  }
  return data == nullptr ? std::nullopt : std::optional(Block{data, bytes});
}

}  // namespace

absl::StatusOr<HostMemory> HostMemory::Lease(int64_t bytes, Use use,
                                             bool may_start_thread) {
  HostMemory memory;
  memory.may_start_thread_ = may_start_thread;
  if (bytes < kMinPooledBytes) {
    memory.data_ =
        static_cast<std::byte*>(std::aligned_alloc(64, bytes / 64 * 64 + 64));
  } else if (const std::optional<Block> block = Acquire(bytes, use)) {
    memory.data_ = block->data;
    memory.mapped_bytes_ = block->bytes;
  }
  if (memory.data_ != nullptr) return memory;
  return absl::ResourceExhaustedError(absl::StrCat(
      "out of memory for ", bytes,
      use == Use::kArray ? " bytes of an array" : " temporary bytes"));
}

void HostMemory::Forget(int64_t workspace_bytes) {
  if (workspace_bytes < kMinPooledBytes) return;
  const std::optional<Block> block =
      LockPool()->TakeBestFit(workspace_bytes, workspace_bytes + kPageBytes);
  if (block) munmap(block->data, block->bytes);
}

int64_t HostMemory::IdleBytes() { return LockPool()->idle_bytes; }

HostMemory& HostMemory::operator=(HostMemory&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(mapped_bytes_, other.mapped_bytes_);
  std::swap(may_start_thread_, other.may_start_thread_);
  return *this;
}

void HostMemory::Return() {
  if (mapped_bytes_ == 0) return std::free(data_);
  const Clock::time_point now = Clock::now();
  bool has_expired = false, starts_timer = false;
  {
    const auto pool = LockPool();
    pool->idle.push_back({data_, mapped_bytes_, now});
    pool->idle_bytes += mapped_bytes_;
    has_expired = HasExpired(*pool, now);
    starts_timer =
        may_start_thread_ &&
        std::exchange(pool->timed_in, ForkGeneration()) != ForkGeneration();
  }
  if (has_expired)
    ReleaseWhile([now](const Pool& pool) { return HasExpired(pool, now); });
  if (!starts_timer) return;
  if (const std::optional<Thread> timer = Thread::Start(TimeIdleBlocks))
    return timer->Detach();
  LockPool()->timed_in.reset();
}

}  // namespace xla_lite
